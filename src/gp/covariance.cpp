#include "gp/covariance.h"

#include <limits>
#include <utility>

#include "core/memory.h"
#include "linalg/cholesky.h"

namespace bayeskern::gp {
namespace {

constexpr Index kStripColumns = Design::kBlockColumns;

}  // namespace

void Covariance::fill(Context& context, Index first_row, Index first_column, MatrixRef out) const {
  design_.fill(context, first_row, index_range(out.cols(), first_column), out);
  out.array() += offset_;
  require_finite(out.squaredNorm());
}

Matrix Covariance::block(Context& context, Index first, Index count) const {
  Matrix values(count, columns());
  context.parallel_for(columns(), kStripColumns, [&](Index start, Index width) {
    fill(context, first, start, values.middleCols(start, width));
  });
  return values;
}

Vector Covariance::column(Context& context, Index column) const {
  Vector values(rows());
  fill(context, 0, column, values);
  return values;
}

Vector Covariance::block_gradient(Context& context, Index first,
                                  const ConstMatrixRef& sensitivity) const {
  return design_.gradient(context, first, index_range(columns()), sensitivity);
}

Matrix Covariance::lower(Context& context, Index first) const {
  require(rows() == columns() && first <= rows(), "A covariance matrix must be square.");
  Matrix values = large_zeros(rows(), rows());
  context.parallel_for(rows(), kStripColumns, [&](Index start, Index width) {
    const Index top = std::max(start, first);
    fill(context, top, start, values.block(top, start, rows() - top, width));
  });
  return values;
}

// An element below the diagonal counts for its mirror image too.
Vector Covariance::lower_gradient(Context& context, Matrix sensitivity) const {
  const Vector zero = Vector::Zero(parameter_count());
  return 2 * context.parallel_sum(rows(), kStripColumns, zero, [&](Index start, Index width) {
    MatrixRef strip = sensitivity.block(start, start, rows() - start, width);
    strip.topRows(width).triangularView<Eigen::StrictlyUpper>().setZero();
    strip.diagonal() /= 2;
    return design_.gradient(context, start, index_range(width, start), strip);
  });
}

Vector Covariance::diagonal(Context& context) const {
  Vector values = kernel_->diagonal(context).array() + offset_;
  require_finite(values.squaredNorm());
  return values;
}

Vector Covariance::diagonal_gradient(Context& context, const Vector& sensitivity) const {
  const Vector zero = Vector::Zero(parameter_count());
  return context.parallel_sum(rows(), Design::kBlockRows, zero, [&](Index start, Index size) {
    Vector sum = zero;
    for (Index i = start; i < start + size; ++i) {
      sum += kernel_->gradient(context, {&i, 1}, {&i, 1}, ConstMatrixMap(&sensitivity[i], 1, 1));
    }
    return sum;
  });
}

void symmetrize(MatrixRef matrix) {
  for (Index start = 0; start < matrix.cols(); start += kStripColumns) {
    const Index end = std::min(start + kStripColumns, matrix.cols());
    for (Index j = start; j < matrix.cols(); ++j) {
      for (Index i = start; i < std::min(end, j); ++i) matrix(i, j) = matrix(j, i);
    }
  }
}

bool is_covariance(Context& context, const ConstMatrixRef& matrix) {
  require(matrix.rows() == matrix.cols() && matrix.size() > 0, "Expected a square matrix.");
  require_finite(matrix.squaredNorm());
  const double rounding = kMostJitter * matrix.cwiseAbs().maxCoeff();
  if ((matrix - matrix.transpose()).cwiseAbs().maxCoeff() > rounding) return false;
  Matrix raised = matrix;
  raised.diagonal().array() += std::max(rounding, std::numeric_limits<double>::min());
  try {
    return Cholesky(context, std::move(raised)).size() > 0;
  } catch (const NumericalError&) {
    return false;
  }
}

}  // namespace bayeskern::gp
