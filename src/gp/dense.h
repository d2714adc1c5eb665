#pragma once

#include <vector>

#include "gp/inference.h"
#include "linalg/cholesky.h"

namespace bayeskern::gp {

// A prior N(0, K) on each latent function, observed with precision W. Everything follows from
// Z = (K + W^-1)^-1. Matrices of latent values have a row per input and a column per function.
//
// For one function W = diag(d). For several, a row's block of W is diag(d) - d d' / sum(d), and
// Z = E - E R (R' E R)^-1 R' E, with E_c = (K + diag(1 / d_c))^-1 and R a stack of identities
// (Rasmussen and Williams, 2006, section 3.5).
class DenseSystem {
 public:
  // Reads the lower triangle of K. Precisions are raised to least_precisions().
  DenseSystem(Context& context, const Matrix& gram, const Matrix& precisions);

  const Matrix& precisions() const { return precisions_; }

  // log |I + K W|.
  double log_determinant() const { return log_determinant_; }

  // W latent, and Z latent.
  Matrix precision_times(const Matrix& latent) const;
  Matrix times(Context& context, const Matrix& latent) const;

  // The posterior variance at each input, of a single latent function.
  Vector variances(Context& context) const;

  // The lower triangle of the sum of Z's diagonal blocks; and the posterior covariances at each
  // input, of functions c and d in column c + d * functions.
  struct Inverse {
    Matrix summed;
    Matrix covariances;
  };
  Inverse invert(Context& context) const;

  // The posterior whose mean is K weights.
  std::vector<Block> blocks(Context& context, const Matrix& weights) const;

 private:
  Index functions() const { return precisions_.cols(); }
  Vector variances_from(Index function, const Vector& inverse_diagonal) const;
  Matrix coupling_root(Context& context, Matrix inverse) const;

  Matrix precisions_;
  std::vector<Cholesky> factors_;  // Of each E_c^-1.
  std::vector<Matrix> inverses_;   // Each E_c, if there are several: the lower triangles.
  Cholesky coupling_;              // Of R' E R.
  double log_determinant_ = 0;
};

// For each prior variance, a precision too small to matter that still has a usable reciprocal.
inline Vector least_precisions(const Vector& variances) {
  constexpr double kShareOfPrior = 1e-9;
  return kShareOfPrior / variances.array().max(1);
}

// K weights, for a K of which both triangles are stored.
Matrix symmetric_times(Context& context, const Matrix& gram, const Matrix& weights);

// Turns the lower triangle of Z into that of (a a' - Z) / 2, summed over the columns a of
// `weights`: the gradient by K of the log evidence of Gaussian observations.
void make_sensitivity(Context& context, const Matrix& weights, MatrixRef inverse);

}  // namespace bayeskern::gp
