#pragma once

#include <limits>
#include <mutex>
#include <vector>

#include "kernel/kernel.h"

namespace bayeskern {

// A kernel whose elements cost far more to compute than to look up. A solver asks for each many
// times, so they are kept while they fit a budget.
class CostlyKernel : public ScaledKernel {
 public:
  CostlyKernel(Index rows, Index columns, double variance)
      : ScaledKernel(rows, columns, variance), known_(columns) {}

  void block(Context& context, IndexSpan rows, IndexSpan columns, MatrixRef out) const final {
    const IndexList missing = recall(rows, columns, out);
    if (missing.empty()) return;
    const IndexList wanted = select(IndexList(columns.begin(), columns.end()), missing);
    const Matrix values = variance() * compute(context, rows, wanted);
    for (Index j = 0; j < length(missing); ++j) out.col(missing[j]) = values.col(j);
    // Storage comes by the column, which single elements, like a diagonal's, would waste.
    if (rows.size() > 1) remember(rows, wanted, values);
  }

 private:
  static constexpr Index kBudget = Index{1} << 25;  // In doubles: 256 MB.

  // A block, without the variance.
  virtual Matrix compute(Context& context, IndexSpan rows, IndexSpan columns) const = 0;

  // Fills the columns of `out` that are known, and lists the others.
  IndexList recall(IndexSpan rows, IndexSpan columns, MatrixRef& out) const {
    const std::lock_guard<std::mutex> lock(mutex_);
    IndexList missing;
    for (Index j = 0; j < columns.size(); ++j) {
      const Vector& known = known_[columns[j]];
      if (known.size() > 0) out.col(j) = select(known, rows);
      if (known.size() == 0 || out.col(j).hasNaN()) missing.push_back(j);
    }
    return missing;
  }

  void remember(IndexSpan rows, IndexSpan columns, const Matrix& values) const {
    const std::lock_guard<std::mutex> lock(mutex_);
    for (Index j = 0; j < columns.size(); ++j) {
      Vector& known = known_[columns[j]];
      if (known.size() == 0) {
        if (stored_ + this->rows() > kBudget) continue;
        stored_ += this->rows();
        known.setConstant(this->rows(), std::numeric_limits<double>::quiet_NaN());
      }
      for (Index i = 0; i < rows.size(); ++i) known[rows[i]] = values(i, j);
    }
  }

  mutable std::mutex mutex_;
  mutable std::vector<Vector> known_;  // By column: empty, or NaN where not yet asked for.
  mutable Index stored_ = 0;
};

}  // namespace bayeskern
