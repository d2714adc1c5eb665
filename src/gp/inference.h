#pragma once

#include <optional>
#include <vector>

#include "core/types.h"

namespace bayeskern::gp {

// The posterior of one latent function. If k(x) is the prior covariance with the centres, which
// are the training or the inducing inputs, and L is the factor:
//   mean f_c(x)            = k(x)' weights_c
//   cov(f_c(x), f_d(z))    = [c = d] (k(x, z) - k(x)' (L_c L_c')^-1 k(z))
//                            + k(x)' root_c root_d' k(z)
// Only Laplace's approximation has the last term between different functions.
struct Block {
  Vector weights;
  Matrix factor;
  Matrix root;  // It may have no columns.
};

// What a caller needs beside the evidence. Each of the last two costs more.
enum class Wanted { kEvidence, kGradient, kPosterior };

// The result of any inference at given hyperparameters.
struct Inference {
  double log_evidence = 0;
  double log_likelihood = 0;  // At the posterior mean.
  double jitter = 0;          // The largest variance that was added to a diagonal.
  bool converged = true;

  // Where to start at nearby hyperparameters: a row for each training row.
  Matrix state;

  // By the logarithms of the kernel's hyperparameters, and of the family's parameters.
  Vector gradient;
  Vector family_gradient;

  std::vector<Block> blocks;

  // Where this would cost as much as the fit, it is left out, and follows from the factor and the
  // `noise` that was added to the diagonal of K.
  std::optional<double> effective_parameters;
  Vector noise;
};

}  // namespace bayeskern::gp
