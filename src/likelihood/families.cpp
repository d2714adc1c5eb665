#include "likelihood/families.h"

#include <map>

#include "core/errors.h"

namespace bayeskern {

// A family is registered by a line here and a line in the table below.
LikelihoodPointer make_gaussian(const Family& family);
LikelihoodPointer make_logit(const Family& family);
LikelihoodPointer make_probit(const Family& family);
LikelihoodPointer make_softmax(const Family& family);

LikelihoodPointer make_likelihood(const Family& family) {
  struct Entry {
    LikelihoodPointer (*make)(const Family&);
    Index parameter_count;
  };
  static const std::map<std::string, Entry> entries{
      {"gaussian", {make_gaussian, 1}},
      {"logit", {make_logit, 0}},
      {"probit", {make_probit, 0}},
      {"softmax", {make_softmax, 0}},
  };
  const auto found = entries.find(family.name);
  if (found == entries.end()) {
    throw std::invalid_argument("There is no family named " + family.name + ".");
  }
  require(length(family.parameters) == found->second.parameter_count,
          "The family has the wrong number of parameters.");
  LikelihoodPointer likelihood = found->second.make(family);
  require(likelihood->outputs() == family.outputs,
          "The family has the wrong number of latent functions.");
  return likelihood;
}

}  // namespace bayeskern
