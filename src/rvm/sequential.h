#pragma once

#include "core/context.h"
#include "rvm/solver.h"

namespace bayeskern {

// Maximises the evidence by adding, deleting and re-estimating one column at a time (Tipping and
// Faul, 2003), starting from `start`. The design and the response must outlive the solution.
Solution solve_sequentially(Context& context, const Design& design, const Response& response,
                            const SolverSettings& settings, Start start);

// Only the last stage: from a model that is nearly there, to a local optimum.
void finish_sequentially(Context& context, const SolverSettings& settings, Solution& solution);

}  // namespace bayeskern
