#pragma once

#include <limits>
#include <vector>

#include "core/context.h"
#include "core/types.h"
#include "rvm/damping.h"
#include "rvm/solver.h"

namespace bayeskern {

// One iteration of the sequential solver: for each latent function, put a shortlist of candidates
// beside the model's columns, climb on that working set, keep what survives; then update the
// posterior.
class Stepper {
 public:
  using Shortlists = std::vector<IndexList>;

  Stepper(Context& context, const SolverSettings& settings, Solution& solution);

  // Takes the head of each list. Returns false, and changes nothing, if no step gains.
  bool advance(const Shortlists& ranked, double mode_tolerance);

  // From now on each latent function also tries to escape(), until that fails.
  void allow_escapes(bool allowed) { escaping_.assign(escaping_.size(), allowed ? 1 : 0); }

 private:
  bool advance_block(Index output, IndexSpan ranked);

  Context& context_;
  const SolverSettings& settings_;
  Solution& solution_;
  Posterior& posterior_;
  std::vector<Damping> damping_;
  std::vector<char> escaping_;  // Not bool, whose elements threads cannot write apart.
  double best_evidence_ = -std::numeric_limits<double>::infinity();
  bool stalled_ = false;
};

}  // namespace bayeskern
