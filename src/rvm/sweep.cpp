#include "rvm/sweep.h"

#include <array>
#include <cmath>
#include <utility>

#include "linalg/cholesky.h"
#include "linalg/products.h"

namespace bayeskern {
namespace {

constexpr Index kMostPending = 48;

}  // namespace

Sweep::Sweep(Context& context, const Posterior& posterior, Index output)
    : context_(context),
      block_(posterior.blocks[output]),
      row_count_(posterior.outcome.weights.sum()),
      target_squares_(posterior.target_squares),
      noise_(posterior.noise),
      squared_norms_(block_.gram.diagonal()),
      diagonal_(size()),
      target_(size()),
      slots_(size()),
      lower_(size(), size()),
      pending_(size(), kMostPending),
      pending_scales_(kMostPending) {
  Vector variances = Vector::Zero(size());
  variances.head(block_.ridge.size()) = block_.ridge.cwiseInverse();
  reset(std::move(variances));
}

double Sweep::objective() const {
  return (row_count_ * std::log(noise_.precision) - log_determinant_ - noise_.precision * misfit_) /
         2;
}

void Sweep::reset(Vector variances) {
  variances_ = std::move(variances);
  ridges_ = variances_.cwiseInverse();
  IndexList order = index_range(size());
  const Index kept = std::stable_partition(order.begin(), order.end(),
                                           [&](Index j) { return variances_[j] > 0; }) -
                     order.begin();
  const Index rest = size() - kept;
  const IndexSpan inside = IndexSpan(order).segment(0, kept);
  const IndexSpan outside = IndexSpan(order).segment(kept, rest);

  const Vector ridge = select(ridges_, inside);
  Matrix precision = select_symmetric(block_.gram, inside, inside);
  precision.diagonal() += ridge;
  const Cholesky factor(context_, std::move(precision));
  const Matrix root = factor.inverse_root(context_);
  Matrix whitened = select_symmetric(block_.gram, outside, inside);
  factor.whiten_rows(context_, whitened);

  lower_.leftCols(kept).setZero();
  lower_.bottomRightCorner(rest, rest) = select_symmetric(block_.gram, outside, outside);
  add_lower_product(context_, {plain(root), transposed(root), -1},
                    lower_.topLeftCorner(kept, kept));
  add_product(context_, {plain(whitened), transposed(root)}, lower_.bottomLeftCorner(rest, kept));
  add_lower_product(context_, {plain(whitened), transposed(whitened), -1},
                    lower_.bottomRightCorner(rest, rest));
  pending_count_ = 0;

  Matrix projection = select(block_.projection, inside).transpose();
  factor.whiten_rows(context_, projection);
  const Vector whitened_target = projection.transpose();
  Vector target = select(block_.projection, order);
  target.head(kept).setZero();
  add_times(context_, root, whitened_target, target.head(kept));
  add_times(context_, whitened, whitened_target, target.tail(rest), -1);
  for (Index slot = 0; slot < size(); ++slot) {
    slots_[order[slot]] = slot;
    diagonal_[order[slot]] = lower_(slot, slot);
    target_[order[slot]] = target[slot];
  }
  misfit_ = target_squares_ - whitened_target.squaredNorm();
  log_determinant_ = factor.log_determinant() - ridge.array().log().sum();
  learn_noise();
}

// R += scale r r' for the column r of R, which itself is multiplied by `factor`.
void Sweep::set_variance(Index column, double variance) {
  const double old_variance = variances_[column];
  const double old_ridge = ridges_[column];
  const double pivot = diagonal_[column];
  const double sparsity = evidence(column).sparsity;
  const double ridge = 1 / variance;
  double scale = 0;
  double factor = 0;
  double new_diagonal = 0;
  if (old_variance == 0) {
    factor = 1 / (ridge + pivot);
    scale = -factor;
    new_diagonal = -factor;
  } else if (variance == 0) {
    factor = -1 / pivot;
    scale = factor;
    new_diagonal = sparsity;
  } else {
    factor = 1 / (1 - (ridge - old_ridge) * pivot);
    scale = (ridge - old_ridge) * factor;
    new_diagonal = pivot * factor;
  }

  VectorRef values = pending_.col(pending_count_);
  read_column(slots_[column], values);
  const double target = target_[column];
  for (Index j = 0; j < size(); ++j) {
    const double value = values[slots_[j]];
    diagonal_[j] += scale * value * value;
    target_[j] += scale * value * target;
  }
  diagonal_[column] = new_diagonal;
  target_[column] = factor * target;
  variances_[column] = variance;
  ridges_[column] = ridge;
  misfit_ += scale * target * target;
  log_determinant_ += std::log((1 + sparsity * variance) / (1 + sparsity * old_variance));
  learn_noise();

  write_column(slots_[column], values, factor);
  pending_scales_[pending_count_++] = scale;
  if (pending_count_ == kMostPending) {
    add_lower_product(context_, {plain(pending_), transposed(pending_), 1, pending_scales_.data()},
                      lower_);
    pending_count_ = 0;
  }
}

void Sweep::set_noise(const Noise& noise) {
  noise_ = noise;
  learn_noise();
}

void Sweep::read_column(Index slot, VectorRef out) const {
  out.head(slot) = lower_.row(slot).head(slot);
  out.tail(size() - slot) = lower_.col(slot).tail(size() - slot);
  std::array<double, kMostPending> factors{};
  for (Index k = 0; k < pending_count_; ++k) factors[k] = pending_scales_[k] * pending_(slot, k);
  context_.simd().add_columns(pending_.data(), size(), pending_count_, size(), factors.data(), 1,
                              out.data());
}

// The column is then up to date, so no pending update may touch it again.
void Sweep::write_column(Index slot, const ConstVectorRef& values, double factor) {
  lower_.row(slot).head(slot) = factor * values.head(slot);
  lower_.col(slot).tail(size() - slot) = factor * values.tail(size() - slot);
  pending_.row(slot).setZero();
}

void Sweep::learn_noise() {
  if (!noise_.learned) return;
  const bool bounded = !(misfit_ * noise_.max_precision > row_count_);
  noise_.precision = bounded ? noise_.max_precision : row_count_ / misfit_;
}

}  // namespace bayeskern
