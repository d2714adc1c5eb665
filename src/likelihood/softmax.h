#pragma once

#include "likelihood/likelihood.h"

namespace bayeskern {

// p(label k) = exp(f_k) / sum over j of exp(f_j).
class Softmax final : public Likelihood {
 public:
  explicit Softmax(Index classes) : classes_(classes) {}

  Index outputs() const override { return classes_; }
  double evaluate(Context& context, IndexSpan labels, const ConstVectorRef& weights,
                  const ConstMatrixRef& latent, MatrixRef gradient,
                  MatrixRef curvature) const override;
  void average(Context& context, const ConstMatrixRef& mean, const ConstMatrixRef& variance,
               MatrixRef probabilities) const override;

 private:
  Index classes_;
};

}  // namespace bayeskern
