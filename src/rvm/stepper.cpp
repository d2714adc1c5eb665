#include "rvm/stepper.h"

#include <utility>

#include "core/errors.h"
#include "rvm/climb.h"
#include "rvm/sweep.h"
#include "rvm/tuning.h"

namespace bayeskern {
namespace {

// A round holds square matrices the size of the working set: one for each latent function, and a
// few more.
void check_memory(Index working_set, Index blocks, double limit) {
  constexpr Index kScratchMatrices = 5;
  const auto values = static_cast<double>(working_set * working_set * (kScratchMatrices + blocks));
  if (values * sizeof(double) > limit) {
    throw MemoryLimitError(
        "The model needs so many vectors that it would exceed the memory limit.");
  }
}

void keep_survivors(Context& context, const Sweep& sweep, WeightBlock& block) {
  const IndexList kept = sweep.model_columns();
  block.keep(context, kept, select(sweep.variances(), kept).cwiseInverse(),
             select(sweep.means(), kept));
}

}  // namespace

Stepper::Stepper(Context& context, const SolverSettings& settings, Solution& solution)
    : context_(context),
      settings_(settings),
      solution_(solution),
      posterior_(*solution.posterior),
      damping_(posterior_.outputs(),
               Damping(settings.exhaustive && !settings.charges_any() ? 0 : tuning::kCloseEnough)),
      escaping_(posterior_.outputs()),
      largest_stall_(
          tuning::largest_stall(posterior_.response.counts().sum(), posterior_.approximate())) {
  remember_if_best();
}

double Stepper::charged_evidence() const {
  double total = posterior_.log_evidence;
  for (const WeightBlock& block : posterior_.blocks) {
    for (const Index column : block.columns.columns()) total -= settings_.charge(column);
  }
  return total;
}

void Stepper::remember_if_best() {
  const double charged = charged_evidence();
  if (posterior_.approximate() && charged > best_charged_) {
    best_charged_ = charged;
    best_model_ = posterior_.as_start();
  }
}

// Once classes are separated, the likelihood has no curvature at the mode. Its Gaussian
// approximation then sees no use in the very columns that separate them, and deletes those.
std::optional<Start> Stepper::before_collapse() const {
  if (charged_evidence() < tuning::collapsed_evidence(best_charged_)) return best_model_;
  return std::nullopt;
}

bool Stepper::advance(const Shortlists& ranked, double mode_tolerance) {
  const int moved = context_.parallel_sum(posterior_.outputs(), 1, 0, [&](Index k, Index /*one*/) {
    return advance_block(k, ranked[k]) ? 1 : 0;
  });
  if (moved == 0) return false;
  // Damping brackets a fixed point, which it cannot do through the error of an inexact mode.
  posterior_.update(context_,
                    stalled_ && settings_.exhaustive ? Posterior::kFineMode : mode_tolerance);
  stalled_ =
      posterior_.approximate() && posterior_.log_evidence < best_evidence_ + settings_.tolerance;
  best_evidence_ = std::max(best_evidence_, posterior_.log_evidence);
  remember_if_best();
  solution_.record(settings_);
  return true;
}

bool Stepper::advance_block(Index output, IndexSpan ranked) {
  WeightBlock& block = posterior_.blocks[output];
  const Index old_size = block.size();
  const bool escaping = escaping_[output] != 0 && old_size <= largest_stall_;
  const Index added = std::min(
      ranked.size(), tuning::shortlist_length(old_size, escaping, posterior_.approximate()));
  check_memory(old_size + added, posterior_.outputs(), settings_.memory_limit);
  posterior_.widen(context_, output, ranked.segment(0, added));

  const IndexList& columns = block.columns.columns();
  Vector charges(length(columns));
  for (Index j = 0; j < charges.size(); ++j) charges[j] = settings_.charge(columns[j]);
  Sweep sweep(context_, posterior_, output, std::move(charges));
  const Vector before = sweep.variances();
  bool moved = climb(context_, sweep, settings_.tolerance,
                     damping_[output].bounds(columns, before, stalled_));
  if (escaping) {
    const bool escaped = escape(context_, sweep, posterior_.noise, settings_.tolerance);
    escaping_[output] = escaped ? 1 : 0;
    moved = moved || escaped;
  }
  if (posterior_.noise.learned && (moved || solution_.trace.empty())) {
    posterior_.noise.precision = sweep.noise_precision();
    moved = true;
  }

  if (moved) {
    damping_[output].record(columns, before, sweep, stalled_);
    keep_survivors(context_, sweep, block);
  } else {
    block.keep(context_, index_range(old_size), block.ridge, block.mean);
  }
  return moved;
}

}  // namespace bayeskern
