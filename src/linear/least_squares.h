#pragma once

#include "core/context.h"
#include "core/types.h"
#include "linear/design.h"

namespace bayeskern {

// A least squares problem reduces to a factor F, with no more rows than columns, such that
// |F (w, -1)|^2 = sum of weights * (Phi w - values)^2 for every w. It is all that a linear model
// needs of its data.
//
// Returns the factor of the rows of `earlier`, itself a factor, and of those of the design. While
// they are few it is the weighted rows themselves, and then the triangle of their QR decomposition.
Matrix least_squares_factor(Context& context, const ConstMatrixRef& earlier, const Design& design,
                            const ConstVectorRef& values, const ConstVectorRef& weights);

// For each lambda, a column w that minimises |F (w, -1)|^2 / 2 + lambda |w|_1. Each starts from the
// last, so lambdas should decrease.
Matrix lasso_path(Context& context, const ConstMatrixRef& factor, const ConstVectorRef& lambdas);

}  // namespace bayeskern
