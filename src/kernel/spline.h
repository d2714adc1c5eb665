#pragma once

#include "kernel/kernel.h"

namespace bayeskern {

// The linear spline: variance times the product over columns of
// 1 + xz + xz m - (x + z) m^2 / 2 + m^3 / 3, with m = min(x, z). Hyperparameter: the variance.
class SplineKernel final : public Kernel {
 public:
  SplineKernel(const NumericInputs& inputs, double variance)
      : Kernel(inputs.left.rows(), inputs.right.rows()), inputs_(inputs), variance_(variance) {}

  void block(Context& /*context*/, IndexSpan rows, IndexSpan columns,
             MatrixRef out) const override {
    const Matrix left = select_rows(inputs_.left, rows);
    out.setConstant(variance_);
    for (Index j = 0; j < columns.size(); ++j) {
      for (Index k = 0; k < left.cols(); ++k) {
        const double z = inputs_.right(columns[j], k);
        const auto low = left.col(k).array().min(z);
        const auto high = left.col(k).array().max(z);
        out.col(j).array() *= 1 + low * (high + low * (high / 2 - low / 6));
      }
    }
  }

  Index parameter_count() const override { return 1; }

  Vector gradient(Context& context, IndexSpan rows, IndexSpan columns,
                  const ConstMatrixRef& sensitivity) const override {
    return Vector::Constant(1, scale_gradient(context, rows, columns, sensitivity));
  }

 private:
  NumericInputs inputs_;
  double variance_;
};

}  // namespace bayeskern
