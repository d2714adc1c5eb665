#include "neighbours/conditionals.h"

#include <limits>

namespace bayeskern::neighbours {

void check_sizes(const Prior& prior, const Sets& sets, const Observed& observed) {
  const Index rows = prior.covariance.rows();
  require(prior.covariance.columns() == rows && prior.features.rows() == rows &&
              observed.values.rows() == rows && observed.noise.rows() == rows &&
              observed.values.cols() == observed.noise.cols() && observed.values.cols() > 0,
          "The outcome and the inputs differ in length.");
  check_sets(sets, rows);
}

Conditionals::Conditionals(Context& context, const Prior& prior, const Sets& sets, Index functions,
                           bool with_gradient)
    : context_(context),
      prior_(prior),
      sets_(sets),
      size_(sets.rows()),
      kernel_(prior.covariance.kernel().batch(size_, with_gradient)),
      rows_(kLanes * size_),
      first_members_(kLanes),
      features_(kLanes * size_),
      covariance_(triangle(size_)),
      jitter_(size_),
      noise_(size_),
      raised_(size_),
      factors_(functions > 1 ? triangle(size_) : 0),
      lower_(functions > 1 ? factors_ : covariance_),
      weights_(size_) {}

void Conditionals::load(Index first, Index count) {
  for (Index lane = 0; lane < kLanes; ++lane) {
    const int* set = sets_.col(first + std::min(lane, count - 1)).data();
    Index empty = 0;
    while (set[empty] == 0) ++empty;
    first_members_[lane] = empty;
    for (Index i = 0; i < size_; ++i) {
      rows_[lane * size_ + i] = (set[i] > 0 ? set[i] : set[size_ - 1]) - 1;
    }
  }
  if (prior_.features.size() > 0) {
    for (Index i = 0; i < length(rows_); ++i) features_[i] = prior_.features.of(rows_[i]);
  }
  context_.simd().batch.shift(kernel_->evaluate(context_, rows_).data(), triangle(size_),
                              prior_.covariance.offset(), covariance_.data());
}

void Conditionals::replace_last(Index lane, const Vector& covariances, const Pack* features) {
  for (Index j = 0; j < size_; ++j) covariance_[triangle(size_ - 1) + j][lane] = covariances[j];
  features_[(lane + 1) * size_ - 1] = features;
}

void Conditionals::remove_features() {
  for (Index i = 0; i < size_; ++i) {
    for (Index lane = 0; lane < kLanes; ++lane) {
      jitter_[i][lane] = gp::kLeastJitter * covariance_[triangle(i) + i][lane] +
                         std::numeric_limits<double>::min();
    }
  }
  const Index packs = prior_.features.inducing_packs();
  for (Index lane = 0; lane < kLanes; ++lane) {
    if (packs > 0) {
      context_.simd().batch.subtract_gram(&features_[lane * size_], size_, packs, lane,
                                          covariance_.data());
    }
    // An empty place is independent of the rest, so it gets no weight.
    for (Index j = 0; j < first_members_[lane]; ++j) {
      for (Index i = j + 1; i < size_; ++i) covariance_[triangle(i) + j][lane] = 0;
    }
  }
}

void Conditionals::factor(const ConstVectorRef& noise, bool noisy) {
  gather(noise, noise_);
  if (!noisy) {
    spare_jitter_ = flat(noise_).tail(kLanes).cwiseMin(flat(jitter_).tail(kLanes));
    noise_.back() = Pack{};
  }
  flat(raised_) = flat(noise_).cwiseMax(flat(jitter_));
  const simd::BatchPrimitives& batch = context_.simd().batch;
  batch.factor(covariance_.data(), raised_.data(), size_, lower_.data());
  inverse_sds_ = flat(lower_).tail(kLanes);
  if (!noisy) flat(lower_).tail(kLanes).setOnes();
  flat(weights_).setZero();
  flat(weights_).tail(kLanes).setOnes();
  batch.solve_upper(lower_.data(), size_, weights_.data());
}

void Conditionals::solve(Packs& values) const {
  context_.simd().batch.solve_lower(lower_.data(), size_, values.data());
  context_.simd().batch.solve_upper(lower_.data(), size_, values.data());
}

void Conditionals::gather(const ConstVectorRef& values, Packs& out) const {
  const double* all = values.data();
  for (Index lane = 0; lane < kLanes; ++lane) {
    const Index* set = &rows_[lane * size_];
    for (Index i = 0; i < size_; ++i) out[i][lane] = all[set[i]];
    for (Index i = 0; i < first_members_[lane]; ++i) out[i][lane] = 0;
  }
}

void Conditionals::add_features(Index lane, const Packs& coefficients, double scale,
                                VectorRef out) const {
  const Index first = first_members_[lane];
  context_.simd().batch.combine(&features_[lane * size_ + first], size_ - first,
                                out.size() / kLanes, &coefficients[first], lane, scale, out.data());
}

void Conditionals::add_predictions(Index lane, const ConstVectorRef& weights, double scale,
                                   Packs& values) const {
  if (weights.size() == 0) return;
  for (Index i = first_members_[lane]; i < size_; ++i) {
    double sum = 0;
    context_.simd().add_dots(features(lane, i), weights.size(), 1, 0, weights.data(), &sum);
    values[i][lane] += scale * sum;
  }
}

Pack Conditionals::noise_gradient(const Packs& first, const Packs& second) const {
  Pack sum{};
  for (Index i = 0; i < size_; ++i) {
    for (Index lane = 0; lane < kLanes; ++lane) {
      const double variance = is_jittered(i, lane) ? 0 : noise_[i][lane];
      sum[lane] += 2 * variance * first[i][lane] * second[i][lane];
    }
  }
  return sum;
}

// The jitter is a share of the diagonal, and so moves with it.
void Conditionals::kernel_gradient(Packs& sensitivity, Packs& out) {
  for (Index i = 0; i < size_; ++i) {
    for (Index lane = 0; lane < kLanes; ++lane) {
      sensitivity[triangle(i) + i][lane] *= is_jittered(i, lane) ? 1 + gp::kLeastJitter : 1;
    }
  }
  kernel_->gradient(context_, sensitivity, out);
}

}  // namespace bayeskern::neighbours
