#pragma once

#include <memory>

#include "kernel/distances.h"
#include "kernel/kernel.h"
#include "kernel/profile.h"

namespace bayeskern {

// k = variance * profile(squared distance in lengthscales), with one lengthscale or one for each
// column. Hyperparameters: the lengthscales, the profile's shape if it has one, and the variance.
class StationaryKernel final : public Kernel {
 public:
  StationaryKernel(Distances distances, std::unique_ptr<const Profile> profile,
                   const Vector& lengthscales, double variance);

  void block(Context& context, IndexSpan rows, IndexSpan columns, MatrixRef out) const override;
  Index parameter_count() const override {
    return inverse_lengthscales_.size() + (profile_->has_shape() ? 2 : 1);
  }
  Vector gradient(Context& context, IndexSpan rows, IndexSpan columns,
                  const ConstMatrixRef& sensitivity) const override;

  std::unique_ptr<KernelBatch> batch(Index size, bool with_gradient) const override;

 private:
  class Batch;

  bool isotropic() const { return inverse_lengthscales_.size() == 1; }
  double rate() const;
  Matrix points(const ConstMatrixMap& inputs, IndexSpan indices) const;
  void measure(const Context& context, IndexSpan rows, IndexSpan columns, MatrixRef out) const;

  Distances distances_;
  const NumericInputs& inputs_ = distances_.inputs();
  std::unique_ptr<const Profile> profile_;
  Vector inverse_lengthscales_;
  double variance_;
};

// k = variance * exp(-2 sum over columns of sin^2(pi (x - z) unit / period) / lengthscale^2), which
// is a Gaussian profile of the distance once each column is wound round a circle. Hyperparameters:
// the lengthscales, the period and the variance.
class PeriodicKernel final : public Kernel {
 public:
  PeriodicKernel(const NumericInputs& inputs, const Vector& lengthscales, const Vector& units,
                 double period, double variance);

  void block(Context& context, IndexSpan rows, IndexSpan columns, MatrixRef out) const override;
  Index parameter_count() const override { return lengthscales_.size() + 2; }
  Vector gradient(Context& context, IndexSpan rows, IndexSpan columns,
                  const ConstMatrixRef& sensitivity) const override;

 private:
  Index lengthscale_of(Index column) const { return lengthscales_.size() == 1 ? 0 : column; }
  Matrix angles(const ConstMatrixMap& inputs, IndexSpan indices) const;
  Matrix points(const Matrix& angles) const;

  NumericInputs inputs_;
  Vector lengthscales_;
  Vector frequencies_;
  double variance_;
};

}  // namespace bayeskern
