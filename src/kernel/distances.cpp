#include "kernel/distances.h"

#include "linalg/products.h"

namespace bayeskern {
namespace {

bool are_consecutive(IndexSpan indices) {
  const auto gap = [](Index before, Index after) { return after != before + 1; };
  return indices.size() > 0 &&
         std::adjacent_find(indices.begin(), indices.end(), gap) == indices.end();
}

void compare(const Context& context, const ConstMatrixRef& left, const Matrix& right, Index coded,
             MatrixRef& out) {
  const Index numbers = left.cols() - coded;
  squared_distances(context, left.leftCols(numbers), right.leftCols(numbers), out);
  for (Index k = numbers; k < left.cols(); ++k) {
    for (Index j = 0; j < out.cols(); ++j) {
      out.col(j).array() += kBetweenLevels * (left.col(k).array() - right(j, k)).abs().min(1);
    }
  }
}

}  // namespace

void squared_distances(const Context& context, const ConstMatrixRef& left,
                       const ConstMatrixRef& right, MatrixRef out) {
  context.simd().squared_distances(plain(left).operand, transposed(right).operand, left.cols(),
                                   as_result(out));
}

Distances::Distances(const NumericInputs& inputs, Index coded) : inputs_(inputs), coded_(coded) {
  require(coded <= inputs.left.cols(), "There are more codes than columns.");
}

void Distances::block(const Context& context, IndexSpan rows, IndexSpan columns,
                      MatrixRef out) const {
  const Matrix right = select_rows(inputs_.right, columns);
  if (are_consecutive(rows)) {
    compare(context, inputs_.left.middleRows(rows[0], rows.size()), right, coded_, out);
  } else {
    compare(context, select_rows(inputs_.left, rows), right, coded_, out);
  }
}

}  // namespace bayeskern
