#pragma once

#include "gp/site_updates.h"

namespace bayeskern::gp {

// Finds the sites, updating all of them at once. `start` has the columns of the precisions and
// then those of the shifts, as has the result's state, or is empty.
Inference approximate(Context& context, Approximation method, SitePosterior& posterior,
                      const Response& response, const ConstMatrixRef& start, Wanted wanted);

}  // namespace bayeskern::gp
