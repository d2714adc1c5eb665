#include "beta/neighbourhood.h"

#include <utility>

#include "core/errors.h"
#include "simd/primitives.h"

namespace bayeskern {

Neighbourhood::Neighbourhood(const ConstMatrixMap& distances, const IndexList& labels,
                             IndexList own_rows, Vector own_shares)
    : distances_(distances), own_rows_(std::move(own_rows)), own_shares_(std::move(own_shares)) {
  require(length(labels) == rows() && own_shares_.size() == length(own_rows_) &&
              (own_rows_.empty() || length(own_rows_) == queries()),
          "The distances and the rows differ in size.");
  require(!labels.empty() && std::is_sorted(labels.begin(), labels.end()),
          "The rows are not sorted by class.");
  for (Index k = 0; k <= labels.back(); ++k) {
    starts_.push_back(std::upper_bound(labels.begin(), labels.end(), k) - labels.begin());
  }
}

Matrix Neighbourhood::kernel(const Context& context, double gamma, Index first, Index count) const {
  Matrix values = distances_.middleCols(first, count);
  context.simd().exp(values.data(), values.size(), -gamma, 1);
  if (own_rows_.empty()) return values;
  for (Index i = 0; i < count; ++i) values(own_rows_[first + i], i) *= own_shares_[first + i];
  return values;
}

Matrix Neighbourhood::class_sums(const Context& context, const Matrix& values,
                                 const ConstVectorRef& weights) const {
  Matrix sums = Matrix::Zero(values.cols(), classes());
  for (Index k = 0; k < classes(); ++k) {
    context.simd().add_dots(values.data() + class_start(k), class_size(k), values.cols(), rows(),
                            weights.data() + class_start(k), sums.col(k).data());
  }
  return sums;
}

Matrix sums_by_draw(Context& context, const Neighbourhood& neighbourhood,
                    const ConstVectorRef& gammas, const ConstMatrixRef& weights) {
  require(weights.rows() == neighbourhood.rows() && weights.cols() == gammas.size(),
          "The draws and the rows differ in size.");
  constexpr Index kDrawsPerPoll = 256;  // One draw is too brief to look for an interrupt.
  const Index queries = neighbourhood.queries();
  Matrix sums(queries * gammas.size(), neighbourhood.classes());
  context.parallel_for(queries, Neighbourhood::kBlockQueries, [&](Index first, Index count) {
    Matrix values;
    for (Index draw = 0; draw < gammas.size(); ++draw) {
      if (draw % kDrawsPerPoll == 0) context.check_interrupt();
      if (draw == 0 || gammas[draw] != gammas[draw - 1]) {
        values = neighbourhood.kernel(context, gammas[draw], first, count);
      }
      const Matrix block = neighbourhood.class_sums(context, values, weights.col(draw));
      for (Index i = 0; i < count; ++i) sums.row((first + i) * gammas.size() + draw) = block.row(i);
    }
  });
  return sums;
}

}  // namespace bayeskern
