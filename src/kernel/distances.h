#pragma once

#include "kernel/kernel.h"

namespace bayeskern {

// The squared distance between the 0/1 columns of two categories.
constexpr double kBetweenLevels = 2;

// out(i, j) = the squared distance between row i of `left` and row j of `right`. It is summed from
// differences, so it stays accurate for close points far from the origin.
void squared_distances(const Context& context, const ConstMatrixRef& left,
                       const ConstMatrixRef& right, MatrixRef out);

// The squared distances between two sets of inputs, in their own units.
class Distances {
 public:
  // The last `coded` columns hold the codes of categories. Two that differ are as far apart as
  // their 0/1 columns would be.
  Distances(const NumericInputs& inputs, Index coded);

  const NumericInputs& inputs() const { return inputs_; }
  Index codes() const { return coded_; }
  bool has_codes() const { return coded_ > 0; }

  void block(const Context& context, IndexSpan rows, IndexSpan columns, MatrixRef out) const;

 private:
  NumericInputs inputs_;
  Index coded_;
};

}  // namespace bayeskern
