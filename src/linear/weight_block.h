#pragma once

#include "core/context.h"
#include "core/types.h"
#include "linalg/cholesky.h"
#include "linear/column_set.h"

namespace bayeskern {

// The weights w of one latent function Phi w, with the prior w_j ~ N(0, 1 / alpha_j).
//
// Precisions are relative to the noise precision beta, which is 1 without Gaussian noise: with B
// the curvature of the log likelihood at beta = 1, the posterior precision is beta (gram + ridge).
struct WeightBlock {
  ColumnSet columns;
  Vector ridge{};       // alpha / beta.
  Vector mean{};        // The posterior mode.
  Matrix gram{};        // Phi' B Phi, lower triangle.
  Vector projection{};  // Phi' B t, for the target t of the Gaussian approximation.
  Cholesky factor{};    // Of gram + diag(ridge).

  Index size() const { return columns.size(); }

  // Adds columns and their part of gram and projection; ridge and mean are the caller's to extend.
  void append(Context& context, IndexSpan added, const ConstVectorRef& curvature,
              const ConstVectorRef& weighted_target);

  // Keeps the columns at `positions`, which must increase, with a new ridge and mean for them.
  void keep(Context& context, IndexSpan positions, Vector new_ridge, Vector new_mean);

  void factorize(Context& context);

  // log p(w) at the mode plus the log of the posterior's volume: this block's share of the
  // evidence.
  double log_occam_factor(double noise_precision) const;
};

// The least ridge, as a share of its column's diagonal element of the Gram matrix, that rounding
// in that matrix cannot swamp. It keeps every factorisation positive definite.
constexpr double kLeastRidge = 1e-13;

}  // namespace bayeskern
