#include "linalg/products.h"

#include "core/errors.h"

namespace bayeskern {
namespace {

// Less work than this, in multiplications, is not worth handing to another thread.
constexpr Index kTaskWork = Index{1} << 15;

// The least task in a product with a vector: rows that stream well from memory, or as many columns
// as share one pass over the vector.
constexpr Index kLeastRows = 1024;
constexpr Index kLeastColumns = 8;

// A product of matrices reuses what it loads, so it multiplies about this many times faster.
constexpr Index kMatrixSpeedup = 4;

// The smallest multiple of `unit` items that makes a task.
Index task_size(Index work_per_item, Index unit) {
  return unit * (1 + kTaskWork / (1 + work_per_item * unit));
}

void add_panels(Context& context, const Product& product, bool lower, MatrixRef& out) {
  const Factor& left = product.left;
  require(left.columns == product.right.rows && left.rows == out.rows() &&
              product.right.columns == out.cols(),
          "The sizes in a matrix product do not agree.");
  if (out.size() == 0 || left.columns == 0) return;
  const Index height =
      task_size(left.columns * out.cols() / kMatrixSpeedup, context.simd().panel_rows);
  const Index last = (out.rows() - 1) / height * height;
  context.parallel_for(out.rows(), height, [&](Index task, Index /*size*/) {
    const Index start = last - task;  // In a triangle the longest rows go first.
    const Index end = std::min(start + height, out.rows());
    const Index step = lower ? context.simd().panel_rows : height;
    for (Index row = start; row < end; row += step) {
      const Index rows = std::min(step, end - row);
      simd::Operand panel = left.operand;
      panel.data += row * panel.row_step;
      const Index columns = lower ? out.cols() - out.rows() + row + rows : out.cols();
      context.simd().add_product(panel, product.weights, product.right.operand, left.columns,
                                 product.scale,
                                 {out.data() + row, rows, columns, out.outerStride()});
    }
  });
}

}  // namespace

void add_product(Context& context, const Product& product, MatrixRef out) {
  add_panels(context, product, false, out);
}

void add_lower_product(Context& context, const Product& product, MatrixRef out) {
  add_panels(context, product, true, out);
}

// Each task copies a strip of `right`, which then stays in the second-level cache.
void add_outer_product(Context& context, const ConstMatrixRef& left, const ConstMatrixRef& right,
                       double scale, bool lower, MatrixRef out) {
  constexpr Index kStrip = 144;
  context.parallel_for(right.rows(), kStrip, [&](Index start, Index width) {
    const Matrix strip = right.middleRows(start, width).transpose();
    const Index below = lower ? out.rows() - start - width : out.rows();
    if (lower) {
      add_lower_product(context, {plain(left.middleRows(start, width)), plain(strip), scale},
                        out.block(start, start, width, width));
    }
    add_product(context, {plain(left.bottomRows(below)), plain(strip), scale},
                out.bottomRows(below).middleCols(start, width));
  });
}

Matrix multiply(Context& context, const Factor& left, const Factor& right) {
  Matrix result = Matrix::Zero(left.rows, right.columns);
  add_product(context, {left, right}, result);
  return result;
}

void add_times(Context& context, const ConstMatrixRef& matrix, const ConstVectorRef& vector,
               VectorRef out, double scale) {
  require(matrix.cols() == vector.size() && matrix.rows() == out.size(),
          "The sizes in a product with a vector do not agree.");
  if (matrix.size() == 0) return;
  context.parallel_for(
      out.size(), task_size(matrix.cols(), kLeastRows), [&](Index start, Index size) {
        context.simd().add_columns(matrix.data() + start, size, matrix.cols(), matrix.outerStride(),
                                   vector.data(), scale, out.data() + start);
      });
}

void add_transposed_times(Context& context, const ConstMatrixRef& matrix,
                          const ConstVectorRef& vector, VectorRef out) {
  require(matrix.rows() == vector.size() && matrix.cols() == out.size(),
          "The sizes in a product with a vector do not agree.");
  if (matrix.size() == 0) return;
  context.parallel_for(
      out.size(), task_size(matrix.rows(), kLeastColumns), [&](Index start, Index size) {
        context.simd().add_dots(matrix.col(start).data(), matrix.rows(), size, matrix.outerStride(),
                                vector.data(), out.data() + start);
      });
}

void add_cross_product(Context& context, const ConstMatrixRef& left, const ConstMatrixRef& right,
                       MatrixRef out) {
  constexpr Index kMostVectors = 8;  // More repay the copy that a product makes of `left`.
  if (right.cols() > kMostVectors) {
    add_product(context, {transposed(left), plain(right)}, out);
    return;
  }
  for (Index k = 0; k < right.cols(); ++k) {
    add_transposed_times(context, left, right.col(k), out.col(k));
  }
}

}  // namespace bayeskern
