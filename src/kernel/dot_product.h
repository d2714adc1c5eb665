#pragma once

#include "kernel/kernel.h"

namespace bayeskern {

// k = variance * x'z.
class LinearKernel final : public ScaledKernel {
 public:
  LinearKernel(const NumericInputs& inputs, double variance)
      : ScaledKernel(inputs.left.rows(), inputs.right.rows(), variance), inputs_(inputs) {}

  void block(Context& context, IndexSpan rows, IndexSpan columns, MatrixRef out) const override;

 private:
  NumericInputs inputs_;
};

// k = variance * (x'z + offset)^degree. Hyperparameters: the offset, then the variance.
class PolynomialKernel final : public Kernel {
 public:
  PolynomialKernel(const NumericInputs& inputs, int degree, double offset, double variance);

  void block(Context& context, IndexSpan rows, IndexSpan columns, MatrixRef out) const override;
  Index parameter_count() const override { return 2; }
  Vector gradient(Context& context, IndexSpan rows, IndexSpan columns,
                  const ConstMatrixRef& sensitivity) const override;

 private:
  NumericInputs inputs_;
  int degree_;
  double offset_;
  double variance_;
};

// k = variance * tanh(slope x'z + offset). Hyperparameters: the slope, offset and variance.
class SigmoidKernel final : public Kernel {
 public:
  SigmoidKernel(const NumericInputs& inputs, double slope, double offset, double variance);

  void block(Context& context, IndexSpan rows, IndexSpan columns, MatrixRef out) const override;
  Index parameter_count() const override { return 3; }
  Vector gradient(Context& context, IndexSpan rows, IndexSpan columns,
                  const ConstMatrixRef& sensitivity) const override;

 private:
  NumericInputs inputs_;
  double slope_;
  double offset_;
  double variance_;
};

}  // namespace bayeskern
