#include "linalg/span.h"

#include "core/errors.h"
#include "linalg/products.h"

namespace bayeskern {
namespace {

constexpr Index kPanelColumns = 24;

// A unit column that is shorter than this, once the others are taken out, was only their rounding.
constexpr double kLeastRemainder = 0.5;

// Takes from each column of a panel its part along those before it, and scales it to length 1. One
// that is left no longer than `least` becomes 0.
void sweep(Context& context, const ConstMatrixRef& earlier, double least, MatrixRef panel) {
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
  }
}

}  // namespace

// Gram and Schmidt's method, in panels. The second sweep removes the rounding of the first.
void orthonormalize(Context& context, MatrixRef columns) {
  require_finite(columns.squaredNorm());
  for (Index start = 0; start < columns.cols(); start += kPanelColumns) {
    const MatrixRef panel =
        columns.middleCols(start, std::min(kPanelColumns, columns.cols() - start));
    sweep(context, columns.leftCols(start), 0, panel);
    sweep(context, columns.leftCols(start), kLeastRemainder, panel);
  }
}

}  // namespace bayeskern
