#pragma once

#include <functional>
#include <thread>
#include <utility>

#include "kernel/costly.h"

namespace bayeskern {

// k = variance * what the host computes. Unlike other kernels, this one may only be used on the
// thread that made it.
class CallbackKernel final : public CostlyKernel {
 public:
  using Callback = std::function<Matrix(IndexSpan rows, IndexSpan columns)>;

  CallbackKernel(Index rows, Index columns, Callback callback, double variance)
      : CostlyKernel(rows, columns, variance), callback_(std::move(callback)) {}

 private:
  Matrix compute(Context& /*context*/, IndexSpan rows, IndexSpan columns) const override {
    require(std::this_thread::get_id() == owner_, "A kernel function needs a single thread.");
    Matrix values = callback_(rows, columns);
    require(values.rows() == rows.size() && values.cols() == columns.size(),
            "A kernel function gave a block of the wrong size.");
    return values;
  }

  Callback callback_;
  std::thread::id owner_ = std::this_thread::get_id();
};

}  // namespace bayeskern
