#pragma once

#include "gp/covariance.h"
#include "gp/inducing.h"
#include "gp/inference.h"
#include "likelihood/response.h"

namespace bayeskern::gp {

// The exact posterior. A row's noise is raised to the least jitter where it is smaller. `earlier`
// is the factor of a fit to the first rows, which is extended; it may be empty.
Inference exact_regression(Context& context, const Covariance& covariance, const Response& response,
                           const ConstMatrixRef& earlier, Wanted wanted);

// The optimal posterior through inducing inputs, and its bound on the evidence (Titsias, 2009).
Inference sparse_regression(Context& context, InducingPosterior& posterior,
                            const Response& response, Wanted wanted);

}  // namespace bayeskern::gp
