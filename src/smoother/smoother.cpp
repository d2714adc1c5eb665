#include "smoother/smoother.h"

#include <cmath>
#include <utility>

#include "core/errors.h"
#include "linalg/cholesky.h"
#include "linalg/products.h"

namespace bayeskern {
namespace {

// Kernel values are divided by their peak, so a query with a smaller one has no neighbours.
constexpr double kLeastPeak = 1e-300;

// How many kernel values one task holds.
constexpr Index kValuesPerTask = Index{1} << 19;

// Fills one query's row of the result, from its kernel values, which are overwritten.
void average_query(Context& context, const Neighbours& neighbours, double power, Index query,
                   VectorRef values, LocalAverages& result) {
  Vector weights = neighbours.weights;
  if (!neighbours.own_rows.empty()) {
    const Index own = neighbours.own_rows[query];
    weights[own] = neighbours.own_weights[query];
    if (weights[own] == 0) values[own] = 0;
  }
  require_finite(values.sum());
  const double least = values.minCoeff();
  result.peak[query] = least < 0 ? least : values.maxCoeff();
  if (result.peak[query] < kLeastPeak) return;

  if (power == 1) {
    values *= 1 / result.peak[query];
  } else {
    // Only a division leaves the peak at exactly 1, as a huge power needs.
    values = (values.array() / result.peak[query]).pow(power);
  }
  weights.array() *= values.array();
  const double total = weights.sum();
  Vector sums = Vector::Zero(neighbours.targets.cols());
  add_transposed_times(context, neighbours.targets, weights, sums);
  result.means.row(query) = sums / total;
  result.own_share[query] = 1 / total;
  result.neighbours[query] = total * total / weights.dot(values);
}

}  // namespace

DualSolution solve_dual(Context& context, const Design& kernel, const ConstVectorRef& values,
                        const ConstVectorRef& ridge, bool with_intercept) {
  const Index count = kernel.rows();
  require(kernel.columns() == count && values.rows() == count && ridge.size() == count,
          "The kernel matrix and the outcome differ in size.");
  // The factorisation reads only the lower triangle.
  Matrix system = Matrix::Zero(count, count);
  context.parallel_for(count, Design::kBlockColumns, [&](Index start, Index width) {
    kernel.fill(context, start, index_range(width, start),
                system.block(start, start, count - start, width));
  });
  require_finite(system.sum());
  system.diagonal() += ridge;
  const Cholesky factor(context, std::move(system));

  DualSolution solution{0, factor.solve(values), squared_row_norms(factor.inverse_root(context))};
  if (with_intercept) {
    // With v = A^-1 1, the inverse A^-1 becomes A^-1 - v v' / 1'v.
    const Vector ones = factor.solve(Vector::Ones(count));
    solution.intercept = solution.coefficients.sum() / ones.sum();
    solution.coefficients -= ones * solution.intercept;
    solution.diagonal -= ones.cwiseAbs2() / ones.sum();
  }
  return solution;
}

LocalAverages local_averages(Context& context, const Design& kernel, const Neighbours& neighbours,
                             double power, bool transposed) {
  const Index count = transposed ? kernel.rows() : kernel.columns();
  const Index rows = transposed ? kernel.columns() : kernel.rows();
  require(rows > 0 && neighbours.targets.rows() == rows && neighbours.weights.size() == rows &&
              neighbours.own_weights.size() == length(neighbours.own_rows) &&
              (neighbours.own_rows.empty() || length(neighbours.own_rows) == count),
          "The kernel matrix and the outcome differ in size.");
  const Vector zero = Vector::Zero(count);
  LocalAverages result{Matrix::Zero(count, neighbours.targets.cols()), zero, zero, zero};
  const Index width = std::clamp<Index>(kValuesPerTask / rows, 1, Design::kBlockColumns);
  context.parallel_for(count, width, [&](Index start, Index size) {
    Matrix values(transposed ? size : rows, transposed ? rows : size);
    if (transposed) {
      kernel.fill(context, start, index_range(rows), values);
      values.transposeInPlace();
    } else {
      kernel.fill(context, 0, index_range(size, start), values);
    }
    for (Index j = 0; j < size; ++j) {
      average_query(context, neighbours, power, start + j, values.col(j), result);
    }
  });
  return result;
}

}  // namespace bayeskern
