#pragma once

#include "core/context.h"
#include "rvm/solver.h"

namespace bayeskern {

// Starts with every candidate in the model and re-estimates all precisions at once (PRML 7.87 to
// 7.89), pruning as it goes. The design and the response must outlive the solution.
Solution solve_by_reestimation(Context& context, const Design& design, const Response& response,
                               const SolverSettings& settings);

}  // namespace bayeskern
