#pragma once

#include <string>

#include "gp/covariance.h"
#include "gp/site_updates.h"
#include "r_convert.h"

namespace bayeskern::r {

// Element `place` of a list from bind_prior().
gp::Covariance make_covariance(const Rcpp::List& prior, R_xlen_t place);

// From the name of an `inference`.
gp::Approximation as_approximation(const std::string& method);

gp::Wanted as_wanted(const std::string& wanted);

// As infer_process() returns it. `peak` completes the likelihood and the evidence.
Rcpp::List wrap_inference(const gp::Inference& inference, double peak);

}  // namespace bayeskern::r
