#pragma once

#include "core/context.h"
#include "core/types.h"
#include "linear/design.h"

namespace bayeskern {

// f(x) = intercept + sum of coefficients_j k(x, x_j), fitted by kernel ridge regression.
struct DualSolution {
  double intercept;
  Vector coefficients;
  Vector diagonal;  // Of the matrix that maps an outcome to its coefficients.
};

// Solves (K + diag(ridge)) a + intercept = values, for the square design K. An intercept is not
// penalised, so with one the coefficients sum to 0.
DualSolution solve_dual(Context& context, const Design& kernel, const ConstVectorRef& values,
                        const ConstVectorRef& ridge, bool with_intercept);

// The rows over which a kernel averages.
struct Neighbours {
  ConstMatrixRef targets;  // What to average, a column each.
  ConstVectorRef weights;
  // For leave-one-out, the row that each query is and the weight left to it there; else empty.
  IndexList own_rows;
  ConstVectorRef own_weights;
};

// A row for each query.
struct LocalAverages {
  Matrix means;
  Vector peak;       // The largest kernel value, or a negative one. Unless positive, the rest is 0.
  Vector own_share;  // The share in the average of one observation at that peak.
  Vector neighbours;  // The effective number of observations in the average.
};

// Averages in proportion to weights * k^power. The design has a row for each neighbour and a column
// for each query, or more slowly the reverse if it is `transposed`. Only a few queries are held at
// a time.
LocalAverages local_averages(Context& context, const Design& kernel, const Neighbours& neighbours,
                             double power, bool transposed);

}  // namespace bayeskern
