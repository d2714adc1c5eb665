#pragma once

#include <utility>

#include "linalg/cholesky.h"
#include "linalg/products.h"
#include "linear/posterior.h"

namespace bayeskern {

// Laplace's approximation for several latent functions, with the whole Hessian (PRML 4.110).
struct JointLaplace {
  Matrix root;  // Of the covariance of all the weights, block after block.
  double log_evidence;
};

// Row i of the result is (p_i1 phi_i1', ..., p_iK phi_iK'), for `count` rows from `first_row` on,
// where p is the outcome's mean at the mode: see Likelihood::precisions().
inline Matrix columns_times_means(Context& context, const Posterior& posterior, Index first_row,
                                  Index count) {
  Matrix columns(count, posterior.weight_count());
  const Matrix zero = Matrix::Zero(count, posterior.outputs());
  Matrix latent = zero;
  for (Index k = 0, offset = 0; k < posterior.outputs(); offset += posterior.blocks[k++].size()) {
    const WeightBlock& block = posterior.blocks[k];
    MatrixRef own = columns.middleCols(offset, block.size());
    posterior.design.fill(context, first_row, block.columns.columns(), own);
    add_times(context, own, block.mean, latent.col(k));
  }
  Matrix means = zero;
  posterior.response.likelihood().predictive_mean(context, latent, zero, means);
  for (Index k = 0, offset = 0; k < posterior.outputs(); offset += posterior.blocks[k++].size()) {
    columns.middleCols(offset, posterior.blocks[k].size()).array().colwise() *=
        means.col(k).array();
  }
  return columns;
}

// Adds to a posterior at its mode the blocks between latent functions,
// -Phi_j' diag(weights p_j p_k) Phi_k.
inline JointLaplace join_outputs(Context& context, const Posterior& posterior) {
  Matrix hessian = Matrix::Zero(posterior.weight_count(), posterior.weight_count());
  for (Index row = 0; row < posterior.design.rows(); row += Design::kBlockRows) {
    const Matrix columns = columns_times_means(
        context, posterior, row, std::min(Design::kBlockRows, posterior.design.rows() - row));
    const double* weights = posterior.response.weights().data() + row;
    add_lower_product(context, {transposed(columns), plain(columns), -1, weights}, hessian);
  }
  double log_evidence = posterior.log_evidence;
  Index offset = 0;
  for (const WeightBlock& block : posterior.blocks) {
    auto own = hessian.block(offset, offset, block.size(), block.size());
    own = block.gram;
    own.diagonal() += block.ridge;
    log_evidence += block.factor.log_determinant() / 2;
    offset += block.size();
  }
  const Cholesky factor(context, std::move(hessian));
  return {factor.inverse_root(context), log_evidence - factor.log_determinant() / 2};
}

}  // namespace bayeskern
