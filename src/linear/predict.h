#pragma once

#include "core/context.h"
#include "core/types.h"
#include "linear/design.h"

namespace bayeskern {

// Phi[, columns] * weights.
Vector latent_mean(Context& context, const Design& design, IndexSpan columns,
                   const ConstVectorRef& weights);

// The variance of that function at each row, for weights with the covariance root * root'.
Vector latent_variance(Context& context, const Design& design, IndexSpan columns,
                       const ConstMatrixRef& root);

}  // namespace bayeskern
