#pragma once

#include <optional>

#include "gp/site_updates.h"

namespace bayeskern::gp {

// Finds the sites, updating all of them at once. `start` has the columns of the precisions and
// then those of the shifts, as has the result's state, or is empty. With a `tolerance`, it ends
// once a further sweep would change the sites' effect by that share.
Inference approximate(Context& context, Approximation method, SitePosterior& posterior,
                      const Response& response, const ConstMatrixRef& start, Wanted wanted,
                      std::optional<double> tolerance = std::nullopt);

}  // namespace bayeskern::gp
