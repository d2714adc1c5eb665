#pragma once

#include <vector>

#include "neighbours/conditionals.h"

// The likelihood of Vecchia (1988): the product of each row's density given its neighbours. With
// features, their weights are integrated out of that (Gyger, Furrer and Sigrist, 2025).
namespace bayeskern::neighbours {

// The posterior N(mean, root root') of the features' weights, for one latent function.
struct Weights {
  Vector mean;
  Matrix root;
};

struct Evidence {
  double log_evidence = 0;
  std::vector<Weights> weights;

  // By the logarithms of the kernel's hyperparameters, and last of the noise's standard deviation.
  Vector gradient;

  // The sum of the outer products of each conditional's own gradient, which is about the negative
  // of the Hessian (Berndt, Hall, Hall and Hausman, 1974). It leaves out the features' part.
  Matrix information;
};

// The sets may be a sample of all those of an ordering.
Evidence vecchia(Context& context, const Prior& prior, const Sets& sets, const Observed& observed,
                 bool with_gradient);

}  // namespace bayeskern::neighbours
