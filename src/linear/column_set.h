#pragma once

#include <functional>

#include "core/context.h"
#include "core/types.h"
#include "linear/design.h"

namespace bayeskern {

// Some columns Phi of a design. Those that fit in a budget are stored; the rest are evaluated
// afresh, a block of rows at a time, whenever they are used.
class ColumnSet {
 public:
  using SlabVisitor = std::function<void(Index first_row, const ConstMatrixRef& slab)>;

  // How many matrix elements one model may store: 512 MB.
  static constexpr Index kBudget = Index{1} << 26;

  // The design must outlive the set.
  ColumnSet(const Design& design, Index budget)
      : design_(&design), budget_(budget), values_(design.rows(), 0) {}

  const Design& design() const { return *design_; }
  const IndexList& columns() const { return columns_; }
  Index size() const { return length(columns_); }

  void append(Context& context, IndexSpan columns);

  // Drops all columns but those at `positions`, which must increase.
  void keep(Context& context, IndexSpan positions);

  // Visits all rows in order.
  void for_each_slab(Context& context, const SlabVisitor& visit) const;

  // out = Phi * weights.
  void times(Context& context, const ConstVectorRef& weights, VectorRef out) const;

  // Phi' * vector.
  Vector transposed_times(Context& context, const ConstVectorRef& vector) const;

  // The last rows of the lower triangle of Phi' diag(weights) Phi, and of Phi' vector, as many as
  // `gram` has. Throws NumericalError if they overflow.
  void moments(Context& context, const ConstVectorRef& weights, const ConstVectorRef& vector,
               MatrixRef gram, VectorRef projection) const;

 private:
  void store(Context& context);
  ConstMatrixRef rows(Context& context, Index first, Index count, Matrix& buffer) const;
  template <typename Value, typename Visit>
  Value sum_blocks(Context& context, Index block_rows, const Value& zero, const Visit& visit) const;

  const Design* design_;
  Index budget_;
  IndexList columns_;
  Matrix values_;
  Index stored_ = 0;  // The leading columns that values_ holds.
};

}  // namespace bayeskern
