#pragma once

#include <cmath>
#include <functional>
#include <limits>
#include <thread>
#include <utility>
#include <vector>

#include "kernel/kernel.h"

namespace bayeskern {

// k = variance * what the host computes. The host is slow, so its answers are kept while they fit
// a budget. Unlike other kernels, this one may only be used on the thread that made it.
class CallbackKernel final : public ScaledKernel {
 public:
  using Callback = std::function<Matrix(IndexSpan rows, IndexSpan columns)>;

  CallbackKernel(Index rows, Index columns, Callback callback, double variance)
      : ScaledKernel(rows, columns, variance), callback_(std::move(callback)), known_(columns) {}

  void block(Context& /*context*/, IndexSpan rows, IndexSpan columns,
             MatrixRef out) const override {
    require(std::this_thread::get_id() == owner_, "A kernel function needs a single thread.");
    IndexList missing;
    for (Index j = 0; j < columns.size(); ++j) {
      const Vector& known = known_[columns[j]];
      if (known.size() > 0) out.col(j) = select(known, rows);
      if (known.size() == 0 || out.col(j).hasNaN()) missing.push_back(j);
    }
    if (missing.empty()) return;
    const IndexList wanted = select(IndexList(columns.begin(), columns.end()), missing);
    const Matrix values = variance() * callback_(rows, wanted);
    require(values.rows() == rows.size() && values.cols() == length(wanted),
            "A kernel function gave a block of the wrong size.");
    for (Index j = 0; j < length(wanted); ++j) {
      out.col(missing[j]) = values.col(j);
      if (rows.size() > 1) remember(rows, wanted[j], values.col(j));
    }
  }

 private:
  static constexpr Index kBudget = Index{1} << 25;  // In doubles.

  void remember(IndexSpan rows, Index column, const ConstVectorRef& values) const {
    Vector& known = known_[column];
    if (known.size() == 0) {
      if (stored_ + this->rows() > kBudget) return;
      stored_ += this->rows();
      known.setConstant(this->rows(), std::numeric_limits<double>::quiet_NaN());
    }
    for (Index i = 0; i < rows.size(); ++i) known[rows[i]] = values[i];
  }

  Callback callback_;
  std::thread::id owner_ = std::this_thread::get_id();
  mutable std::vector<Vector> known_;  // By column: empty, or NaN where not yet asked for.
  mutable Index stored_ = 0;
};

}  // namespace bayeskern
