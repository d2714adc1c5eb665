#include "linear/column_set.h"

#include "core/errors.h"
#include "linalg/products.h"

namespace bayeskern {
namespace {

constexpr Index kSlabRows = 4096;

// Columns that lie a power of two apart would compete for the same cache sets.
constexpr Index kPadding = 8;

}  // namespace

void ColumnSet::append(Context& context, IndexSpan columns) {
  columns_.insert(columns_.end(), columns.begin(), columns.end());
  store(context);
}

void ColumnSet::keep(Context& context, IndexSpan positions) {
  stored_ = std::lower_bound(positions.begin(), positions.end(), stored_) - positions.begin();
  context.parallel_for(design_->rows(), kSlabRows / 4, [&](Index start, Index size) {
    for (Index j = 0; j < stored_; ++j) {
      if (positions[j] == j) continue;
      values_.col(j).segment(start, size) = values_.col(positions[j]).segment(start, size);
    }
  });
  columns_ = select(columns_, positions);
  store(context);
}

// Stores as many leading columns as the budget allows.
void ColumnSet::store(Context& context) {
  const Index most = budget_ / std::max<Index>(design_->rows(), 1);
  const Index wanted = std::min(size(), most);
  if (wanted > values_.cols()) {
    values_.conservativeResize(design_->rows(), std::min(2 * wanted, most));
  }
  design_->fill(context, 0, IndexSpan(columns_).segment(stored_, wanted - stored_),
                values_.middleCols(stored_, wanted - stored_));
  stored_ = wanted;
}

void ColumnSet::for_each_slab(Context& context, const SlabVisitor& visit) const {
  const Index missing = size() - stored_;
  Matrix buffer(missing == 0 ? 0 : std::min(kSlabRows, design_->rows()) + kPadding, size());
  for (Index row = 0; row < design_->rows(); row += kSlabRows) {
    const Index height = std::min(kSlabRows, design_->rows() - row);
    if (missing == 0) {
      visit(row, values_.block(row, 0, height, size()));
      continue;
    }
    context.parallel_for(height, Design::kBlockRows, [&](Index start, Index count) {
      MatrixRef block = buffer.middleRows(start, count);
      if (stored_ > 0) block.leftCols(stored_) = values_.block(row + start, 0, count, stored_);
      design_->fill(context, row + start, IndexSpan(columns_).segment(stored_, missing),
                    block.rightCols(missing));
    });
    visit(row, buffer.topRows(height));
  }
}

void ColumnSet::times(Context& context, const ConstVectorRef& weights, VectorRef out) const {
  out.setZero();
  for_each_slab(context, [&](Index row, const ConstMatrixRef& slab) {
    add_times(context, slab, weights, out.segment(row, slab.rows()));
  });
}

Vector ColumnSet::transposed_times(Context& context, const ConstVectorRef& vector) const {
  Vector result = Vector::Zero(size());
  for_each_slab(context, [&](Index row, const ConstMatrixRef& slab) {
    add_transposed_times(context, slab, vector.segment(row, slab.rows()), result);
  });
  return result;
}

void ColumnSet::moments(Context& context, const ConstVectorRef& weights,
                        const ConstVectorRef& vector, MatrixRef gram, VectorRef projection) const {
  gram.setZero();
  projection.setZero();
  for_each_slab(context, [&](Index row, const ConstMatrixRef& slab) {
    const ConstMatrixRef last = slab.rightCols(gram.rows());
    add_lower_product(context, {transposed(last), plain(slab), 1, weights.data() + row}, gram);
    add_transposed_times(context, last, vector.segment(row, slab.rows()), projection);
  });
  require_finite(gram.rightCols(gram.rows()).diagonal().sum());
}

}  // namespace bayeskern
