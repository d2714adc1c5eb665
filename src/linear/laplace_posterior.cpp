#include "linear/laplace_posterior.h"

#include <cmath>
#include <deque>
#include <utility>

#include "core/errors.h"
#include "linalg/products.h"
#include "linear/quasi_newton.h"

namespace bayeskern {
namespace {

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

// A guess that loses this many nats raises the lower bound on the curvature of each row that it
// moved by over 1. The bound starts where that move would cost its row a nat, and may grow by this
// factor each time.
constexpr double kHarm = 10;
constexpr double kGuardGrowth = 4;

// The first such bound, at which a move of about 100 costs a row a nat. Without it, the far tail of
// a column would be used as if it were a column, with a weight of millions.
constexpr double kFirstGuard = 2e-4;

// With several latent functions, a row's curvature is raised until its Newton step for each is at
// most this long, and until it is at least this share of the mean curvature.
constexpr double kLongestPull = 4;
constexpr double kLeastCurvatureShare = 0.05;

// A Hessian costs as much as many steps, so it is formed again only when steps fail or drag on.
constexpr int kStepsPerHessian = 12;

// The terms between latent functions save most of the steps. They cost a step for every few dozen
// weights, so they pay up to this many.
constexpr Index kMostJointWeights = 600;

}  // namespace

LaplacePosterior::LaplacePosterior(Context& context, const Design& design, const Response& response)
    : Posterior(design, response),
      latent_(Matrix::Zero(design.rows(), outputs())),
      gradient_(design.rows(), outputs()),
      anchor_(Matrix::Zero(design.rows(), outputs())) {
  curvature.resizeLike(latent_);
  residual.resizeLike(latent_);
  move(context, Vector());
}

// The position of each block's first weight among all the weights.
IndexList LaplacePosterior::offsets() const {
  IndexList offsets{0};
  for (const WeightBlock& block : blocks) offsets.push_back(offsets.back() + block.size());
  return offsets;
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
  find_mode(context, mode_tolerance);
  linearize(context);
  set_evidence(log_likelihood);
  if (mode_tolerance <= kExactMode) {
    residual = gradient_;
    return;
  }
  // The Gaussian's own mean lies one Newton step beyond a mode that is only nearly exact.
  context.parallel_for(outputs(), 1, [&](Index k, Index /*one*/) {
    const WeightBlock& block = blocks[k];
    block.columns.times(context, block.factor.solve(block.projection), residual.col(k));
    residual.col(k) = weighted_target.col(k) - curvature.col(k).cwiseProduct(residual.col(k));
  });
}

// Each step takes the latest Hessian, corrected for its age, for any terms between blocks that it
// lacks, and for any curvature that was raised to 0. It is halved until it gains.
void LaplacePosterior::find_mode(Context& context, double tolerance) {
  Vector weights = gather(&WeightBlock::mean);
  Vector gradient = start(context, weights);
  const Vector ridge = gather(&WeightBlock::ridge);
  const auto log_posterior = [&](const Vector& at) {
    return log_likelihood - ridge.dot(at.cwiseAbs2()) / 2;
  };
  const auto inverse_hessian = [&](const Vector& vector) {
    return joint_ ? joint_->solve(vector) : solve_blocks(vector);
  };
  gradient -= ridge.cwiseProduct(weights);
  QuasiNewton memory;
  int next_hessian = kStepsPerHessian;

  for (int step = 1; step <= kMostSteps; ++step) {
    const Vector direction = memory.direction(gradient, inverse_hessian);
    const double promise = gradient.dot(direction);
    if (!(promise > 2 * tolerance)) break;

    const double height = log_posterior(weights);
    const double rounding = kRounding * (1 + std::abs(height));
    anchor_.swap(latent_);
    double size = 2;
    Vector new_gradient;
    int halvings = -1;
    do {
      size = halvings == 0 ? std::min(size / 2, longest_step()) : size / 2;
      new_gradient = move(context, size * direction);
    } while (++halvings < kMostHalvings && !(log_posterior(weights + size * direction) >=
                                             height + size * promise / kPromisePerGain - rounding));

    if (halvings == kMostHalvings) {
      move(context, Vector::Zero(weights.size()));
      break;
    }
    weights += size * direction;
    new_gradient -= ridge.cwiseProduct(weights);
    memory.remember(size * direction, gradient - new_gradient);
    gradient = std::move(new_gradient);
    if (promise > kRoughMode && (halvings > 1 || step >= next_hessian)) {
      linearize(context);
      join(context);
      memory.forget();
      next_hessian = 2 * step + kStepsPerHessian;
    }
  }
  const IndexList first = offsets();
  for (Index k = 0; k < outputs(); ++k)
    blocks[k].mean = weights.segment(first[k], blocks[k].size());
}

// Moves to a solver's guess at the weights, leaves a Hessian that suits them, and returns the slope
// of the log likelihood there. A guess can overshoot to where the likelihood is flat, or overflows.
// It is then shrunk while that gains.
Vector LaplacePosterior::start(Context& context, Vector& weights) {
  if (formed()) {
    context.parallel_for(outputs(), 1,
                         [&](Index k, Index /*one*/) { blocks[k].factorize(context); });
    join(context);
  }
  const double previous = log_likelihood;
  const bool suited = formed() && (!latent_.isZero(0) || weights.isZero(0));
  const Vector latent = latent_.col(0).head(guards_.size());
  const Vector gradient = gradient_.col(0).head(guards_.size());
  anchor_.setZero();
  Vector slope = move(context, weights);
  if (!(log_likelihood > previous - kHarm)) raise_guards(latent, gradient);
  const bool overshot = !(log_likelihood > kOvershoot * previous);
  if (overshot) slope = shrink(context, weights);
  if (overshot || !suited) {
    linearize(context);
    join(context);
  }
  return slope;
}

// Halves the present weights while that gains, and returns the slope of the log likelihood there.
Vector LaplacePosterior::shrink(Context& context, Vector& weights) {
  const Vector ridge = gather(&WeightBlock::ridge);
  double height = log_likelihood - ridge.dot(weights.cwiseAbs2()) / 2;
  for (int halving = 0; halving < kMostHalvings; ++halving) {
    const Vector half = weights / 2;
    move(context, half);
    const double reached = log_likelihood - ridge.dot(half.cwiseAbs2()) / 2;
    if (reached <= height && std::isfinite(height)) break;
    height = reached;
    weights = half;
  }
  return move(context, weights);
}

// Where counts are 0 the latent value falls until they have no curvature. The Gaussian then thinks
// it free to lift them again, by a new column or by deleting the one that holds them down, and the
// search goes in circles. So each row remembers the mean curvature that it showed along such a
// move, from the `latent` value and `gradient` that it had before.
void LaplacePosterior::raise_guards(const Vector& latent, const Vector& gradient) {
  for (Index i = 0; i < guards_.size(); ++i) {
    const double move = latent_(i, 0) - latent[i];
    if (!(std::abs(move) > response.likelihood().bend_width())) continue;
    const double most = kGuardGrowth * guards_[i] + 2 * response.weights()[i] / (move * move);
    guards_[i] = std::max(guards_[i], std::fmin((gradient[i] - gradient_(i, 0)) / move, most));
  }
}

bool LaplacePosterior::set_guarded(bool guarded) {
  const bool lopsided = response.likelihood().lopsided();
  if (guarded == guarded_ || (!lopsided && outputs() == 1)) return false;
  guarded_ = guarded;
  const double first = kFirstGuard / std::pow(response.likelihood().bend_width(), 2);
  guards_ = guarded && lopsided ? Vector(first * response.weights()) : Vector();
  return true;
}

// Each of several latent functions moves as if the others stood still, so together they overshoot:
// towards rows that are far from their class, and across rows that were predicted with certainty.
void LaplacePosterior::guard_curvature() {
  if (outputs() == 1) {
    curvature = curvature.cwiseMax(guards_);
    return;
  }
  for (Index k = 0; k < outputs(); ++k) {
    const double least = kLeastCurvatureShare * curvature.col(k).sum() / response.weights().sum();
    curvature.col(k) = curvature.col(k)
                           .cwiseMax(gradient_.col(k).cwiseAbs() / kLongestPull)
                           .cwiseMax(least * response.weights());
  }
}

// Sets the latent values to the anchor's plus those of a `step` in the weights. Leaves the
// likelihood, its gradient and its curvature there, and returns its slope by the weights. It is one
// pass, so that each block of rows is read from memory, or evaluated, only once.
Vector LaplacePosterior::move(Context& context, const Vector& step) {
  const IndexList first = offsets();
  const auto add_rows = [&](RowBlock rows, MatrixRef buffer, Vector& sums) {
    const auto own = [&](Matrix& all) { return all.middleRows(rows.first, rows.count); };
    own(latent_) = own(anchor_);
    std::deque<ConstMatrixRef> values;
    for (Index k = 0; k < outputs(); ++k) {
      const ColumnSet& columns = blocks[k].columns;
      values.emplace_back(
          columns.values(context, rows, buffer.middleCols(first[k], columns.size())));
      add_times(context, values[k], step.segment(first[k], columns.size()), own(latent_).col(k));
    }
    sums[step.size()] +=
        response.likelihood().evaluate(context, response.rows(rows.first, rows.count), own(latent_),
                                       own(gradient_), own(curvature));
    for (Index k = 0; k < outputs(); ++k) {
      add_transposed_times(context, values[k], own(gradient_).col(k),
                           sums.segment(first[k], blocks[k].size()));
    }
  };
  const Vector zero = Vector::Zero(step.size() + 1);  // The log likelihood is the last.
  const Vector sums = design.sum_blocks(context, zero, step.size(), add_rows);
  log_likelihood = sums[step.size()];
  return sums.head(step.size());
}

// As a share of the step just taken.
double LaplacePosterior::longest_step() const {
  return kLongestShift * (1 + anchor_.cwiseAbs().maxCoeff()) /
         (latent_ - anchor_).cwiseAbs().maxCoeff();
}

Vector LaplacePosterior::solve_blocks(const Vector& vector) const {
  Vector solution(vector.size());
  const IndexList first = offsets();
  for (Index k = 0; k < outputs(); ++k) {
    solution.segment(first[k], blocks[k].size()) =
        blocks[k].factor.solve(vector.segment(first[k], blocks[k].size()));
  }
  return solution;
}

// Block (j, k) off the diagonal is -Phi_j' diag(d_j d_k / weight) Phi_k: see
// Likelihood::precisions().
Cholesky LaplacePosterior::joint_factor(Context& context) const {
  const IndexList first = offsets();
  const Matrix precisions = response.likelihood().precisions(response.rows(), gradient_, curvature);
  const Vector scales =
      (response.weights().array() > 0).select(response.weights().cwiseInverse(), 0);
  const auto add_rows = [&](RowBlock rows, MatrixRef buffer, Matrix& sum) {
    for (Index k = 0; k < outputs(); ++k) {
      MatrixRef own = buffer.middleCols(first[k], blocks[k].size());
      own = precisions.col(k).segment(rows.first, rows.count).asDiagonal() *
            blocks[k].columns.values(context, rows, own);
    }
    add_lower_product(context, {transposed(buffer), plain(buffer), -1, scales.data() + rows.first},
                      sum);
  };
  const Matrix zero = Matrix::Zero(weight_count(), weight_count());
  Matrix hessian = design.sum_blocks(context, zero, weight_count(), add_rows);
  for (Index k = 0; k < outputs(); ++k) {
    auto own = hessian.block(first[k], first[k], blocks[k].size(), blocks[k].size());
    own = blocks[k].gram;
    own.diagonal() += blocks[k].ridge;
  }
  return {context, std::move(hessian)};
}

// Where classes are separated, rounding can swamp the whole Hessian. The blocks then serve alone.
void LaplacePosterior::join(Context& context) {
  joint_.reset();
  if (outputs() == 1 || weight_count() > kMostJointWeights) return;
  try {
    joint_ = joint_factor(context);
  } catch (const NumericalError&) {
    return;
  }
}

// The Gaussian approximation at the current latent values.
void LaplacePosterior::linearize(Context& context) {
  if (guarded_) guard_curvature();
  weighted_target = curvature.cwiseProduct(latent_) + gradient_;
  form_blocks(context);
}

}  // namespace bayeskern
