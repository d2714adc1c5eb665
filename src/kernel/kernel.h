#pragma once

#include <memory>

#include "core/context.h"
#include "core/errors.h"
#include "core/types.h"
#include "kernel/batch.h"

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

  // What evaluates a kernel of one set of inputs with itself on small subsets of this size. By
  // default that takes a block() for each. The kernel must outlive it.
  virtual std::unique_ptr<KernelBatch> batch(Index size, bool with_gradient) const;

  // A block in a matrix of its own.
  Matrix evaluate(Context& context, IndexSpan rows, IndexSpan columns) const {
    Matrix values(rows.size(), columns.size());
    block(context, rows, columns, values);
    return values;
  }

  // k(left[i], right[i]) for every i, of a kernel with as many rows as columns.
  Vector diagonal(Context& context) const {
    require(rows_ == columns_, "Only a square kernel matrix has a diagonal.");
    Vector values(rows_);
    constexpr Index kRowsPerTask = 256;
    context.parallel_for(rows_, kRowsPerTask, [&](Index start, Index size) {
      for (Index i = start; i < start + size; ++i) {
        block(context, {&i, 1}, {&i, 1}, Eigen::Map<Matrix>(&values[i], 1, 1));
      }
    });
    return values;
  }

 private:
  Index rows_;
  Index columns_;
};

// A kernel whose only hyperparameter is the variance that multiplies it.
class ScaledKernel : public Kernel {
 public:
  ScaledKernel(Index rows, Index columns, double variance)
      : Kernel(rows, columns), variance_(variance) {}

  Index parameter_count() const final { return 1; }

  Vector gradient(Context& context, IndexSpan rows, IndexSpan columns,
                  const ConstMatrixRef& sensitivity) const final {
    return Vector::Constant(1, evaluate(context, rows, columns).cwiseProduct(sensitivity).sum());
  }

 protected:
  double variance() const { return variance_; }

 private:
  double variance_;
};

using KernelPointer = std::shared_ptr<const Kernel>;

// Two sets of numeric inputs, a row each. They view memory that outlives the kernel.
struct NumericInputs {
  ConstMatrixMap left;
  ConstMatrixMap right;
};

// factor * base^degree for each element, by repeated squaring.
inline Matrix whole_power(Matrix base, int degree, double factor = 1) {
  Matrix power = Matrix::Constant(base.rows(), base.cols(), factor);
  for (; degree > 0; degree /= 2) {
    if (degree % 2 == 1) power.array() *= base.array();
    if (degree > 1) base = base.cwiseAbs2();
  }
  return power;
}

}  // namespace bayeskern
