#include "linear/weight_block.h"

#include <utility>

namespace bayeskern {

void WeightBlock::append(Context& context, IndexSpan added, const ConstVectorRef& curvature,
                         const ConstVectorRef& weighted_target) {
  if (added.size() == 0) return;
  columns.append(context, added);
  gram.conservativeResize(size(), size());
  projection.conservativeResize(size());
  columns.moments(context, curvature, weighted_target, gram.bottomRows(added.size()),
                  projection.tail(added.size()));
}

void WeightBlock::keep(Context& context, IndexSpan positions, Vector new_ridge, Vector new_mean) {
  ridge = std::move(new_ridge);
  mean = std::move(new_mean);
  if (positions.size() == size()) return;
  columns.keep(context, positions);
  gram = select_lower(gram, positions);
  projection = select(projection, positions);
}

void WeightBlock::factorize(Context& context) {
  ridge = ridge.cwiseMax(kLeastRidge * gram.diagonal());
  Matrix precision = gram.triangularView<Eigen::Lower>();
  precision.diagonal() += ridge;
  factor = Cholesky(context, std::move(precision));
}

double WeightBlock::log_occam_factor(double noise_precision) const {
  return (ridge.array().log().sum() - factor.log_determinant() -
          noise_precision * ridge.dot(mean.cwiseAbs2())) /
         2;
}

}  // namespace bayeskern
