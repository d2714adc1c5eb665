#pragma once

#include <string>
#include <vector>

#include "likelihood/likelihood.h"

namespace bayeskern {

// A positive parameter of a family. If it is learned, it starts at `value` and stays above `least`.
struct Parameter {
  double value;
  bool learned;
  double least;
};

// A family as R describes it.
struct Family {
  std::string name;
  std::string link;  // For a family that offers several.
  Index outputs;
  std::vector<Parameter> parameters;
};

// Throws unless the name is registered, with these numbers of outputs and parameters.
LikelihoodPointer make_likelihood(const Family& family);

}  // namespace bayeskern
