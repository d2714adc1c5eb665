#include "neighbours/features.h"

#include "core/memory.h"
#include "linalg/products.h"

namespace bayeskern::neighbours {
namespace {

constexpr Index kRowsPerTask = 96;

Index packs_for(Index count) { return (count + kLanes - 1) / kLanes; }

}  // namespace

Features::Features(Context& context, const gp::Covariance* cross, const gp::InducingFactor* factor,
                   const ConstMatrixRef& basis)
    : cross_(cross),
      factor_(factor),
      rows_(basis.rows()),
      inducing_packs_(factor == nullptr ? 0 : packs_for(factor->size())),
      packs_(inducing_packs_ + packs_for(basis.cols())),
      values_(new Pack[rows_ * packs_]) {
  require(factor == nullptr || (cross->rows() == rows_ && cross->columns() == factor->size()),
          "The inducing inputs do not match the rows.");
  if (packs_ == 0) return;
  Eigen::Map<Matrix> all(reinterpret_cast<double*>(values_.get()), size(), rows_);
  prefer_large_pages(all.data(), all.size());
  context.parallel_for(rows_, kRowsPerTask, [&](Index start, Index count) {
    auto own = all.middleCols(start, count);
    own.setZero();
    own.middleRows(inducing_packs_ * kLanes, basis.cols()) =
        basis.middleRows(start, count).transpose();
    if (factor == nullptr) return;
    Matrix whitened = cross->block(context, start, count);
    factor->whiten_rows(context, whitened);
    own.topRows(whitened.cols()) = whitened.transpose();
  });
}

// With U = L^-T, the features Phi = K U and their sensitivity G, the sensitivity to K is G U', and
// that to L L' is -U Phi' G U' / 2.
Vector Features::gradient(Context& context, const Matrix& sensitivity) const {
  const Index count = factor_->size();
  const Matrix unwhiten = factor_->inverse_root(context);
  Matrix inner = Matrix::Zero(count, count);
  constexpr Index kRowsPerProduct = 512;
  for (Index start = 0; start < rows_; start += kRowsPerProduct) {
    const Index rows = std::min(kRowsPerProduct, rows_ - start);
    add_lower_product(context,
                      {plain(matrix().block(0, start, count, rows)),
                       transposed(sensitivity.block(0, start, count, rows)), -0.5},
                      inner);
  }
  gp::symmetrize(inner);
  const Matrix half = multiply(context, plain(unwhiten), plain(inner));
  const Vector own =
      factor_->gradient(context, multiply(context, plain(half), transposed(unwhiten)));
  return context.parallel_sum(rows_, kRowsPerTask, own, [&](Index start, Index rows) {
    const Matrix by_row = multiply(context, transposed(sensitivity.block(0, start, count, rows)),
                                   transposed(unwhiten));
    return cross_->block_gradient(context, start, by_row);
  });
}

}  // namespace bayeskern::neighbours
