#pragma once

#include <vector>

#include "core/context.h"
#include "core/types.h"
#include "kernel/kernel.h"

namespace bayeskern {

// The design matrix Phi of a linear model: the columns of several sources side by side, evaluated
// on demand.
class Design {
 public:
  // Blocks of this size fit in the second-level cache.
  static constexpr Index kBlockRows = 256;
  static constexpr Index kBlockColumns = 48;

  explicit Design(std::vector<KernelPointer> sources);

  Index rows() const { return length(rows_); }
  Index columns() const { return offsets_.back(); }

  // How many rows make one thread's task, when each task holds a partial sum of `sum_size` values.
  Index share_of_rows(Index sum_size) const;

  // The same columns on some of the rows.
  Design on_rows(IndexSpan rows) const;

  // Evaluates out.rows() rows from `first_row` on, in threads if they make several blocks.
  void fill(Context& context, Index first_row, IndexSpan columns, MatrixRef out) const;

  // Phi[, columns]' * vectors.
  Matrix transposed_times(Context& context, IndexSpan columns, const ConstMatrixRef& vectors) const;

  // Kernel::gradient() for the rows from `first_row` on, with the sources' results end to end.
  Vector gradient(Context& context, Index first_row, IndexSpan columns,
                  const ConstMatrixRef& sensitivity) const;
  Index parameter_count() const { return parameter_offsets_.back(); }

 private:
  Design(const Design& other, IndexList rows);

  template <typename Visit>
  void for_each_run(IndexSpan columns, const Visit& visit) const;

  std::vector<KernelPointer> sources_;
  IndexList offsets_{0};
  IndexList parameter_offsets_{0};
  IndexList rows_;
};

}  // namespace bayeskern
