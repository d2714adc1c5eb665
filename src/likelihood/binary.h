#pragma once

#include "likelihood/likelihood.h"

namespace bayeskern {

// p(label 1) = 1 / (1 + exp(-f)).
class Logit final : public Likelihood {
 public:
  Index outputs() const override { return 1; }
  double evaluate(Context& context, IndexSpan labels, const ConstVectorRef& weights,
                  const ConstMatrixRef& latent, MatrixRef gradient,
                  MatrixRef curvature) const override;
  void average(Context& context, const ConstMatrixRef& mean, const ConstMatrixRef& variance,
               MatrixRef probabilities) const override;
};

// p(label 1) = Phi(f), the standard normal distribution function.
class Probit final : public Likelihood {
 public:
  Index outputs() const override { return 1; }
  double evaluate(Context& context, IndexSpan labels, const ConstVectorRef& weights,
                  const ConstMatrixRef& latent, MatrixRef gradient,
                  MatrixRef curvature) const override;
  void average(Context& context, const ConstMatrixRef& mean, const ConstMatrixRef& variance,
               MatrixRef probabilities) const override;
};

}  // namespace bayeskern
