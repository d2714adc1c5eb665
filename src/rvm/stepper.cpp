#include "rvm/stepper.h"

#include "core/errors.h"
#include "rvm/climb.h"
#include "rvm/sweep.h"

namespace bayeskern {
namespace {

// Growth stalls while a model is small, and an escape costs the cube of its size.
constexpr Index kLargestStall = 96;

// Where no local optimum is promised, a variance that is bracketed to within a quarter is left.
constexpr double kCloseEnough = 0.25;

// A longer shortlist gains more in a round, but its Gram matrix costs its square. An escape needs
// enough columns for a much richer model, which a Gaussian approximation could not judge.
Index shortlist_length(Index model_size, bool escaping, bool approximate) {
  if (escaping && !approximate) return 64 + 3 * model_size;
  return std::max<Index>(escaping ? 64 : 0, 24 + model_size * 7 / 8);
}

// A round holds some six square matrices of the working set, and each other block about one.
void check_memory(Index working_set, Index blocks, double limit) {
  const auto values = static_cast<double>(working_set * working_set * (5 + blocks));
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
      damping_(posterior_.outputs(), Damping(settings.exhaustive ? 0 : kCloseEnough)),
      escaping_(posterior_.outputs()) {}

bool Stepper::advance(const Shortlists& ranked, double mode_tolerance) {
  const int moved = context_.parallel_sum(posterior_.outputs(), 1, 0, [&](Index k, Index /*one*/) {
    return advance_block(k, ranked[k]) ? 1 : 0;
  });
  if (moved == 0) return false;
  // Damping brackets a fixed point, which it cannot do through the noise of a rough mode.
  posterior_.update(context_,
                    stalled_ && settings_.exhaustive ? Posterior::kFineMode : mode_tolerance);
  stalled_ =
      posterior_.approximate() && posterior_.log_evidence < best_evidence_ + settings_.tolerance;
  best_evidence_ = std::max(best_evidence_, posterior_.log_evidence);
  solution_.record(settings_);
  return true;
}

bool Stepper::advance_block(Index output, IndexSpan ranked) {
  WeightBlock& block = posterior_.blocks[output];
  const Index old_size = block.size();
  const bool escaping = escaping_[output] != 0 && old_size <= kLargestStall;
  const Index added =
      std::min(ranked.size(), shortlist_length(old_size, escaping, posterior_.approximate()));
  check_memory(old_size + added, posterior_.outputs(), settings_.memory_limit);
  posterior_.widen(context_, output, ranked.segment(0, added));

  Sweep sweep(context_, posterior_, output);
  const Vector before = sweep.variances();
  const IndexList& columns = block.columns.columns();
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
