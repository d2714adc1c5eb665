#pragma once

#include <memory>

#include "kernel/kernel.h"
#include "kernel/profile.h"

namespace bayeskern {

// k = variance * profile(squared distance in lengthscales), with one lengthscale or one for each
// column. Hyperparameters: the lengthscales, then the variance.
class StationaryKernel final : public Kernel {
 public:
  StationaryKernel(const NumericInputs& inputs, std::unique_ptr<const Profile> profile,
                   const Vector& lengthscales, double variance);

  void block(Context& context, IndexSpan rows, IndexSpan columns, MatrixRef out) const override;
  Index parameter_count() const override { return inverse_lengthscales_.size() + 1; }
  Vector gradient(Context& context, IndexSpan rows, IndexSpan columns,
                  const ConstMatrixRef& sensitivity) const override;

 private:
  bool isotropic() const { return inverse_lengthscales_.size() == 1; }
  double rate() const;
  Matrix points(const ConstMatrixMap& inputs, IndexSpan indices) const;

  NumericInputs inputs_;
  std::unique_ptr<const Profile> profile_;
  Vector inverse_lengthscales_;
  double variance_;
};

}  // namespace bayeskern
