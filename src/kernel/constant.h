#pragma once

#include "kernel/kernel.h"

namespace bayeskern {

// k = variance. With one column it is a model's intercept.
class ConstantKernel final : public Kernel {
 public:
  ConstantKernel(Index rows, Index columns, double variance)
      : Kernel(rows, columns), variance_(variance) {}

  void block(Context& /*context*/, IndexSpan /*rows*/, IndexSpan /*columns*/,
             MatrixRef out) const override {
    out.setConstant(variance_);
  }

  Index parameter_count() const override { return 1; }

  Vector gradient(Context& /*context*/, IndexSpan /*rows*/, IndexSpan /*columns*/,
                  const ConstMatrixRef& sensitivity) const override {
    return Vector::Constant(1, variance_ * sensitivity.sum());
  }

 private:
  double variance_;
};

}  // namespace bayeskern
