#pragma once

#include "core/context.h"
#include "core/types.h"
#include "linear/posterior.h"

namespace bayeskern {

// The gradient of the log evidence with respect to the logarithms of the design's hyperparameters,
// at fixed columns and precisions. Under Laplace's approximation, the target is held fixed too.
Vector evidence_gradient(Context& context, const Posterior& posterior);

// The gradient of Laplace's log evidence by the logarithms of the family's parameters, for one
// latent function.
Vector family_gradient(Context& context, const Posterior& posterior);

}  // namespace bayeskern
