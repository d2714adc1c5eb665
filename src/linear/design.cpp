#include "linear/design.h"

#include <utility>

#include "core/errors.h"
#include "linalg/products.h"

namespace bayeskern {

namespace {

// The number of blocks is even, so that two threads have equal work. Their height is an odd number
// of cache lines, since columns that lie a power of two apart compete for the same cache sets.
Index block_height(Index rows) {
  constexpr Index kLine = 8;
  constexpr Index kMost = Design::kBlockRows - kLine;
  const Index blocks = rows <= kMost ? 1 : 2 * ((rows - 1) / (2 * kMost) + 1);
  const Index lines = (rows + blocks * kLine - 1) / (blocks * kLine);
  return kLine * (lines % 2 == 1 ? lines : lines + 1);
}

Index count_rows(const std::vector<KernelPointer>& sources) {
  require(!sources.empty(), "A design needs a source of columns.");
  return sources.front()->rows();
}

}  // namespace

Design::Design(std::vector<KernelPointer> sources)
    : sources_(std::move(sources)),
      rows_(index_range(count_rows(sources_))),
      block_rows_(block_height(rows())) {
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
      rows_(std::move(rows)),
      block_rows_(block_height(this->rows())) {}

Design Design::on_rows(IndexSpan rows) const { return {*this, select(rows_, rows)}; }

// Calls visit(source, its own column numbers, position) for each run of columns from one kernel.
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

// A share of the blocks is one thread's task, with a partial sum of its own. Their number is a
// power of two, which the usual thread counts divide.
Index Design::count_shares(Index sum_size) const {
  constexpr Index kMostShares = 64;
  constexpr Index kMostValues = Index{1} << 22;  // In all the partial sums: 32 MB.
  // A share needs enough blocks to repay its partial sum, and more if that sum exceeds the cache.
  constexpr Index kCachedValues = 4096;
  constexpr Index kLeastBlocksUncached = 4;
  const Index least_blocks = sum_size > kCachedValues ? kLeastBlocksUncached : 1;
  Index shares = blocks() >= 2 ? 2 : 1;
  while (shares < kMostShares && 2 * shares * least_blocks <= blocks() &&
         2 * shares * sum_size <= kMostValues)
    shares *= 2;
  return shares;
}

Matrix Design::transposed_times(Context& context, IndexSpan columns,
                                const ConstMatrixRef& vectors) const {
  const Matrix zero = Matrix::Zero(columns.size(), vectors.cols());
  return sum_blocks(
      context, zero, kBlockColumns, [&](RowBlock rows, MatrixRef buffer, Matrix& sum) {
        for (Index start = 0; start < columns.size(); start += kBlockColumns) {
          MatrixRef values = buffer.leftCols(std::min(kBlockColumns, columns.size() - start));
          fill(context, rows.first, columns.segment(start, values.cols()), values);
          add_cross_product(context, values, vectors.middleRows(rows.first, rows.count),
                            sum.middleRows(start, values.cols()));
        }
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
