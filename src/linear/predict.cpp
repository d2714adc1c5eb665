#include "linear/predict.h"

#include "linalg/products.h"

namespace bayeskern {
namespace {

// Collects function(block of the design), one value for each row.
template <typename Function>
Vector map_rows(Context& context, const Design& design, IndexSpan columns,
                const Function& function) {
  Vector result = Vector::Zero(design.rows());
  context.parallel_for(design.rows(), Design::kBlockRows, [&](Index start, Index size) {
    Matrix block(size, columns.size());
    design.fill(context, start, columns, block);
    function(block, result.segment(start, size));
  });
  return result;
}

}  // namespace

Vector latent_mean(Context& context, const Design& design, IndexSpan columns,
                   const ConstVectorRef& weights) {
  return map_rows(context, design, columns, [&](const Matrix& block, VectorRef out) {
    add_times(context, block, weights, out);
  });
}

Vector latent_variance(Context& context, const Design& design, IndexSpan columns,
                       const ConstMatrixRef& root) {
  return map_rows(context, design, columns, [&](const Matrix& block, VectorRef out) {
    const Matrix whitened = multiply(context, plain(block), plain(root));
    for (Index j = 0; j < whitened.cols(); ++j) out += whitened.col(j).cwiseAbs2();
  });
}

}  // namespace bayeskern
