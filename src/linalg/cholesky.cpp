#include "linalg/cholesky.h"

#include <array>
#include <cmath>
#include <utility>

#include "core/errors.h"
#include "core/memory.h"
#include "linalg/products.h"

namespace bayeskern {
namespace {

// Both algorithms look left: a block of columns first takes one product with all that precede it.
constexpr Index kBlock = 24;
constexpr Index kRowsPerTask = 48;

// A factor beyond the cache is cut into panels, and each panel updates all that follows it.
Index panel_width(Index size) {
  constexpr Index kCachedSize = 384;
  return size <= kCachedSize ? kCachedSize : kCachedSize / 2;
}

// Takes from column j of `block` the columns before it, times their factors in row j of `lower`.
void eliminate(const Context& context, const ConstMatrixRef& lower, Index j, MatrixRef block) {
  std::array<double, kBlock> factors{};
  for (Index k = 0; k < j; ++k) factors[k] = lower(j, k);
  context.simd().add_columns(block.data(), block.rows(), j, block.outerStride(), factors.data(), -1,
                             block.col(j).data());
}

// Solves X L' = rows in place.
void substitute(Context& context, const ConstMatrixRef& lower, MatrixRef rows) {
  for (Index start = 0; start < lower.cols(); start += kBlock) {
    const Index width = std::min(kBlock, lower.cols() - start);
    MatrixRef block = rows.middleCols(start, width);
    add_product(context,
                {plain(rows.leftCols(start)), transposed(lower.block(start, 0, width, start)), -1},
                block);
    for (Index j = 0; j < width; ++j) {
      eliminate(context, lower.block(start, start, width, width), j, block);
      block.col(j) *= 1 / lower(start + j, start + j);
    }
  }
}

void factor_panel(Context& context, MatrixRef lower) {
  const Index size = lower.rows();
  for (Index start = 0; start < size; start += kBlock) {
    const Index width = std::min(kBlock, size - start);
    const Index height = size - start;
    MatrixRef block = lower.block(start, start, height, width);
    add_product(context,
                {plain(lower.bottomLeftCorner(height, start)),
                 transposed(lower.block(start, 0, width, start)), -1},
                block);
    for (Index j = 0; j < width; ++j) {
      eliminate(context, block, j, block.bottomRows(height - j));
      const double pivot = block(j, j);
      if (!(pivot > 0 && std::isfinite(pivot))) {
        throw NumericalError("A matrix that must be positive definite is not.");
      }
      block.col(j).tail(height - j) *= 1 / std::sqrt(pivot);
    }
  }
}

// Solves X L' = rows in place. Rows that form an upper triangle keep that form.
void substitute_panels(Context& context, const ConstMatrixRef& lower, bool upper, MatrixRef rows) {
  const Index size = lower.rows();
  for (Index start = 0; start < size; start += panel_width(size)) {
    const Index width = std::min(panel_width(size), size - start);
    const Index rest = size - start - width;
    const Index height = upper ? start + width : rows.rows();
    MatrixRef panel = rows.block(0, start, height, width);
    context.parallel_for(height, kRowsPerTask, [&](Index row, Index count) {
      const Index kept = upper ? std::min(width, height - row) : width;
      const Index first = start + width - kept;
      substitute(context, lower.block(first, first, kept, kept),
                 panel.middleRows(row, count).rightCols(kept));
    });
    add_outer_product(context, panel, lower.block(start + width, start, rest, width), -1, false,
                      rows.topRightCorner(height, rest));
  }
}

}  // namespace

void whiten_rows(Context& context, const ConstMatrixRef& lower, MatrixRef rows) {
  require(lower.rows() == lower.cols() && rows.cols() == lower.rows(),
          "The rows to whiten do not match the factor.");
  substitute_panels(context, lower, false, rows);
}

Matrix inverse_root(Context& context, const ConstMatrixRef& lower) {
  require(lower.rows() == lower.cols(), "A factor must be square.");
  Matrix root = large_zeros(lower.rows(), lower.rows());
  root.diagonal().setOnes();
  substitute_panels(context, lower, true, root);
  return root;
}

Vector squared_row_norms(const ConstMatrixRef& matrix) {
  Vector norms = Vector::Zero(matrix.rows());
  for (Index j = 0; j < matrix.cols(); ++j) norms += matrix.col(j).cwiseAbs2();
  return norms;
}

Cholesky::Cholesky(Context& context, Matrix matrix, Index known) : lower_(std::move(matrix)) {
  for (Index start = 0; start < size();) {
    const bool fresh = start >= known;
    const Index width = std::min(panel_width(size()), (fresh ? size() : known) - start);
    const Index end = start + width;
    const Index first = std::max(end, known);  // The rows before this one are final.
    MatrixRef diagonal = lower_.block(start, start, width, width);
    MatrixRef panel = lower_.block(first, start, size() - first, width);
    if (fresh) factor_panel(context, diagonal);
    bayeskern::whiten_rows(context, diagonal, panel);
    add_outer_product(context, panel, lower_.block(end, start, first - end, width), -1, false,
                      lower_.block(first, end, panel.rows(), first - end));
    add_outer_product(context, panel, panel, -1, true,
                      lower_.bottomRightCorner(panel.rows(), panel.rows()));
    start = end;
  }
}

double Cholesky::log_determinant() const { return 2 * lower_.diagonal().array().log().sum(); }

Vector Cholesky::solve(const Vector& vector) const {
  Vector solution = vector;
  for (Index j = 0; j < size(); ++j) {
    const Index below = size() - j - 1;
    solution[j] /= lower_(j, j);
    solution.tail(below) -= solution[j] * lower_.col(j).tail(below);
  }
  for (Index j = size() - 1; j >= 0; --j) {
    const Index below = size() - j - 1;
    solution[j] =
        (solution[j] - lower_.col(j).tail(below).dot(solution.tail(below))) / lower_(j, j);
  }
  return solution;
}

Matrix Cholesky::inverse(Context& context) const {
  // U U' is summed panel by panel, each of which only changes what lies to its left and itself.
  Matrix inverse = inverse_root(context);
  for (Index start = 0; start < size(); start += panel_width(size())) {
    const Index end = std::min(start + panel_width(size()), size());
    MatrixRef own = inverse.block(0, start, end, end - start);
    const Matrix panel = own;
    own.setZero();
    add_outer_product(context, panel, panel, 1, true, inverse.topLeftCorner(end, end));
  }
  return inverse;
}

}  // namespace bayeskern
