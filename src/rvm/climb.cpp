#include "rvm/climb.h"
#include "rvm/tuning.h"

#include <cmath>

namespace bayeskern {
namespace {

// A step on a small working set is too brief to look for an interrupt each time.
constexpr Index kStepsPerPoll = 16;

struct Step {
  Index column = -1;
  double variance = 0;
};

// `gain_bounds` is scratch space.
Step best_step(const Sweep& sweep, double tolerance, const Bounds& bounds, Vector& gain_bounds) {
  sweep.bound_gains(gain_bounds);
  Step best;
  double best_gain = tolerance;
  for (Index j = 0; j < sweep.size(); ++j) {
    const double variance = sweep.variances()[j];
    const double refund = variance > 0 ? sweep.charge(j) : 0;
    // A deletion also saves the column's penalty, which the bound leaves out.
    if (gain_bounds[j] <= best_gain - refund && gain_bounds[j] >= 0) continue;
    const ColumnEvidence evidence = sweep.evidence(j);
    if (variance == 0 && !evidence.resolved()) continue;
    const double target = evidence.best_variance(sweep.charge(j));
    const double price = target > 0 ? sweep.charge(j) : 0;
    const double gain = evidence.at(target) - price - evidence.at(variance) + refund;
    const double allowed = std::clamp(target, bounds.lower[j], bounds.upper[j]);
    if (gain > best_gain && allowed != variance) {
      best_gain = gain;
      best = {j, allowed};
    }
  }
  return best;
}

// A deletion that gains, though less than the tolerance.
Step spare_column(const Sweep& sweep, const Bounds& bounds) {
  for (Index j = sweep.size() - 1; j >= 0; --j) {
    if (sweep.variances()[j] > 0 && bounds.lower[j] <= 0 &&
        sweep.evidence(j).best_variance(sweep.charge(j)) == 0) {
      return {j, 0};
    }
  }
  return {};
}

Index take_steps(Context& context, Sweep& sweep, double tolerance, Index most,
                 const Bounds& bounds) {
  Vector gain_bounds;
  Index steps = 0;
  for (; steps < most; ++steps) {
    if (steps % kStepsPerPoll == 0) context.check_interrupt();
    Step step = best_step(sweep, tolerance, bounds, gain_bounds);
    if (step.column < 0) step = spare_column(sweep, bounds);
    if (step.column < 0) break;
    sweep.set_variance(step.column, step.variance);
  }
  return steps;
}

// Updates lose digits when columns are nearly collinear, so each run of steps is checked against
// a fresh factorisation. One that gained too little is taken back and tried in shorter runs; when
// a single step fails, the gains that remain are rounding.
bool climb_at_most(Context& context, Sweep& sweep, double tolerance, const Bounds& bounds,
                   Index most) {
  bool moved = false;
  Index run = tuning::run_length(sweep.size());
  while (run > 0 && most > 0) {
    const Vector variances = sweep.variances();
    const double before = sweep.objective();

    const Index limit = std::min(run, most);
    const Index steps = take_steps(context, sweep, tolerance, limit, bounds);
    if (steps == 0) break;
    const double promised = sweep.objective() - before;
    const double error = sweep.recomputed_objective() - sweep.objective();
    const double forgiven =
        tuning::kForgivenShareOfGain * promised + tuning::kForgivenShareOfTolerance * tolerance;
    if (promised > -tolerance && error >= -forgiven) {
      moved = true;
      most -= steps;
      if (steps < limit && std::abs(error) < tolerance / tuning::kNegligibleErrorsPerTolerance)
        break;
      sweep.reset(sweep.variances());
    } else {
      sweep.reset(variances);
      run = steps / tuning::kRunShortening;
    }
  }
  return moved;
}

}  // namespace

bool climb(Context& context, Sweep& sweep, double tolerance, const Bounds& bounds) {
  return climb_at_most(context, sweep, tolerance, bounds,
                       tuning::kMostStepsPerColumn * sweep.size());
}

bool escape(Context& context, Sweep& sweep, const Noise& noise, double tolerance) {
  const Bounds bounds = Bounds::none(sweep.size());
  const Vector variances = sweep.variances();
  const double before = sweep.objective();
  sweep.set_noise({tuning::kEscapePrecision * sweep.noise_precision(), false});
  climb_at_most(context, sweep, tolerance, bounds, sweep.size());
  sweep.set_noise(noise);
  climb(context, sweep, tolerance, bounds);
  if (sweep.objective() > before + tuning::kEscapeGain) return true;
  sweep.reset(variances);
  return false;
}

}  // namespace bayeskern
