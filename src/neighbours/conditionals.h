#pragma once

#include <algorithm>
#include <limits>
#include <memory>

#include "gp/covariance.h"
#include "neighbours/features.h"
#include "neighbours/sets.h"

namespace bayeskern::neighbours {

// A process is a linear model in its features, plus a residual process whose covariance is the
// kernel's less the inner product of the inducing features. Neighbours model that residual.
struct Prior {
  const gp::Covariance& covariance;  // Of the rows with themselves.
  const Features& features;
};

// The outcomes of the rows, and the variances of their noise, with a column for each function.
struct Observed {
  ConstMatrixRef values;
  ConstMatrixRef noise;
};

// The sets that make one task.
constexpr Index kSetsPerTask = 128;

// Eight rows at a time, each given its neighbours. With A the covariance of a set's residuals plus
// noise, the last row u of A's inverse Cholesky factor holds all that is needed: u'y is the row's
// standardised error of prediction, and the last element of u is one over its standard deviation.
class Conditionals {
 public:
  Conditionals(Context& context, const Prior& prior, const Sets& sets, Index functions,
               bool with_gradient);

  Index size() const { return size_; }

  // Takes the sets from `first` on. Lanes beyond `count` repeat the last of them.
  void load(Index first, Index count);

  // The rows of a lane's set. Those before first_member() only fill its empty places.
  IndexSpan rows(Index lane) const { return IndexSpan(rows_).segment(lane * size_, size_); }
  Index first_member(Index lane) const { return first_members_[lane]; }

  // Puts a new input in the last place of a lane, given its prior covariances with the set, the
  // last of which is its own variance, and its features.
  void replace_last(Index lane, const Vector& covariances, const Pack* features);

  // Takes from the loaded covariances what the features explain. This precedes factor().
  void remove_features();

  // Finds u, under the noise of one function, once for each. Unless `noisy`, the last place has no
  // noise, and u is scaled to end in 1, so that the rest are the negative of the kriging weights.
  void factor(const ConstVectorRef& noise, bool noisy);
  const Packs& weights() const { return weights_; }

  // The variance that the neighbours leave at the last place. Unless `noisy`, its jitter counts
  // only as far as it exceeds that row's noise, which a prediction interval will add.
  double variance(Index lane) const {
    const double factored = 1 / (inverse_sds_[lane] * inverse_sds_[lane]);
    return std::max(factored - spare_jitter_[lane], std::numeric_limits<double>::min());
  }

  // values = A^-1 values.
  void solve(Packs& values) const;

  // The elements of a vector at each set's rows, and 0 in its empty places.
  void gather(const ConstVectorRef& values, Packs& out) const;

  // out += scale * the features of a lane's set, each times its coefficient.
  void add_features(Index lane, const Packs& coefficients, double scale, VectorRef out) const;

  // values += scale * the features of a lane's set times some weights.
  void add_predictions(Index lane, const ConstVectorRef& weights, double scale,
                       Packs& values) const;

  // The gradient by the log of the noise's standard deviation, if the sensitivity to the diagonal
  // of A is first * second.
  Pack noise_gradient(const Packs& first, const Packs& second) const;

  // Appends the gradient by the kernel's hyperparameters, for a triangle of sensitivities to A.
  void kernel_gradient(Packs& sensitivity, Packs& out);

 private:
  bool is_jittered(Index place, Index lane) const {
    return noise_[place][lane] < jitter_[place][lane];
  }
  const double* features(Index lane, Index place) const {
    return reinterpret_cast<const double*>(features_[lane * size_ + place]);
  }

  Context& context_;
  Prior prior_;
  const Sets& sets_;
  Index size_;
  std::unique_ptr<KernelBatch> kernel_;
  IndexList rows_;
  IndexList first_members_;
  std::vector<const Pack*> features_;
  Packs covariance_;
  Packs jitter_;
  Packs noise_;
  Packs raised_;  // The noise, or the jitter if that is more.
  Packs factors_;
  Packs& lower_;  // A single factor overwrites the covariance, which spares the cache.
  Packs weights_;
  Vector inverse_sds_;
  Vector spare_jitter_ = Vector::Zero(kLanes);  // What variance() leaves out.
};

// Calls visit(first, count) for each batch of the sets of a task.
template <typename Visit>
void for_each_batch(Context& context, Index start, Index count, const Visit& visit) {
  for (Index first = start; first < start + count; first += kLanes) {
    context.check_interrupt();
    visit(first, std::min<Index>(kLanes, start + count - first));
  }
}

// Refuses parts whose sizes do not agree.
void check_sizes(const Prior& prior, const Sets& sets, const Observed& observed);

}  // namespace bayeskern::neighbours
