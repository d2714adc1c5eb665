#pragma once

#include <memory>
#include <string>

#include "core/context.h"
#include "core/types.h"

namespace bayeskern {

// The probability of a class label given the latent functions: one for two classes, else one for
// each class. Matrices have a row per observation and a column per latent function.
class Likelihood {
 public:
  virtual ~Likelihood() = default;

  virtual Index outputs() const = 0;

  // Returns the weighted sum of the log probabilities of `labels`, which count from 0. Writes its
  // gradient, and the diagonal of its negative Hessian.
  virtual double evaluate(Context& context, IndexSpan labels, const ConstVectorRef& weights,
                          const ConstMatrixRef& latent, MatrixRef gradient,
                          MatrixRef curvature) const = 0;

  // The probability of each class, averaged over independent Gaussian latent values.
  virtual void average(Context& context, const ConstMatrixRef& mean, const ConstMatrixRef& variance,
                       MatrixRef probabilities) const = 0;
};

// `link` is "logit" or "probit" for two classes, and "softmax" for more.
std::unique_ptr<const Likelihood> make_likelihood(const std::string& link, Index classes);

}  // namespace bayeskern
