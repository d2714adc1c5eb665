#pragma once

#include <vector>

#include "core/context.h"
#include "core/types.h"
#include "linear/design.h"

namespace bayeskern {

// Some columns Phi of a design. If they fit in a budget they are stored. Otherwise they are
// evaluated afresh, a block of rows at a time, whenever they are used: copying a stored part into
// that block would take as long as evaluating it.
class ColumnSet {
 public:
  // How many matrix elements one model may store: 512 MB.
  static constexpr Index kBudget = Index{1} << 26;

  // The design must outlive the set.
  ColumnSet(const Design& design, Index budget)
      : design_(&design), budget_(budget), values_(design.blocks()) {}

  const Design& design() const { return *design_; }
  const IndexList& columns() const { return columns_; }
  Index size() const { return length(columns_); }

  void append(Context& context, IndexSpan columns);

  // Drops all columns but those at `positions`, which must increase.
  void keep(Context& context, IndexSpan positions);

  // The values in one block of rows: a view if all are stored, and otherwise written to `buffer`,
  // which has their size.
  ConstMatrixRef values(Context& context, RowBlock rows, MatrixRef buffer) const;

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

  const Design* design_;
  Index budget_;
  IndexList columns_;
  std::vector<Matrix> values_;  // For each block of rows, so that it is read in one stream.
  Index stored_ = 0;            // The leading columns that those hold.
};

}  // namespace bayeskern
