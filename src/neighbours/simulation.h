#pragma once

#include "neighbours/conditionals.h"

namespace bayeskern::neighbours {

// The joint error of one function's mean at new rows, as in sequential simulation. The error at a
// row is that of its neighbours among the earlier new rows, times its kriging weights, plus an
// independent normal of variance d, plus g' times the error of the features' weights. kriging.h
// says what d and g are.
class Simulation {
 public:
  // The rows of the sets are the new ones. Each has its neighbours among the old rows, and the new
  // ones that come earlier in `sequence`. The prior and the sets must outlive this.
  Simulation(Context& context, const Prior& prior, const Sets& sets, const ConstVectorRef& noise,
             IndexList sequence);

  // A draw is a row of the result, from a row of each argument: a standard normal for each set, and
  // the errors of the weights.
  Matrix draw(Context& context, const ConstMatrixRef& normals,
              const ConstMatrixRef& weight_errors) const;

  // The variances of weighted sums of the errors. A row of `slopes` has one sum's weight for each
  // set, and `root` is a root of the covariance of the features' weights. This is the transpose of
  // draw(), so it runs through the sequence backwards.
  Vector sum_variances(Context& context, Matrix slopes, const ConstMatrixRef& root) const;

 private:
  // The vectors g of some consecutive sets, in columns.
  Matrix remaining_features(Index first, Index count) const;

  // Calls visit(other, weight) for each of a set's neighbours that is a new row.
  template <typename Visit>
  void for_each_earlier(Index set, const Visit& visit) const;

  const Features& features_;
  const Sets& sets_;
  IndexList sequence_;
  IndexList set_of_row_;  // -1 for an old row, and for the 0 that marks an empty place.
  Matrix weights_;
  Vector sds_;
};

}  // namespace bayeskern::neighbours
