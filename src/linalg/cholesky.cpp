#include "linalg/cholesky.h"

#include <array>
#include <cmath>
#include <utility>

#include "core/errors.h"
#include "linalg/products.h"

namespace bayeskern {
namespace {

// Both algorithms look left: a block of columns first takes one product with all that precede it.
constexpr Index kBlock = 24;
constexpr Index kRowsPerTask = 48;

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

}  // namespace

Cholesky::Cholesky(Context& context, Matrix matrix) : lower_(std::move(matrix)) {
  for (Index start = 0; start < size(); start += kBlock) {
    const Index width = std::min(kBlock, size() - start);
    const Index height = size() - start;
    MatrixRef block = lower_.block(start, start, height, width);
    add_product(context,
                {plain(lower_.bottomLeftCorner(height, start)),
                 transposed(lower_.block(start, 0, width, start)), -1},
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

void Cholesky::whiten_rows(Context& context, MatrixRef rows) const {
  require(rows.cols() == size(), "The rows to whiten do not match the factor.");
  context.parallel_for(rows.rows(), kRowsPerTask, [&](Index start, Index count) {
    substitute(context, lower_, rows.middleRows(start, count));
  });
}

Matrix Cholesky::inverse_root(Context& context) const {
  Matrix root = Matrix::Identity(size(), size());
  context.parallel_for(size(), kRowsPerTask, [&](Index start, Index count) {
    const Index width = size() - start;  // To the left these rows stay zero.
    substitute(context, lower_.bottomRightCorner(width, width),
               root.block(start, start, count, width));
  });
  return root;
}

}  // namespace bayeskern
