#pragma once

#include <memory>

#include "core/context.h"
#include "core/types.h"

namespace bayeskern {

// A kernel bound to two sets of inputs: a matrix k(left_i, right_j) that is never stored.
//
// Methods may be called from several threads at once, each on a block that fits in the cache.
// The value of an element does not depend on the block that holds it.
class Kernel {
 public:
  Kernel(Index rows, Index columns) : rows_(rows), columns_(columns) {}
  Kernel(const Kernel&) = delete;
  Kernel& operator=(const Kernel&) = delete;
  virtual ~Kernel() = default;

  Index rows() const { return rows_; }
  Index columns() const { return columns_; }

  // out(i, j) = k(left[rows[i]], right[columns[j]]).
  virtual void block(Context& context, IndexSpan rows, IndexSpan columns, MatrixRef out) const = 0;

  // The number of hyperparameters that gradient() reports, in the order that R names them.
  virtual Index parameter_count() const = 0;

  // For each hyperparameter p, the sum over the block of sensitivity(i, j) * dk(i, j) / d log p.
  virtual Vector gradient(Context& context, IndexSpan rows, IndexSpan columns,
                          const ConstMatrixRef& sensitivity) const = 0;

 protected:
  Matrix evaluate(Context& context, IndexSpan rows, IndexSpan columns) const {
    Matrix values(rows.size(), columns.size());
    block(context, rows, columns, values);
    return values;
  }

  // The gradient for a hyperparameter that multiplies the whole kernel.
  double scale_gradient(Context& context, IndexSpan rows, IndexSpan columns,
                        const ConstMatrixRef& sensitivity) const {
    return evaluate(context, rows, columns).cwiseProduct(sensitivity).sum();
  }

 private:
  Index rows_;
  Index columns_;
};

using KernelPointer = std::shared_ptr<const Kernel>;

// Two sets of numeric inputs, a row each. They view memory that outlives the kernel.
struct NumericInputs {
  ConstMatrixMap left;
  ConstMatrixMap right;
};

}  // namespace bayeskern
