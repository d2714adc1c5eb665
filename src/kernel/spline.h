#pragma once

#include "kernel/kernel.h"

namespace bayeskern {

// The linear spline: variance times the product over columns of
// 1 + xz + xz m - (x + z) m^2 / 2 + m^3 / 3, with m = min(x, z).
class SplineKernel final : public ScaledKernel {
 public:
  SplineKernel(const NumericInputs& inputs, double variance)
      : ScaledKernel(inputs.left.rows(), inputs.right.rows(), variance), inputs_(inputs) {}

  void block(Context& /*context*/, IndexSpan rows, IndexSpan columns,
             MatrixRef out) const override {
    const Matrix left = select_rows(inputs_.left, rows);
    out.setConstant(variance());
    for (Index j = 0; j < columns.size(); ++j) {
      for (Index k = 0; k < left.cols(); ++k) {
        const double z = inputs_.right(columns[j], k);
        const auto low = left.col(k).array().min(z);
        const auto high = left.col(k).array().max(z);
        out.col(j).array() *= 1 + low * (high + low * (high / 2 - low / 6));
      }
    }
  }

 private:
  NumericInputs inputs_;
};

}  // namespace bayeskern
