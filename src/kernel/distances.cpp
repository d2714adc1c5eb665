#include "kernel/distances.h"

#include <utility>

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

Distances::Distances(const NumericInputs& inputs, Index coded, std::optional<DistanceTable> table)
    : inputs_(inputs), coded_(coded), table_(std::move(table)) {
  require(coded <= inputs.left.cols(), "There are more codes than columns.");
  require(!table_ || (table_->values.cols() == inputs.right.rows() &&
                      length(table_->places) == inputs.left.rows()),
          "A table of distances does not match its inputs.");
}

void Distances::block(const Context& context, IndexSpan rows, IndexSpan columns,
                      MatrixRef out) const {
  if (table_) {
    const IndexList places = select(table_->places, rows);
    for (Index j = 0; j < columns.size(); ++j) {
      for (Index i = 0; i < rows.size(); ++i) out(i, j) = table_->values(places[i], columns[j]);
    }
    return;
  }
  const Matrix right = select_rows(inputs_.right, columns);
  if (are_consecutive(rows)) {
    compare(context, inputs_.left.middleRows(rows[0], rows.size()), right, coded_, out);
  } else {
    compare(context, select_rows(inputs_.left, rows), right, coded_, out);
  }
}

// Each strip is computed from the diagonal down, and then mirrored.
void Distances::tabulate(Context& context, MatrixRef out) const {
  constexpr Index kStrip = 64;
  const Index size = out.rows();
  require(inputs_.left.rows() == size && inputs_.right.rows() == size, "A table must be square.");
  context.parallel_for(size, kStrip, [&](Index start, Index width) {
    const Index below = size - start - width;
    block(context, index_range(width + below, start), index_range(width, start),
          out.block(start, start, width + below, width));
    out.block(start, start + width, width, below) =
        out.block(start + width, start, below, width).transpose();
  });
}

}  // namespace bayeskern
