#pragma once

#include "kernel/kernel.h"

namespace bayeskern {

// k = variance. With one column it is a model's intercept.
class ConstantKernel final : public ScaledKernel {
 public:
  using ScaledKernel::ScaledKernel;

  void block(Context& /*context*/, IndexSpan /*rows*/, IndexSpan /*columns*/,
             MatrixRef out) const override {
    out.setConstant(variance());
  }
};

}  // namespace bayeskern
