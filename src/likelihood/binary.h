#pragma once

#include <memory>
#include <string>

#include "likelihood/scalar.h"

namespace bayeskern {

// A symmetric distribution function F that turns a latent value into a chance. It is also the
// likelihood of two classes, y = 1 or 2, of which the second has that chance. So predictive_mean()
// gives the averages of 1 - F and of F.
class Link : public ScalarLikelihood {
 public:
  // log F and its derivatives.
  virtual LogDensity log_chance(double latent) const = 0;

  // log(F(upper - f) - F(lower - f)) and its derivatives by f. One end may be infinite.
  virtual LogDensity log_between(double lower, double upper, double latent) const;
};

// "logit" or "probit".
std::shared_ptr<const Link> make_link(const std::string& name);

}  // namespace bayeskern
