#include "linear/column_set.h"

#include "core/errors.h"
#include "linalg/products.h"

namespace bayeskern {

void ColumnSet::append(Context& context, IndexSpan columns) {
  columns_.insert(columns_.end(), columns.begin(), columns.end());
  store(context);
}

void ColumnSet::keep(Context& context, IndexSpan positions) {
  stored_ = std::lower_bound(positions.begin(), positions.end(), stored_) - positions.begin();
  context.parallel_for(design_->blocks(), 1, [&](Index number, Index /*one*/) {
    for (Index j = 0; j < stored_; ++j) {
      if (positions[j] != j) values_[number].col(j) = values_[number].col(positions[j]);
    }
  });
  columns_ = select(columns_, positions);
  store(context);
}

void ColumnSet::store(Context& context) {
  const Index most = budget_ / std::max<Index>(design_->rows(), 1);
  if (size() == stored_ || size() > most) return;
  context.parallel_for(design_->blocks(), 1, [&](Index number, Index /*one*/) {
    const RowBlock rows = design_->block(number);
    Matrix& values = values_[number];
    if (size() > values.cols()) values.conservativeResize(rows.count, std::min(2 * size(), most));
    design_->fill(context, rows.first, IndexSpan(columns_).segment(stored_, size() - stored_),
                  values.middleCols(stored_, size() - stored_));
  });
  stored_ = size();
}

ConstMatrixRef ColumnSet::values(Context& context, RowBlock rows, MatrixRef buffer) const {
  if (stored_ > 0 && stored_ == size()) return values_[rows.number].leftCols(stored_);
  design_->fill(context, rows.first, columns_, buffer);
  return buffer;
}

void ColumnSet::times(Context& context, const ConstVectorRef& weights, VectorRef out) const {
  design_->sum_blocks(context, Vector(), size(),
                      [&](RowBlock rows, const MatrixRef& buffer, Vector&) {
                        VectorRef part = out.segment(rows.first, rows.count);
                        part.setZero();
                        add_times(context, values(context, rows, buffer), weights, part);
                      });
}

Vector ColumnSet::transposed_times(Context& context, const ConstVectorRef& vector) const {
  const Vector zero = Vector::Zero(size());
  return design_->sum_blocks(context, zero, size(),
                             [&](RowBlock rows, const MatrixRef& buffer, Vector& sum) {
                               add_transposed_times(context, values(context, rows, buffer),
                                                    vector.segment(rows.first, rows.count), sum);
                             });
}

void ColumnSet::moments(Context& context, const ConstVectorRef& weights,
                        const ConstVectorRef& vector, MatrixRef gram, VectorRef projection) const {
  const Matrix zero = Matrix::Zero(gram.rows(), size() + 1);  // The projection is the last column.
  const Matrix sums = design_->sum_blocks(
      context, zero, size(), [&](RowBlock rows, const MatrixRef& buffer, Matrix& sum) {
        const ConstMatrixRef block = values(context, rows, buffer);
        const ConstMatrixRef last = block.rightCols(gram.rows());
        add_lower_product(context, {transposed(last), plain(block), 1, weights.data() + rows.first},
                          sum.leftCols(size()));
        add_transposed_times(context, last, vector.segment(rows.first, rows.count),
                             sum.col(size()));
      });
  gram = sums.leftCols(size());
  projection = sums.col(size());
  require_finite(gram.rightCols(gram.rows()).diagonal().sum());
}

}  // namespace bayeskern
