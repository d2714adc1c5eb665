#pragma once

#include "core/context.h"
#include "core/types.h"
#include "linear/posterior.h"

namespace bayeskern {

// The gradient of the log evidence with respect to the logarithms of the design's hyperparameters,
// at fixed columns and precisions. For labels it is that of the Gaussian approximation.
Vector evidence_gradient(Context& context, const Posterior& posterior);

}  // namespace bayeskern
