#include "rvm/climb.h"

namespace bayeskern {
namespace {

// An escape climbs at a hundredth of the noise's sd, and must gain a nat to be kept.
constexpr double kEscapePrecision = 1e4;
constexpr double kEscapeGain = 1;

struct Step {
  Index column = -1;
  double variance = 0;
};

Step best_step(const Sweep& sweep, double tolerance, const Bounds& bounds) {
  Step best;
  Step spare;  // A deletion that gains less than the tolerance.
  double best_gain = tolerance;
  for (Index j = 0; j < sweep.size(); ++j) {
    const ColumnEvidence evidence = sweep.evidence(j);
    const double variance = sweep.variances()[j];
    const bool wanted = evidence.squared_quality > evidence.sparsity && evidence.sparsity > 0;
    if (variance == 0 && !(wanted && evidence.resolved())) continue;
    if (!wanted && bounds.lower[j] <= 0) spare = {j, 0};
    if (evidence.gain_bound(variance) <= best_gain) continue;
    const double target = evidence.best_variance();
    const double gain = evidence.at(target) - evidence.at(variance);
    const double allowed = std::clamp(target, bounds.lower[j], bounds.upper[j]);
    if (gain > best_gain && allowed != variance) {
      best_gain = gain;
      best = {j, allowed};
    }
  }
  return best.column >= 0 ? best : spare;
}

Index take_steps(Context& context, Sweep& sweep, double tolerance, Index most,
                 const Bounds& bounds) {
  Index steps = 0;
  for (; steps < most; ++steps) {
    if (steps % 16 == 0) context.check_interrupt();
    const Step step = best_step(sweep, tolerance, bounds);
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
  Index run = 4 * sweep.size() + 64;
  while (run > 0 && most > 0) {
    const Vector variances = sweep.variances();
    const double before = sweep.objective();

    const Index steps = take_steps(context, sweep, tolerance, std::min(run, most), bounds);
    if (steps == 0) break;
    const double promised = sweep.objective() - before;
    sweep.reset(sweep.variances());
    if (promised > -tolerance && sweep.objective() - before >= promised / 2 - tolerance / 4) {
      moved = true;
      most -= steps;

    } else {
      sweep.reset(variances);
      run = steps / 4;
    }
  }
  return moved;
}

}  // namespace

bool climb(Context& context, Sweep& sweep, double tolerance, const Bounds& bounds) {
  return climb_at_most(context, sweep, tolerance, bounds, 100 * sweep.size());
}

bool escape(Context& context, Sweep& sweep, const Noise& noise, double tolerance) {
  const Bounds bounds = Bounds::none(sweep.size());
  const Vector variances = sweep.variances();
  const double before = sweep.objective();
  sweep.set_noise({kEscapePrecision * sweep.noise_precision(), false});
  climb_at_most(context, sweep, tolerance, bounds, sweep.size());
  sweep.set_noise(noise);
  climb(context, sweep, tolerance, bounds);
  if (sweep.objective() > before + kEscapeGain) return true;
  sweep.reset(variances);
  return false;
}

}  // namespace bayeskern
