#include "rvm/augmented.h"

#include "core/errors.h"
#include "linalg/products.h"
#include "linear/column_set.h"
#include "rvm/scan.h"

namespace bayeskern {

Vector augmented_variance(Context& context, const SparseRegression& model) {
  const Index size = model.new_rows.columns();
  const Index points = model.new_rows.rows();
  require(
      model.training.columns() == size + points && model.training.rows() == model.weights.size(),
      "The parts of the model differ in size.");
  const double beta = model.noise_precision;
  const double alpha = model.peak * model.peak / model.outcome_variance;
  ColumnSet columns(model.training, ColumnSet::kBudget);
  columns.append(context, index_range(size));

  Vector growth(points);
  for (Index start = 0; start < points; start += kCandidatesPerPass) {
    const Index count = std::min(kCandidatesPerPass, points - start);
    const Overlap added =
        overlap(context, columns, model.weights, index_range(count, size + start));
    Matrix features(count, size);
    model.new_rows.fill(context, start, columns.columns(), features);
    const Matrix reach = beta * multiply(context, plain(added.cross), plain(model.root));
    const Matrix spread = multiply(context, plain(features), plain(model.root));
    const Vector sparsity = beta * added.squared_norms - reach.rowwise().squaredNorm();
    const Vector error = model.peak - reach.cwiseProduct(spread).rowwise().sum().array();
    growth.segment(start, count) = error.array().square() / (alpha + sparsity.array().max(0.0));
  }
  return growth;
}

}  // namespace bayeskern
