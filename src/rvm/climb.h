#pragma once

#include "core/context.h"
#include "core/types.h"
#include "rvm/sweep.h"

namespace bayeskern {

// Takes the best single add, delete or re-estimate until none gains more than `tolerance`, and
// then deletes every column that the evidence is better without. Returns whether it moved.
//
// `strides` holds, for each column, the share of the way to its best variance that a step goes.
// A column with a stride below 1 moves at most once.
bool climb(Context& context, Sweep& sweep, double tolerance, const Vector& strides);

// Under a wide kernel no single column may help although several together would. This climbs as
// if the noise were far smaller, which lets them in, and then at the true noise, which prunes
// them. It keeps the result, and returns true, only if the evidence ends higher.
bool escape(Context& context, Sweep& sweep, const Noise& noise, double tolerance);

}  // namespace bayeskern
