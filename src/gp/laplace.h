#pragma once

#include "gp/covariance.h"
#include "gp/inference.h"
#include "likelihood/response.h"

namespace bayeskern::gp {

// Laplace's approximation. `start` holds latent values near the mode, or
// is empty; the result's state is the mode.
Inference laplace(Context& context, const Covariance& covariance, const Response& response,
                  const ConstMatrixRef& start, Wanted wanted);

}  // namespace bayeskern::gp
