#pragma once

#include "core/context.h"
#include "rvm/solver.h"

namespace bayeskern {

// Starts with every candidate in the model and re-estimates all precisions at once (PRML 7.87 to
// 7.89), pruning as it goes. `solution` holds the posterior of the empty model.
void solve_by_reestimation(Context& context, const SolverSettings& settings, Solution& solution);

}  // namespace bayeskern
