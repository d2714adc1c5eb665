#include "neighbours/vecchia.h"

#include <cmath>
#include <utility>

#include "core/memory.h"
#include "linalg/products.h"

namespace bayeskern::neighbours {
namespace {

// What each set leaves for a sum over them all is kept for this many at a time.
constexpr Index kSetsPerRound = 16 * kSetsPerTask;

// The log density of a lane's row, whose standardised error is `error`.
double log_density(const Conditionals& batch, Index lane, double error) {
  return std::log(batch.weights().back()[lane]) - (error * error + std::log(2 * kPi)) / 2;
}

// Each set whitens its row: the outcome to t = u'y, and the features F to psi = F'u. That is a
// linear regression with unit noise, whose weights have the precision H = I + sum of psi psi'.
Evidence regress(Context& context, const Prior& prior, const Sets& sets, const Observed& observed) {
  const Index size = prior.features.size();
  const Index functions = observed.values.cols();
  // The outcome follows the features, so the last row of these has the sum of t psi.
  std::vector<Matrix> sums(functions, Matrix::Identity(size + 1, size + 1));
  std::vector<Matrix> whitened(functions);
  Evidence result;
  for (Index round = 0; round < sets.cols(); round += kSetsPerRound) {
    const Index count = std::min(kSetsPerRound, sets.cols() - round);
    for (Matrix& rows : whitened) rows.setZero(size + 1, count);
    result.log_evidence +=
        context.parallel_sum(count, kSetsPerTask, 0.0, [&](Index start, Index n) {
          Conditionals batch(context, prior, sets, functions, false);
          Packs values(batch.size());
          double sum = 0;
          for_each_batch(context, start, n, [&](Index first, Index lanes) {
            batch.load(round + first, lanes);
            batch.remove_features();
            for (Index c = 0; c < functions; ++c) {
              batch.factor(observed.noise.col(c), true);
              batch.gather(observed.values.col(c), values);
              Pack errors;
              context.simd().batch.dot(batch.weights().data(), values.data(), batch.size(),
                                       &errors);
              for (Index lane = 0; lane < lanes; ++lane) {
                batch.add_features(lane, batch.weights(), 1,
                                   whitened[c].col(first + lane).head(size));
                whitened[c](size, first + lane) = errors[lane];
                sum += log_density(batch, lane, errors[lane]);
              }
            }
          });
          return sum;
        });
    for (Index c = 0; c < functions; ++c) {
      add_lower_product(context, {plain(whitened[c]), transposed(whitened[c])}, sums[c]);
    }
  }
  for (const Matrix& sum : sums) {
    const Cholesky factor(context, sum.topLeftCorner(size, size));
    const Vector pull = sum.row(size).head(size);
    const Weights& weights =
        result.weights.emplace_back(Weights{factor.solve(pull), factor.inverse_root(context)});
    result.log_evidence += (pull.dot(weights.mean) - factor.log_determinant()) / 2;
  }
  return result;
}

// The sensitivity to the inducing features of a set is u p' - h psi'. These are its factors, for
// one function and each set of a round.
struct FeatureSensitivity {
  Matrix by_member;   // u and h, in neighbouring columns.
  Matrix by_feature;  // p and -psi.
};

// The gradient of a conditional's log density, averaged over the weights' posterior N(w, S). With
// the errors e = y - F w and z = u'e, let v = z e + F S psi and h = A^-1 v - (u'v + 1) u / 2. The
// sensitivity to A is then (h u' + u h') / 2, and p = z w - S psi - F'h.
class Scorer {
 public:
  Scorer(Context& context, const Prior& prior, const Sets& sets, const Observed& observed)
      : context_(context),
        observed_(observed),
        batch_(context, prior, sets, observed.values.cols(), true),
        whitened_(prior.features.size(), kLanes),
        values_(batch_.size()),
        solved_(batch_.size()),
        sensitivity_(triangle(batch_.size())) {}

  // Adds to `sums` the outer products of the scores of a batch, each followed by its log density
  // and a 1. `place` is that of the first set within its round.
  void add(Index first, Index lanes, const std::vector<Weights>& weights,
           const std::vector<Matrix>& covariances, Index place,
           std::vector<FeatureSensitivity>& sensitivities, Matrix& sums) {
    batch_.load(first, lanes);
    batch_.remove_features();
    Pack by_noise{};
    Pack densities{};
    for (Index c = 0; c < observed_.values.cols(); ++c) {
      const Pack errors = solve(c, weights[c].mean, covariances[c]);
      const Packs& u = batch_.weights();
      context_.simd().batch.symmetric_product(solved_.data(), u.data(), batch_.size(), c > 0,
                                              sensitivity_.data());
      const Pack noise = batch_.noise_gradient(u, solved_);
      for (Index lane = 0; lane < lanes; ++lane) {
        by_noise[lane] += noise[lane];
        densities[lane] += log_density(batch_, lane, errors[lane]);
        if (!sensitivities.empty()) keep(lane, place + lane, sensitivities[c]);
      }
    }
    scores_.clear();
    batch_.kernel_gradient(sensitivity_, scores_);
    scores_.insert(scores_.end(), {by_noise, densities, Pack{}});
    flat(scores_).tail(kLanes).setOnes();
    const auto scores =
        ConstMatrixMap(flat(scores_).data(), kLanes, length(scores_)).topRows(lanes);
    sums += scores.transpose().lazyProduct(scores);
  }

 private:
  Pack dot(const Packs& first, const Packs& second) const {
    Pack sum;
    context_.simd().batch.dot(first.data(), second.data(), batch_.size(), &sum);
    return sum;
  }

  // Leaves h in `solved_`, psi in `whitened_`, and z w - S psi in `pulls_`. Returns z.
  Pack solve(Index function, const Vector& mean, const Matrix& covariance) {
    batch_.factor(observed_.noise.col(function), true);
    const Packs& u = batch_.weights();
    batch_.gather(observed_.values.col(function), values_);
    Pack errors = dot(u, values_);
    if (mean.size() > 0) {
      whitened_.setZero();
      for (Index lane = 0; lane < kLanes; ++lane) {
        batch_.add_features(lane, u, 1, whitened_.col(lane));
        errors[lane] -= whitened_.col(lane).dot(mean);
      }
      pulls_ = mean * Eigen::Map<const Eigen::RowVectorXd>(errors.lane, kLanes);
      add_product(context_, {plain(covariance), plain(whitened_), -1}, pulls_);
    }
    for (Index i = 0; i < batch_.size(); ++i) {
      for (Index lane = 0; lane < kLanes; ++lane)
        solved_[i][lane] = errors[lane] * values_[i][lane];
    }
    for (Index lane = 0; lane < kLanes && mean.size() > 0; ++lane) {
      batch_.add_predictions(lane, pulls_.col(lane), -1, solved_);
    }
    const Pack squares = dot(u, solved_);
    batch_.solve(solved_);
    for (Index i = 0; i < batch_.size(); ++i) {
      for (Index lane = 0; lane < kLanes; ++lane) {
        solved_[i][lane] -= (squares[lane] + 1) / 2 * u[i][lane];
      }
    }
    return errors;
  }

  void keep(Index lane, Index place, FeatureSensitivity& kept) const {
    for (Index i = 0; i < batch_.size(); ++i) {
      kept.by_member(0, place * batch_.size() + i) = batch_.weights()[i][lane];
      kept.by_member(1, place * batch_.size() + i) = solved_[i][lane];
    }
    const Index size = kept.by_feature.rows();
    kept.by_feature.col(2 * place) = pulls_.col(lane).head(size);
    batch_.add_features(lane, solved_, -1, kept.by_feature.col(2 * place));
    kept.by_feature.col(2 * place + 1) = -whitened_.col(lane).head(size);
  }

  Context& context_;
  const Observed& observed_;
  Conditionals batch_;
  Matrix whitened_;
  Matrix pulls_;
  Packs values_;
  Packs solved_;
  Packs sensitivity_;
  Packs scores_;
};

// Adds the sensitivities of some sets to those of their rows. Sets share rows, so each task takes
// some of the features instead.
void scatter(Context& context, const FeatureSensitivity& kept, const Sets& sets, Index first,
             Index count, Matrix& out) {
  constexpr Index kFeaturesPerTask = 128;
  context.parallel_for(out.rows(), kFeaturesPerTask, [&](Index start, Index size) {
    for (Index place = 0; place < count; ++place) {
      for (Index i = 0; i < sets.rows(); ++i) {
        const Index row = sets(i, first + place) - 1;
        if (row < 0) continue;
        context.simd().add_columns(&kept.by_feature(start, 2 * place), size, 2, out.rows(),
                                   &kept.by_member(0, place * sets.rows() + i), 1,
                                   &out(start, row));
      }
    }
  });
}

// Returns the sum of the conditionals' log densities at the weights' mean.
double add_gradient(Context& context, const Prior& prior, const Sets& sets,
                    const Observed& observed, Evidence& result) {
  const Index count = prior.covariance.parameter_count() + 1;
  const Index inducing = prior.features.inducing_packs() * kLanes;
  std::vector<Matrix> covariances;
  std::vector<FeatureSensitivity> kept;
  for (const Weights& weights : result.weights) {
    covariances.push_back(multiply(context, plain(weights.root), transposed(weights.root)));
    if (inducing == 0) continue;
    kept.push_back({Matrix(2, kSetsPerRound * sets.rows()), Matrix(inducing, 2 * kSetsPerRound)});
  }
  Matrix by_feature = large_zeros(inducing, prior.features.rows());
  const Matrix zero = Matrix::Zero(count + 2, count + 2);
  Matrix sums = zero;
  for (Index round = 0; round < sets.cols(); round += kSetsPerRound) {
    const Index size = std::min(kSetsPerRound, sets.cols() - round);
    sums += context.parallel_sum(size, kSetsPerTask, zero, [&](Index start, Index n) {
      Scorer scorer(context, prior, sets, observed);
      Matrix own = zero;
      for_each_batch(context, start, n, [&](Index first, Index lanes) {
        scorer.add(round + first, lanes, result.weights, covariances, first, kept, own);
      });
      return own;
    });
    for (const FeatureSensitivity& own : kept) scatter(context, own, sets, round, size, by_feature);
  }
  result.information = sums.topLeftCorner(count, count);
  result.gradient = sums.col(count + 1).head(count);
  if (inducing > 0) result.gradient.head(count - 1) += prior.features.gradient(context, by_feature);
  return sums(count, count + 1);
}

}  // namespace

Evidence vecchia(Context& context, const Prior& prior, const Sets& sets, const Observed& observed,
                 bool with_gradient) {
  check_sizes(prior, sets, observed);
  Evidence result;
  if (with_gradient && prior.features.size() == 0) {
    // With no weights to find first, one pass gives both.
    result.weights.resize(observed.values.cols());
    result.log_evidence = add_gradient(context, prior, sets, observed, result);
  } else {
    result = regress(context, prior, sets, observed);
    if (with_gradient) add_gradient(context, prior, sets, observed, result);
  }
  require_finite(result.log_evidence);
  return result;
}

}  // namespace bayeskern::neighbours
