#pragma once

#include <vector>

#include "core/context.h"
#include "core/types.h"
#include "kernel/kernel.h"

namespace bayeskern {

// Consecutive rows of a design, few enough that some hundreds of columns stay in the cache.
struct RowBlock {
  Index number;
  Index first;
  Index count;
};

// The design matrix Phi of a linear model, evaluated on demand. Its `sources` are kernel matrices
// and bases, whose columns lie side by side.
class Design {
 public:
  // Blocks of this size fit in the second-level cache.
  static constexpr Index kBlockRows = 256;
  static constexpr Index kBlockColumns = 48;

  explicit Design(std::vector<KernelPointer> sources);

  Index rows() const { return length(rows_); }
  Index columns() const { return offsets_.back(); }

  // The rows are cut into blocks of nearly equal size.
  Index blocks() const { return (rows() + block_rows_ - 1) / block_rows_; }
  RowBlock block(Index number) const {
    return {number, number * block_rows_, std::min(block_rows_, rows() - number * block_rows_)};
  }

  // Calls visit(block, buffer, sum) for every block, and adds up the sums in a fixed order. The
  // buffer is scratch space with the block's rows and `buffer_columns` columns.
  template <typename Value, typename Visit>
  Value sum_blocks(Context& context, const Value& zero, Index buffer_columns,
                   const Visit& visit) const {
    const Index shares = count_shares(zero.size());
    return context.parallel_sum(shares, 1, zero, [&](Index share, Index /*one*/) {
      Value sum = zero;
      Matrix buffer(block_rows_, buffer_columns);
      for (Index k = share * blocks() / shares; k < (share + 1) * blocks() / shares; ++k) {
        context.check_interrupt();
        visit(block(k), MatrixRef(buffer.topRows(block(k).count)), sum);
      }
      return sum;
    });
  }

  // The same columns on some of the rows.
  Design on_rows(IndexSpan rows) const;

  // Evaluates out.rows() rows from `first_row` on, in threads if they make several blocks.
  void fill(Context& context, Index first_row, IndexSpan columns, MatrixRef out) const;

  // Phi[, columns]' * vectors.
  Matrix transposed_times(Context& context, IndexSpan columns, const ConstMatrixRef& vectors) const;

  // Kernel::gradient() for the rows from `first_row` on, with each kernel's results end to end.
  Vector gradient(Context& context, Index first_row, IndexSpan columns,
                  const ConstMatrixRef& sensitivity) const;
  Index parameter_count() const { return parameter_offsets_.back(); }

 private:
  Design(const Design& other, IndexList rows);

  Index count_shares(Index sum_size) const;

  template <typename Visit>
  void for_each_run(IndexSpan columns, const Visit& visit) const;

  std::vector<KernelPointer> sources_;
  IndexList offsets_{0};
  IndexList parameter_offsets_{0};
  IndexList rows_;
  Index block_rows_;
};

}  // namespace bayeskern
