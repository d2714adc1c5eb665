#pragma once

#include <limits>
#include <optional>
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

  // The log evidence, less the penalties on the columns in the model.
  double charged_evidence() const;

  // The best model so far, if the evidence has since fallen far below it.
  std::optional<Start> before_collapse() const;

 private:
  bool advance_block(Index output, IndexSpan ranked);
  void remember_if_best();

  Context& context_;
  const SolverSettings& settings_;
  Solution& solution_;
  Posterior& posterior_;
  std::vector<Damping> damping_;
  std::vector<char> escaping_;  // Not bool, whose elements threads cannot write apart.
  Index largest_stall_;
  double best_evidence_ = -std::numeric_limits<double>::infinity();
  bool stalled_ = false;
  Start best_model_;
  double best_charged_ = -std::numeric_limits<double>::infinity();
};

}  // namespace bayeskern
