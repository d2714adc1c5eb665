#include "neighbours/simulation.h"

#include <cmath>
#include <utility>

#include "linalg/products.h"

namespace bayeskern::neighbours {

Simulation::Simulation(Context& context, const Prior& prior, const Sets& sets,
                       const ConstVectorRef& noise, IndexList sequence)
    : features_(prior.features),
      sets_(sets),
      sequence_(std::move(sequence)),
      set_of_row_(noise.size() + 1, -1),
      sds_(sets.cols()) {
  check_sizes(prior, sets, {noise, noise});
  const Index last = sets.rows() - 1;
  for (const Index set : sequence_) set_of_row_[sets(last, set)] = set;
  weights_.resize(last, sets.cols());
  context.parallel_for(sets.cols(), kSetsPerTask, [&](Index start, Index count) {
    Conditionals batch(context, prior, sets, 1, false);
    for_each_batch(context, start, count, [&](Index first, Index lanes) {
      batch.load(first, lanes);
      batch.remove_features();
      batch.factor(noise, false);
      for (Index lane = 0; lane < lanes; ++lane) {
        sds_[first + lane] = std::sqrt(batch.variance(lane));
        for (Index i = 0; i < last; ++i) weights_(i, first + lane) = -batch.weights()[i][lane];
      }
    });
  });
}

Matrix Simulation::remaining_features(Index first, Index count) const {
  const ConstMatrixMap all = features_.matrix();
  Matrix remaining(all.rows(), count);
  for (Index k = 0; k < count; ++k) {
    const auto set = sets_.col(first + k);
    remaining.col(k) = all.col(set[weights_.rows()] - 1);
    for (Index i = 0; i < weights_.rows(); ++i) {
      if (set[i] > 0) remaining.col(k) -= weights_(i, first + k) * all.col(set[i] - 1);
    }
  }
  return remaining;
}

template <typename Visit>
void Simulation::for_each_earlier(Index set, const Visit& visit) const {
  for (Index i = 0; i < weights_.rows(); ++i) {
    const Index other = set_of_row_[sets_(i, set)];
    if (other >= 0) visit(other, weights_(i, set));
  }
}

Matrix Simulation::draw(Context& context, const ConstMatrixRef& normals,
                        const ConstMatrixRef& weight_errors) const {
  require(normals.cols() == sets_.cols() && normals.rows() == weight_errors.rows() &&
              weight_errors.cols() == features_.size(),
          "The normals do not match the sets and the features.");
  Matrix errors = normals * sds_.asDiagonal();
  context.parallel_for(sets_.cols(), kSetsPerTask, [&](Index start, Index count) {
    const Matrix remaining = remaining_features(start, count);
    add_product(context, {plain(weight_errors), plain(remaining)}, errors.middleCols(start, count));
  });
  for (const Index set : sequence_) {
    context.check_interrupt();
    for_each_earlier(
        set, [&](Index other, double weight) { errors.col(set) += weight * errors.col(other); });
  }
  require_finite(errors.sum());
  return errors;
}

Vector Simulation::sum_variances(Context& context, Matrix slopes,
                                 const ConstMatrixRef& root) const {
  require(slopes.cols() == sets_.cols() && root.rows() == features_.size(),
          "The sums do not match the sets and the features.");
  for (auto set = sequence_.rbegin(); set != sequence_.rend(); ++set) {
    context.check_interrupt();
    for_each_earlier(
        *set, [&](Index other, double weight) { slopes.col(other) += weight * slopes.col(*set); });
  }
  const Matrix none = Matrix::Zero(slopes.rows(), features_.size());
  const Matrix by_weights =
      context.parallel_sum(sets_.cols(), kSetsPerTask, none, [&](Index start, Index count) {
        const Matrix remaining = remaining_features(start, count);
        return multiply(context, plain(slopes.middleCols(start, count)), transposed(remaining));
      });
  Vector variances = (slopes * sds_.asDiagonal()).rowwise().squaredNorm() +
                     multiply(context, plain(by_weights), plain(root)).rowwise().squaredNorm();
  require_finite(variances.sum());
  return variances;
}

}  // namespace bayeskern::neighbours
