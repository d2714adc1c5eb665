#include "linalg/span.h"

#include "core/errors.h"
#include "linalg/products.h"

namespace bayeskern {
namespace {

constexpr Index kPanelColumns = 24;

// A unit column that keeps less than the first of these, once the others are taken out, was only
// their rounding. One that keeps less than the second has lost digits, which another sweep
// restores.
constexpr double kLeastRemainder = 1e-14;
constexpr double kSafeRemainder = 0.5;
constexpr int kMostSweeps = 8;

// Takes from each column of a panel its part along those before it, and scales it to length 1. One
// that is left no longer than `least` becomes 0. Returns the least length that any other had.
double sweep(Context& context, const ConstMatrixRef& earlier, double least, MatrixRef panel) {
  double shortest = 1;
  const Matrix shares = multiply(context, transposed(panel), plain(earlier));
  add_product(context, {plain(earlier), transposed(shares), -1}, panel);
  for (Index j = 0; j < panel.cols(); ++j) {
    for (int pass = 0; pass < 2; ++pass) {
      Vector own = Vector::Zero(j);
      add_transposed_times(context, panel.leftCols(j), panel.col(j), own);
      add_times(context, panel.leftCols(j), own, panel.col(j), -1);
    }
    const double norm = panel.col(j).norm();
    panel.col(j) *= norm > least ? 1 / norm : 0;
    if (norm > least) shortest = std::min(shortest, norm);
  }
  return shortest;
}

}  // namespace

// Gram and Schmidt's method, in panels. Later sweeps remove the rounding of the first.
void orthonormalize(Context& context, MatrixRef columns) {
  require_finite(columns.squaredNorm());
  for (Index start = 0; start < columns.cols(); start += kPanelColumns) {
    const MatrixRef panel =
        columns.middleCols(start, std::min(kPanelColumns, columns.cols() - start));
    sweep(context, columns.leftCols(start), 0, panel);
    for (int count = 0; count < kMostSweeps; ++count) {
      if (sweep(context, columns.leftCols(start), kLeastRemainder, panel) > kSafeRemainder) break;
    }
  }
}

}  // namespace bayeskern
