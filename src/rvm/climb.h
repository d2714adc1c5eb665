#pragma once

#include <cmath>

#include "core/context.h"
#include "core/types.h"
#include "rvm/sweep.h"

namespace bayeskern {

// The range within which each column's variance may move.
struct Bounds {
  Vector lower;
  Vector upper;

  static Bounds none(Index size) { return {Vector::Zero(size), Vector::Constant(size, HUGE_VAL)}; }
};

// Takes the best single add, delete or re-estimate until none gains more than `tolerance`, and
// then deletes every column that the evidence is better without. A step that a bound cuts short
// goes as far as it may. Returns whether it moved.
bool climb(Context& context, Sweep& sweep, double tolerance, const Bounds& bounds);

// Under a wide kernel no single column may help although several together would. This climbs as
// if the noise were far smaller, which lets them in, and then at the true noise, which prunes
// them. It keeps the result, and returns true, only if the evidence ends higher.
bool escape(Context& context, Sweep& sweep, const Noise& noise, double tolerance);

}  // namespace bayeskern
