#pragma once

#include <cmath>
#include <functional>
#include <memory>
#include <vector>

#include "core/types.h"
#include "linear/posterior.h"

namespace bayeskern {

// The state after one iteration of a solver.
struct Iteration {
  double log_evidence;
  Index weights;
};

struct SolverSettings {
  // The candidates, which are the columns that may enter the model. An intercept and any basis
  // functions are scored in every round, and the kernel's columns in random samples.
  IndexList unsampled;
  IndexList sampled;
  // For each row, the sampled column that is centred on it; or empty.
  IndexList own_columns;

  // Must the result be a local optimum over every candidate?
  bool exhaustive = true;
  // Is the start the solution to almost the same problem? The search is then brief.
  bool nearly_solved = false;
  // Will the result only be compared with others, or be fitted again? Unless it is exhaustive, its
  // precisions and its mode are then found only to a loose tolerance.
  bool rough = false;
  double tolerance = 0.01;
  Index max_iterations = 1000;
  // The sequential search ends, unconverged, once a latent function has more weights on average.
  double max_weights = HUGE_VAL;
  double memory_limit = 8e9;  // In bytes.

  // The penalty on the log evidence for having a column in the model: one for each column of the
  // intercept and the basis, and one that all the kernel's columns share.
  Vector unsampled_charges;
  double sampled_charge = 0;

  double charge(Index column) const {
    return column < unsampled_charges.size() ? unsampled_charges[column] : sampled_charge;
  }
  bool charges_any() const { return sampled_charge > 0 || (unsampled_charges.array() > 0).any(); }

  // The Gamma hyperprior on each alpha, for re-estimation.
  double shape = 0;
  double rate = 0;

  std::function<void(const Iteration&)> report;
};

struct Solution {
  std::unique_ptr<Posterior> posterior;
  std::vector<Iteration> trace{};
  Index candidates_searched = 0;
  bool converged = false;

  void record(const SolverSettings& settings) {
    trace.push_back({posterior->log_evidence, posterior->weight_count()});
    if (settings.report) settings.report(trace.back());
  }
};

}  // namespace bayeskern
