#include "linear/design.h"

#include <utility>

#include "core/errors.h"
#include "linalg/products.h"

namespace bayeskern {

Design::Design(std::vector<KernelPointer> sources) : sources_(std::move(sources)) {
  require(!sources_.empty(), "A design needs a source of columns.");
  rows_ = index_range(sources_.front()->rows());
  for (const KernelPointer& source : sources_) {
    require(source->rows() == rows(), "The sources of a design differ in their rows.");
    offsets_.push_back(offsets_.back() + source->columns());
    parameter_offsets_.push_back(parameter_offsets_.back() + source->parameter_count());
  }
}

Design::Design(const Design& other, IndexList rows)
    : sources_(other.sources_),
      offsets_(other.offsets_),
      parameter_offsets_(other.parameter_offsets_),
      rows_(std::move(rows)) {}

Design Design::on_rows(IndexSpan rows) const { return {*this, select(rows_, rows)}; }

// Calls visit(source, its own column numbers, position) for each run of columns from one source.
template <typename Visit>
void Design::for_each_run(IndexSpan columns, const Visit& visit) const {
  IndexList run;
  for (Index start = 0; start < columns.size(); start += length(run)) {
    require(columns[start] >= 0 && columns[start] < this->columns(), "A column is out of range.");
    const Index source =
        std::upper_bound(offsets_.begin(), offsets_.end(), columns[start]) - offsets_.begin() - 1;
    run.clear();
    for (Index j = start; j < std::min(columns.size(), start + kBlockColumns); ++j) {
      if (columns[j] < offsets_[source] || columns[j] >= offsets_[source + 1]) break;
      run.push_back(columns[j] - offsets_[source]);
    }
    visit(source, run, start);
  }
}

void Design::fill(Context& context, Index first_row, IndexSpan columns, MatrixRef out) const {
  context.parallel_for(out.rows(), kBlockRows, [&](Index start, Index size) {
    const IndexSpan rows = IndexSpan(rows_).segment(first_row + start, size);
    for_each_run(columns, [&](Index source, IndexSpan run, Index position) {
      sources_[source]->block(context, rows, run, out.block(start, position, size, run.size()));
    });
  });
}

// The number of shares is a power of two, which the usual thread counts divide.
Index Design::share_of_rows(Index sum_size) const {
  constexpr Index kMostShares = 64;
  constexpr Index kMostValues = Index{1} << 22;  // In all the partial sums: 32 MB.
  // A share needs enough rows to repay its partial sum, and more if that sum exceeds the cache.
  constexpr Index kLeastRows = 250;
  constexpr Index kCachedValues = 4096;
  constexpr Index kLeastRowsUncached = 1000;
  constexpr Index kVectorWidth = 8;  // The most doubles that one instruction takes.
  const Index least_rows = sum_size > kCachedValues ? kLeastRowsUncached : kLeastRows;
  Index shares = rows() >= 2 * kLeastRows ? 2 : 1;
  while (shares < kMostShares && 2 * shares * least_rows <= rows() &&
         2 * shares * sum_size <= kMostValues)
    shares *= 2;
  return (rows() / shares / kVectorWidth + 1) * kVectorWidth;
}

Matrix Design::transposed_times(Context& context, IndexSpan columns,
                                const ConstMatrixRef& vectors) const {
  const Matrix zero = Matrix::Zero(columns.size(), vectors.cols());
  return context.parallel_sum(
      rows(), share_of_rows(zero.size()), zero, [&](Index first, Index count) {
        Matrix sum = zero;
        Matrix buffer(kBlockRows, kBlockColumns);
        for (Index row = first; row < first + count; row += kBlockRows) {
          for (Index start = 0; start < columns.size(); start += kBlockColumns) {
            MatrixRef block = buffer.topLeftCorner(std::min(kBlockRows, first + count - row),
                                                   std::min(kBlockColumns, columns.size() - start));
            fill(context, row, columns.segment(start, block.cols()), block);
            for (Index k = 0; k < vectors.cols(); ++k) {
              add_transposed_times(context, block, vectors.col(k).segment(row, block.rows()),
                                   sum.col(k).segment(start, block.cols()));
            }
          }
        }
        return sum;
      });
}

Vector Design::gradient(Context& context, Index first_row, IndexSpan columns,
                        const ConstMatrixRef& sensitivity) const {
  const Vector zero = Vector::Zero(parameter_count());
  return context.parallel_sum(sensitivity.rows(), kBlockRows, zero, [&](Index start, Index size) {
    const IndexSpan rows = IndexSpan(rows_).segment(first_row + start, size);
    Vector sum = zero;
    for_each_run(columns, [&](Index source, IndexSpan run, Index position) {
      const Kernel& kernel = *sources_[source];
      sum.segment(parameter_offsets_[source], kernel.parameter_count()) +=
          kernel.gradient(context, rows, run, sensitivity.block(start, position, size, run.size()));
    });
    return sum;
  });
}

}  // namespace bayeskern
