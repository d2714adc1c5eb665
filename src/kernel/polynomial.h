#pragma once

#include "kernel/kernel.h"

namespace bayeskern {

// k = variance * (x'z + offset)^degree. Hyperparameters: the offset, then the variance.
class PolynomialKernel final : public Kernel {
 public:
  PolynomialKernel(const NumericInputs& inputs, int degree, double offset, double variance);

  void block(Context& context, IndexSpan rows, IndexSpan columns, MatrixRef out) const override;
  Index parameter_count() const override { return 2; }
  Vector gradient(Context& context, IndexSpan rows, IndexSpan columns,
                  const ConstMatrixRef& sensitivity) const override;

 private:
  void power(Context& context, IndexSpan rows, IndexSpan columns, int degree, MatrixRef out) const;

  NumericInputs inputs_;
  int degree_;
  double offset_;
  double variance_;
};

}  // namespace bayeskern
