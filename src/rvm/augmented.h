#pragma once

#include "core/context.h"
#include "core/types.h"
#include "linear/design.h"

namespace bayeskern {

// A fitted regression, as much of it as its error bars need.
struct SparseRegression {
  const Design& training;  // The model's columns first, then one centred on each new point.
  const Design& new_rows;  // The model's columns at the new points.
  ConstVectorRef weights;
  ConstMatrixRef root;  // Sigma = root * root'.
  double noise_precision;
  double outcome_variance;
  double peak;  // k(x, x).
};

// How much the variance at each new point grows when the model gains a basis function p centred
// there, with a prior under which p alone has the outcome's variance (Rasmussen and
// Quinonero-Candela, 2005): e^2 / (alpha + s), with e = k(x, x) - beta phi(x)' Sigma Phi' p.
Vector augmented_variance(Context& context, const SparseRegression& model);

}  // namespace bayeskern
