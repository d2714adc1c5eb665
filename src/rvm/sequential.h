#pragma once

#include "core/context.h"
#include "rvm/solver.h"

namespace bayeskern {

// Maximises the evidence by adding, deleting and re-estimating one column at a time (Tipping and
// Faul, 2003), from the posterior that `solution` holds.
//
// Each round ranks a sample of the candidates, puts the best beside the model's own columns in a
// working set, climbs on that set's Gram matrix, and updates the posterior.
void solve_sequentially(Context& context, const SolverSettings& settings, Solution& solution);

// Only the last stage: from a model that is nearly there, to a local optimum over all candidates.
void finish_sequentially(Context& context, const SolverSettings& settings, Solution& solution);

}  // namespace bayeskern
