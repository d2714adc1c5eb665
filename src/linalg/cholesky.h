#pragma once

#include "core/context.h"
#include "core/types.h"

namespace bayeskern {

// The factor L of a symmetric positive definite matrix H = L L'.
class Cholesky {
 public:
  Cholesky() = default;

  // Reads the lower triangle. Throws NumericalError unless the matrix is positive definite.
  Cholesky(Context& context, Matrix matrix);

  Index size() const { return lower_.rows(); }
  double log_determinant() const;

  // H^-1 vector.
  Vector solve(const Vector& vector) const;

  // Replaces each row x' by x' L^-T, whose squared norm is x' H^-1 x.
  void whiten_rows(Context& context, MatrixRef rows) const;

  // The upper triangle U = L^-T, so that H^-1 = U U'.
  Matrix inverse_root(Context& context) const;

 private:
  Matrix lower_;
};

}  // namespace bayeskern
