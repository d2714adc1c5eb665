#include "beta/chain.h"

#include <Eigen/Cholesky>
#include <array>
#include <cmath>

#include "core/errors.h"

namespace bayeskern {
namespace {

// Finds the step with a given mean acceptance, by dual averaging (Hoffman and Gelman, 2014).
class StepSearch {
 public:
  explicit StepSearch(double step) : centre_(std::log(2 * step)), average_(std::log(step)) {}

  // The step to try next.
  double update(double acceptance) {
    ++count_;
    shortfall_ += (kAcceptance - acceptance - shortfall_) / (count_ + kEarlyDamping);
    const double log_step = centre_ - std::sqrt(count_) * shortfall_ / kShrinkage;
    average_ += (log_step - average_) * std::pow(count_, -kForgetting);
    return std::exp(log_step);
  }

  double settled() const { return std::exp(average_); }

 private:
  // Above the usual 0.8, since a hierarchical prior has narrow regions that need small steps.
  static constexpr double kAcceptance = 0.85;
  // The paper's t0, gamma and kappa, at the values that it recommends.
  static constexpr double kEarlyDamping = 10;
  static constexpr double kShrinkage = 0.05;
  static constexpr double kForgetting = 0.75;

  double centre_;
  double average_;
  double shortfall_ = 0;
  double count_ = 0;
};

// A root of the covariance of some columns, shrunk towards the earlier estimate.
Matrix covariance_root(const Matrix& positions, const Matrix& earlier_root) {
  constexpr double kEarlierCount = 3;  // The earlier estimate counts as this many draws.
  const Matrix centred = positions.colwise() - positions.rowwise().mean();
  const Matrix scatter = centred.lazyProduct(centred.transpose()) +
                         kEarlierCount * earlier_root.lazyProduct(earlier_root.transpose());
  return (scatter / (static_cast<double>(positions.cols()) + kEarlierCount)).llt().matrixL();
}

// One chain's state from iteration to iteration.
class Walker {
 public:
  Walker(const Density& density, const ChainSettings& settings, const Generator& generator)
      : density_(density),
        settings_(settings),
        generator_(generator),
        tuning_{kFirstStep, Matrix::Identity(settings.leading, settings.leading)} {
    point_.position.resize(settings.dimension);
    for (Index i = 0; i < settings.dimension; ++i) point_.position[i] = 2 * generator.uniform() - 1;
    density(point_);
    if (!std::isfinite(point_.log_density + point_.gradient.sum())) {
      throw NumericalError("The priors or the kernel give sums too large to sample.");
    }
  }

  const Vector& position() const { return point_.position; }

  Transition advance() {
    const Transition transition = nuts_transition(density_, tuning_, generator_, point_);
    if (settings_.report) settings_.report(++done_);
    return transition;
  }

  // The first window finds the bulk of the density, the last settles the step, and each of the
  // others measures the covariance for the next.
  void warm_up() {
    constexpr std::array<Index, 5> kEndsInPercent{10, 20, 40, 80, 100};
    Index start = 0;
    for (const Index percent : kEndsInPercent) {
      const Index end = settings_.warmup * percent / 100;
      const Matrix visited = adapt_step(end - start);
      if (start > 0 && percent < 100 && visited.cols() >= 2 * settings_.leading) {
        tuning_.root = covariance_root(visited, tuning_.root);
      }
      start = end;
    }
  }

 private:
  // Small beside the prior's sd, which is 1 in every coordinate.
  static constexpr double kFirstStep = 0.1;

  // Returns the leading coordinates at each iteration.
  Matrix adapt_step(Index iterations) {
    Matrix visited(settings_.leading, iterations);
    StepSearch search(tuning_.step);
    for (Index i = 0; i < iterations; ++i) {
      tuning_.step = search.update(advance().acceptance);
      visited.col(i) = point_.position.head(settings_.leading);
    }
    tuning_.step = search.settled();
    return visited;
  }

  const Density& density_;
  const ChainSettings& settings_;
  const Generator& generator_;
  Tuning tuning_;
  Point point_;
  Index done_ = 0;
};

}  // namespace

Chain run_chain(const Density& density, const ChainSettings& settings, const Generator& generator) {
  require(settings.warmup >= 0 && settings.draws >= 0, "A chain's length is negative.");
  Walker walker(density, settings, generator);
  walker.warm_up();
  Chain chain{Matrix(settings.dimension, settings.draws)};
  for (Index draw = 0; draw < settings.draws; ++draw) {
    if (walker.advance().divergent) ++chain.divergences;
    chain.positions.col(draw) = walker.position();
  }
  return chain;
}

}  // namespace bayeskern
