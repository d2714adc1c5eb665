#include "beta/nuts.h"

#include <cmath>
#include <memory>
#include <utility>

namespace bayeskern {
namespace {

constexpr int kMostDoublings = 10;    // Bounds the cost of a draw, at 1,023 steps.
constexpr double kDivergence = 1000;  // An error in the energy that ends a trajectory.

// The momentum is whitened, so the kinetic energy is half its squared length.
struct State {
  Point point;
  Vector momentum;

  double log_joint() const { return point.log_density - momentum.squaredNorm() / 2; }
};

// Consecutive states of a trajectory, in the order in which they were reached.
struct Stretch {
  Vector first_momentum;
  Vector last_momentum;
  Vector momentum_sum;
  double log_weight;  // Of all its states, against the starting one.
  Point chosen;
};

bool turns_back(const Vector& momentum_sum, const Vector& first, const Vector& last) {
  return momentum_sum.dot(first) <= 0 || momentum_sum.dot(last) <= 0;
}

double log_sum(double a, double b) {
  return std::max(a, b) + std::log1p(std::exp(-std::abs(a - b)));
}

// Appends `next` to `stretch`, and says whether the whole still moves apart. The two tests across
// the seam catch a turn that a nearly closed orbit would hide.
bool join(Stretch& stretch, const Stretch& next) {
  const bool turned_at_seam = turns_back(stretch.momentum_sum + next.first_momentum,
                                         stretch.first_momentum, next.first_momentum) ||
                              turns_back(next.momentum_sum + stretch.last_momentum,
                                         stretch.last_momentum, next.last_momentum);
  stretch.momentum_sum += next.momentum_sum;
  stretch.last_momentum = next.last_momentum;
  stretch.log_weight = log_sum(stretch.log_weight, next.log_weight);
  return !turned_at_seam &&
         !turns_back(stretch.momentum_sum, stretch.first_momentum, stretch.last_momentum);
}

// Grows one trajectory, and keeps its statistics.
class Trajectory {
 public:
  Trajectory(const Density& density, const Tuning& tuning, const Generator& generator,
             const State& start)
      : density_(density), tuning_(tuning), generator_(generator), level_(start.log_joint()) {}

  // Takes 2^doublings steps from `end`. Gives nothing if they turn back or diverge.
  std::unique_ptr<Stretch> extend(State& end, double direction, int doublings) {
    if (doublings == 0) return step(end, direction * tuning_.step);
    std::unique_ptr<Stretch> stretch = extend(end, direction, doublings - 1);
    if (!stretch) return nullptr;
    std::unique_ptr<Stretch> next = extend(end, direction, doublings - 1);
    if (!next || !join(*stretch, *next)) return nullptr;
    if (generator_.uniform() < std::exp(next->log_weight - stretch->log_weight)) {
      stretch->chosen = std::move(next->chosen);
    }
    return stretch;
  }

  Transition summary() const { return {acceptance_sum_ / steps_, divergent_}; }

 private:
  std::unique_ptr<Stretch> step(State& state, double size) {
    kick(state, size / 2);
    drift(state, size);
    density_(state.point);
    kick(state, size / 2);
    ++steps_;
    const double gain = state.log_joint() - level_;
    if (!std::isfinite(gain) || gain < -kDivergence) {
      divergent_ = true;
      return nullptr;
    }
    acceptance_sum_ += std::exp(std::min(gain, 0.0));
    return std::make_unique<Stretch>(
        Stretch{state.momentum, state.momentum, state.momentum, gain, state.point});
  }

  void kick(State& state, double size) const {
    Vector force = state.point.gradient;
    const Index leading = tuning_.root.rows();
    force.head(leading) = tuning_.root.transpose().lazyProduct(state.point.gradient.head(leading));
    state.momentum += size * force;
  }

  void drift(State& state, double size) const {
    Vector velocity = state.momentum;
    const Index leading = tuning_.root.rows();
    velocity.head(leading) = tuning_.root.lazyProduct(state.momentum.head(leading));
    state.point.position += size * velocity;
  }

  const Density& density_;
  const Tuning& tuning_;
  const Generator& generator_;
  double level_;
  double acceptance_sum_ = 0;
  int steps_ = 0;
  bool divergent_ = false;
};

}  // namespace

Transition nuts_transition(const Density& density, const Tuning& tuning, const Generator& generator,
                           Point& point) {
  State front{point, Vector(point.position.size())};
  for (Index i = 0; i < front.momentum.size(); ++i) front.momentum[i] = generator.normal();
  State back = front;
  Trajectory trajectory(density, tuning, generator, front);
  Stretch whole{front.momentum, front.momentum, front.momentum, 0, {}};
  for (int doublings = 0; doublings < kMostDoublings; ++doublings) {
    const bool forward = generator.uniform() < 0.5;
    State& end = forward ? front : back;
    whole.first_momentum = (forward ? back : front).momentum;
    whole.last_momentum = end.momentum;
    std::unique_ptr<Stretch> next = trajectory.extend(end, forward ? 1 : -1, doublings);
    if (!next) break;
    // Favouring the new half moves further, and leaves the target unchanged.
    if (generator.uniform() < std::exp(next->log_weight - whole.log_weight)) {
      point = std::move(next->chosen);
    }
    if (!join(whole, *next)) break;
  }
  return trajectory.summary();
}

}  // namespace bayeskern
