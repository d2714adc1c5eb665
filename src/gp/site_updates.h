#pragma once

#include "gp/sites.h"
#include "likelihood/response.h"

namespace bayeskern::gp {

enum class Approximation { kExpectationPropagation, kVariational, kLaplace };

struct Proposal {
  Sites sites;
  double log_evidence;  // Plus KL(q || prior).
};

// The sites that a method asks for, where the `current` ones give q these marginals.
Proposal propose_sites(Context& context, Approximation method, const Response& response,
                       const Matrix& means, const Matrix& variances, const Sites& current);

}  // namespace bayeskern::gp
