#include "likelihood/likelihood.h"

#include "core/errors.h"
#include "likelihood/binary.h"
#include "likelihood/softmax.h"

namespace bayeskern {

std::unique_ptr<const Likelihood> make_likelihood(const std::string& link, Index classes) {
  if (link == "softmax" && classes >= 2) return std::make_unique<Softmax>(classes);
  require(classes == 2 && (link == "logit" || link == "probit"),
          "The link does not suit the number of classes.");
  if (link == "logit") return std::make_unique<Logit>();
  return std::make_unique<Probit>();
}

}  // namespace bayeskern
