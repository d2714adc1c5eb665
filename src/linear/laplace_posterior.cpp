#include "linear/laplace_posterior.h"

#include <cmath>
#include <utility>

#include "linear/quasi_newton.h"

namespace bayeskern {
namespace {

// One thread's task when the likelihood is evaluated, and for the much cheaper sum of two vectors.
constexpr Index kRowsPerTask = 512;
constexpr Index kRowsPerSum = 8 * kRowsPerTask;

// These only end a search that rounding keeps from converging.
constexpr int kMostSteps = 2000;
constexpr int kMostHalvings = 40;

// Rows without curvature do not restrain a step, so one that fails is cut at once to where it moves
// no latent value further than this many times the largest.
constexpr double kLongestShift = 1e3;

// A step must gain a tenth of what its slope promises (Armijo's rule), give or take the relative
// rounding in a sum over the rows.
constexpr double kPromisePerGain = 10;
constexpr double kRounding = 1e-12;

// A guess has overshot if its log likelihood, which is negative, is this many times the last one.
constexpr double kOvershoot = 1.5;

// A guess that loses this many nats raises the guards of the rows that it moved by over 1. A guard
// starts where that move would cost its row a nat, and may grow by this factor each time.
constexpr double kHarm = 10;
constexpr double kGuardGrowth = 4;

// At first a move of about 100 costs a row a nat. Without that, the far tail of a column would be
// used as if it were a column, with a weight of millions.
constexpr double kFirstGuard = 2e-4;

// A Hessian costs as much as many steps, so it is formed again only when steps fail or drag on.
constexpr int kStepsPerHessian = 12;

}  // namespace

LaplacePosterior::LaplacePosterior(Context& context, const Design& design, const Response& response)
    : Posterior(design, response),
      latent_(Matrix::Zero(design.rows(), outputs())),
      gradient_(design.rows(), outputs()),
      anchor_(design.rows(), outputs()),
      shift_(design.rows(), outputs()) {
  curvature.resizeLike(latent_);
  residual.resizeLike(latent_);
  log_posterior(context, latent_, Vector(), Vector());
  weighted_target = gradient_;
}

// Calls body(output, block, position of its first weight among all the weights).
template <typename Body>
void LaplacePosterior::for_each_block(Context& context, const Body& body) {
  IndexList offsets{0};
  for (const WeightBlock& block : blocks) offsets.push_back(offsets.back() + block.size());
  context.parallel_for(outputs(), 1,
                       [&](Index k, Index /*one*/) { body(k, blocks[k], offsets[k]); });
}

Vector LaplacePosterior::gather(Vector WeightBlock::*part) const {
  Vector all(weight_count());
  Index offset = 0;
  for (const WeightBlock& block : blocks) {
    all.segment(offset, block.size()) = block.*part;
    offset += block.size();
  }
  return all;
}

void LaplacePosterior::update(Context& context, double mode_tolerance) {
  for_each_block(context, [&](Index, WeightBlock& block, Index) { block.factorize(context); });
  find_mode(context, mode_tolerance);
  linearize(context);

  // The Gaussian's own mean lies one Newton step beyond a mode that is only nearly exact.
  for_each_block(context, [&](Index k, WeightBlock& block, Index /*offset*/) {
    block.columns.times(context, block.factor.solve(block.projection), residual.col(k));
    residual.col(k) = weighted_target.col(k) - curvature.col(k).cwiseProduct(residual.col(k));
  });
  set_evidence(log_likelihood);
}

// Each step takes the blocks' Hessians, corrected for their age, for the terms between blocks and
// for any curvature that was raised to 0. It is halved until it gains.
void LaplacePosterior::find_mode(Context& context, double tolerance) {
  const Vector ridge = gather(&WeightBlock::ridge);
  Vector weights = gather(&WeightBlock::mean);
  double height = start(context, ridge, weights);
  Vector gradient = slope(context, ridge, weights);
  QuasiNewton memory;
  int next_hessian = kStepsPerHessian;

  for (int step = 1; step <= kMostSteps; ++step) {
    const Vector direction =
        memory.direction(gradient, [&](const Vector& v) { return precondition(context, v); });
    const double promise = gradient.dot(direction);
    if (!(promise > 2 * tolerance)) break;

    latent_values(context, direction, shift_);
    const double rounding = kRounding * (1 + std::abs(height));
    double size = 2;
    anchor_.swap(latent_);
    double reached = 0;
    int halvings = -1;
    do {
      size = halvings == 0 ? std::min(size / 2, longest_step()) : size / 2;
      move_latent(context, size);
      reached = log_posterior(context, latent_, ridge, weights + size * direction);
    } while (++halvings < kMostHalvings &&
             !(reached >= height + size * promise / kPromisePerGain - rounding));

    if (halvings == kMostHalvings) {
      latent_.swap(anchor_);
      log_posterior(context, latent_, ridge, weights);
      break;
    }
    weights += size * direction;
    height = reached;
    Vector new_gradient = slope(context, ridge, weights);
    memory.remember(size * direction, gradient - new_gradient);
    gradient = std::move(new_gradient);
    if (promise > kRoughMode && (halvings > 1 || step >= next_hessian)) {
      linearize(context);
      memory.forget();
      next_hessian = 2 * step + kStepsPerHessian;
    }
  }
  for_each_block(context, [&](Index /*output*/, WeightBlock& block, Index offset) {
    block.mean = weights.segment(offset, block.size());
  });
}

// A solver's guess can overshoot to where the likelihood is flat, or overflows. Shrinks it while
// that gains. The last Hessian suits neither such a guess, nor a first one.
double LaplacePosterior::start(Context& context, const Vector& ridge, Vector& weights) {
  const double previous = log_likelihood;
  const bool first = latent_.isZero(0) && !weights.isZero(0);
  const Vector latent = latent_.col(0).head(guards_.size());
  const Vector gradient = gradient_.col(0).head(guards_.size());
  latent_values(context, weights, latent_);
  double height = log_posterior(context, latent_, ridge, weights);
  if (!(log_likelihood > previous - kHarm)) raise_guards(latent, gradient);
  if (log_likelihood > kOvershoot * previous) {
    if (first) linearize(context);
    return height;
  }
  for (int halving = 0; halving < kMostHalvings; ++halving) {
    const double halved = log_posterior(context, latent_ / 2, ridge, weights / 2);
    if (halved <= height && std::isfinite(height)) break;
    height = halved;
    latent_ /= 2;
    weights /= 2;
  }
  height = log_posterior(context, latent_, ridge, weights);
  linearize(context);
  return height;
}

// Where counts are 0 the latent value falls until they have no curvature. The Gaussian then thinks
// it free to lift them again, by a new column or by deleting the one that holds them down, and the
// search goes in circles. So each row remembers the mean curvature that it showed along such a
// move, from the `latent` value and `gradient` that it had before.
void LaplacePosterior::raise_guards(const Vector& latent, const Vector& gradient) {
  for (Index i = 0; i < guards_.size(); ++i) {
    const double move = latent_(i, 0) - latent[i];
    if (!(std::abs(move) > 1)) continue;
    const double most = kGuardGrowth * guards_[i] + 2 * response.weights()[i] / (move * move);
    guards_[i] = std::max(guards_[i], std::fmin((gradient[i] - gradient_(i, 0)) / move, most));
  }
}

void LaplacePosterior::set_guarded(Context& context, bool guarded) {
  if (!response.likelihood().lopsided()) return;
  guards_ = guarded ? Vector(kFirstGuard * response.weights()) : Vector();
  update(context, guarded ? kRoughMode : kExactMode);
}

// Leaves the likelihood, its gradient and its curvature at `latent`.
double LaplacePosterior::log_posterior(Context& context, const Matrix& latent, const Vector& ridge,
                                       const Vector& weights) {
  log_likelihood =
      context.parallel_sum(design.rows(), kRowsPerTask, 0.0, [&](Index start, Index size) {
        return response.likelihood().evaluate(
            context, response.rows(start, size), latent.middleRows(start, size),
            gradient_.middleRows(start, size), curvature.middleRows(start, size));
      });
  return log_likelihood - ridge.dot(weights.cwiseAbs2()) / 2;
}

Vector LaplacePosterior::slope(Context& context, const Vector& ridge, const Vector& weights) {
  Vector slope = -ridge.cwiseProduct(weights);
  for_each_block(context, [&](Index k, const WeightBlock& block, Index offset) {
    slope.segment(offset, block.size()) +=
        block.columns.transposed_times(context, gradient_.col(k));
  });
  return slope;
}

double LaplacePosterior::longest_step() const {
  return kLongestShift * (1 + anchor_.cwiseAbs().maxCoeff()) / shift_.cwiseAbs().maxCoeff();
}

void LaplacePosterior::move_latent(Context& context, double size) {
  context.parallel_for(design.rows(), kRowsPerSum, [&](Index start, Index count) {
    latent_.middleRows(start, count) =
        anchor_.middleRows(start, count) + size * shift_.middleRows(start, count);
  });
}

void LaplacePosterior::latent_values(Context& context, const Vector& weights, Matrix& latent) {
  for_each_block(context, [&](Index k, const WeightBlock& block, Index offset) {
    block.columns.times(context, weights.segment(offset, block.size()), latent.col(k));
  });
}

Vector LaplacePosterior::precondition(Context& context, const Vector& vector) {
  Vector solution(vector.size());
  for_each_block(context, [&](Index /*output*/, const WeightBlock& block, Index offset) {
    solution.segment(offset, block.size()) =
        block.factor.solve(vector.segment(offset, block.size()));
  });
  return solution;
}

// The Gaussian approximation at the current latent values.
void LaplacePosterior::linearize(Context& context) {
  auto guarded = curvature.col(0).head(guards_.size());
  guarded = guarded.cwiseMax(guards_);
  weighted_target = curvature.cwiseProduct(latent_) + gradient_;
  for_each_block(context, [&](Index k, WeightBlock& block, Index /*offset*/) {
    block.columns.moments(context, curvature.col(k), weighted_target.col(k), block.gram,
                          block.projection);
    block.factorize(context);
  });
}

}  // namespace bayeskern
