#include "likelihood/families.h"

#include <map>

#include "core/errors.h"

namespace bayeskern {

// A family is registered by a line here and a line in the table below.
LikelihoodPointer make_betabinomial(const Family& family);
LikelihoodPointer make_binary(const Family& family);
LikelihoodPointer make_binomial(const Family& family);
LikelihoodPointer make_censored(const Family& family);
LikelihoodPointer make_gamma(const Family& family);
LikelihoodPointer make_gaussian(const Family& family);
LikelihoodPointer make_negbin(const Family& family);
LikelihoodPointer make_ordinal(const Family& family);
LikelihoodPointer make_poisson(const Family& family);
LikelihoodPointer make_softmax(const Family& family);
LikelihoodPointer make_student(const Family& family);
LikelihoodPointer make_tweedie(const Family& family);

LikelihoodPointer make_likelihood(const Family& family) {
  struct Entry {
    LikelihoodPointer (*make)(const Family&);
    Index parameter_count;
  };
  constexpr Index kAny = -1;
  static const std::map<std::string, Entry> entries{
      {"logit", {make_binary, 0}},
      {"probit", {make_binary, 0}},
      {"binomial", {make_binomial, 0}},
      {"gamma", {make_gamma, 1}},
      {"gaussian", {make_gaussian, 1}},
      {"negbin", {make_negbin, 1}},
      {"ordinal", {make_ordinal, kAny}},
      {"poisson", {make_poisson, 0}},
      {"softmax", {make_softmax, 0}},
      {"student", {make_student, 2}},
      {"betabinomial", {make_betabinomial, 1}},
      {"censored", {make_censored, 1}},
      {"tweedie", {make_tweedie, 3}},
  };
  const auto found = entries.find(family.name);
  if (found == entries.end()) {
    throw std::invalid_argument("There is no family named " + family.name + ".");
  }
  const Index count = found->second.parameter_count;
  require(count == kAny || length(family.parameters) == count,
          "The family has the wrong number of parameters.");
  LikelihoodPointer likelihood = found->second.make(family);
  require(likelihood->outputs() == family.outputs,
          "The family has the wrong number of latent functions.");
  return likelihood;
}

}  // namespace bayeskern
