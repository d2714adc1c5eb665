#pragma once

#include "kernel/kernel.h"
#include "linear/design.h"

namespace bayeskern::gp {

// The prior covariance between two sets of inputs: a kernel, plus the variance of the intercept.
// Gradients are those of Kernel::gradient(), for a sensitivity to each element.
class Covariance {
 public:
  Covariance(const KernelPointer& kernel, double offset)
      : kernel_(kernel), design_({kernel}), offset_(offset) {}

  Index rows() const { return design_.rows(); }
  Index columns() const { return design_.columns(); }
  Index parameter_count() const { return design_.parameter_count(); }

  const Kernel& kernel() const { return *kernel_; }
  double offset() const { return offset_; }

  // `count` whole rows, from `first` on.
  Matrix block(Context& context, Index first, Index count) const;
  Vector column(Context& context, Index column) const;
  Vector block_gradient(Context& context, Index first, const ConstMatrixRef& sensitivity) const;

  // The rest is for one set of inputs with itself.

  // The lower triangle of the rows from `first` on. The other elements are undefined.
  Matrix lower(Context& context, Index first = 0) const;

  // Reads the lower triangle of a symmetric sensitivity.
  Vector lower_gradient(Context& context, Matrix sensitivity) const;

  Vector diagonal(Context& context) const;
  Vector diagonal_gradient(Context& context, const Vector& sensitivity) const;

 private:
  void fill(Context& context, Index first_row, Index first_column, MatrixRef out) const;

  KernelPointer kernel_;
  Design design_;
  double offset_;
};

// Copies the lower triangle over the upper.
void symmetrize(MatrixRef matrix);

// Is the matrix symmetric and positive semidefinite, but for rounding?
bool is_covariance(Context& context, const ConstMatrixRef& matrix);

// Jitter is variance added to a diagonal, as a share of it, so that rounding leaves the matrix
// positive definite. The least is usually enough, and more than the most is not rounding.
constexpr double kLeastJitter = 1e-11;
constexpr double kMoreJitter = 1e-9;
constexpr double kMostJitter = 1e-7;

// Returns attempt(share) for the first share of the diagonal that is enough jitter.
template <typename Attempt>
auto with_least_jitter(const Attempt& attempt) {
  for (const double share : {kLeastJitter, kMoreJitter}) {
    try {
      return attempt(share);
    } catch (const NumericalError&) {
      continue;
    }
  }
  return attempt(kMostJitter);
}

}  // namespace bayeskern::gp
