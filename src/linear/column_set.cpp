#include "linear/column_set.h"

#include "core/errors.h"
#include "linalg/products.h"

namespace bayeskern {
namespace {

// A slab is this many rows of all the columns, which bounds the memory for those not stored.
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

// A view of some rows if all columns are stored, and otherwise their values in `buffer`.
ConstMatrixRef ColumnSet::rows(Context& context, Index first, Index count, Matrix& buffer) const {
  const Index missing = size() - stored_;
  if (missing == 0) return values_.block(first, 0, count, size());
  if (buffer.rows() < count) buffer.resize(count + kPadding, size());
  buffer.topLeftCorner(count, stored_) = values_.block(first, 0, count, stored_);
  design_->fill(context, first, IndexSpan(columns_).segment(stored_, missing),
                buffer.topRightCorner(count, missing));
  return buffer.topRows(count);
}

void ColumnSet::for_each_slab(Context& context, const SlabVisitor& visit) const {
  Matrix buffer;
  for (Index row = 0; row < design_->rows(); row += kSlabRows) {
    visit(row, rows(context, row, std::min(kSlabRows, design_->rows() - row), buffer));
  }
}

// Sums visit(first row, block, sum) over blocks of rows. Each thread takes a whole share of the
// rows, so that a block is read from memory, or evaluated, once and then stays in its cache.
template <typename Value, typename Visit>
Value ColumnSet::sum_blocks(Context& context, Index block_rows, const Value& zero,
                            const Visit& visit) const {
  if (stored_ < size()) block_rows = Design::kBlockRows;
  return context.parallel_sum(
      design_->rows(), design_->share_of_rows(zero.size()), zero, [&](Index start, Index count) {
        Value sum = zero;
        Matrix buffer;
        for (Index row = start; row < start + count; row += block_rows) {
          visit(row, rows(context, row, std::min(block_rows, start + count - row), buffer), sum);
        }
        return sum;
      });
}

void ColumnSet::times(Context& context, const ConstVectorRef& weights, VectorRef out) const {
  sum_blocks(context, kSlabRows, Vector(),
             [&](Index row, const ConstMatrixRef& block, Vector& /*none*/) {
               VectorRef part = out.segment(row, block.rows());
               part.setZero();
               add_times(context, block, weights, part);
             });
}

Vector ColumnSet::transposed_times(Context& context, const ConstVectorRef& vector) const {
  const Vector zero = Vector::Zero(size());
  return sum_blocks(context, kSlabRows, zero,
                    [&](Index row, const ConstMatrixRef& block, Vector& sum) {
                      add_transposed_times(context, block, vector.segment(row, block.rows()), sum);
                    });
}

void ColumnSet::moments(Context& context, const ConstVectorRef& weights,
                        const ConstVectorRef& vector, MatrixRef gram, VectorRef projection) const {
  const Matrix zero = Matrix::Zero(gram.rows(), size() + 1);  // The projection is the last column.
  const Matrix sums = sum_blocks(
      context, Design::kBlockRows, zero, [&](Index row, const ConstMatrixRef& block, Matrix& sum) {
        const ConstMatrixRef last = block.rightCols(gram.rows());
        add_lower_product(context, {transposed(last), plain(block), 1, weights.data() + row},
                          sum.leftCols(size()));
        add_transposed_times(context, last, vector.segment(row, block.rows()), sum.col(size()));
      });
  gram = sums.leftCols(size());
  projection = sums.col(size());
  require_finite(gram.rightCols(gram.rows()).diagonal().sum());
}

}  // namespace bayeskern
