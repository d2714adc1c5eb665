#include "gp/dense.h"

#include <utility>

#include "core/memory.h"
#include "gp/covariance.h"
#include "linalg/products.h"

namespace bayeskern::gp {

DenseSystem::DenseSystem(Context& context, const Matrix& gram, const Matrix& precisions)
    : precisions_(
          precisions.cwiseMax(least_precisions(gram.diagonal()).replicate(1, precisions.cols()))) {
  for (Index c = 0; c < functions(); ++c) {
    Matrix noisy = large_zeros(gram.rows(), gram.rows());
    noisy.triangularView<Eigen::Lower>() = gram;
    noisy.diagonal() += precisions_.col(c).cwiseInverse();
    factors_.emplace_back(context, std::move(noisy));
    log_determinant_ += factors_[c].log_determinant() + precisions_.col(c).array().log().sum();
  }
  if (functions() == 1) return;
  Matrix sum = large_zeros(gram.rows(), gram.rows());
  for (const Cholesky& factor : factors_) {
    sum.triangularView<Eigen::Lower>() += inverses_.emplace_back(factor.inverse(context));
  }
  coupling_ = Cholesky(context, std::move(sum));
  log_determinant_ += coupling_.log_determinant() - precisions_.rowwise().sum().array().log().sum();
}

Matrix DenseSystem::precision_times(const Matrix& latent) const {
  Matrix product = precisions_.cwiseProduct(latent);
  if (functions() == 1) return product;
  const Vector level = product.rowwise().sum().cwiseQuotient(precisions_.rowwise().sum());
  return product - level.asDiagonal() * precisions_;
}

Matrix DenseSystem::times(Context& context, const Matrix& latent) const {
  Matrix product(latent.rows(), functions());
  context.parallel_for(functions(), 1, [&](Index c, Index /*size*/) {
    product.col(c) = factors_[c].solve(latent.col(c));
  });
  if (functions() == 1) return product;
  const Vector level = coupling_.solve(product.rowwise().sum());
  context.parallel_for(
      functions(), 1, [&](Index c, Index /*size*/) { product.col(c) -= factors_[c].solve(level); });
  return product;
}

// K - K E K = N - N E N, for the diagonal N = 1 / d.
Vector DenseSystem::variances_from(Index function, const Vector& inverse_diagonal) const {
  const auto precision = precisions_.col(function).array();
  return ((1 - inverse_diagonal.array() / precision) / precision).max(0);
}

Vector DenseSystem::variances(Context& context) const {
  return variances_from(0, squared_row_norms(factors_[0].inverse_root(context)));
}

// G_c = E_c M^-T for the factor M of R' E R, so that block (c, d) of E - Z is G_c G_d'.
Matrix DenseSystem::coupling_root(Context& context, Matrix inverse) const {
  symmetrize(inverse);
  coupling_.whiten_rows(context, inverse);
  return inverse;
}

DenseSystem::Inverse DenseSystem::invert(Context& context) const {
  const Index size = precisions_.rows();
  Inverse result{Matrix(), Matrix::Zero(size, functions() * functions())};
  if (functions() == 1) {
    result.summed = factors_[0].inverse(context);
    result.covariances = variances_from(0, result.summed.diagonal());
    return result;
  }
  result.summed = large_zeros(size, size);
  const Matrix whitener = coupling_.inverse_root(context);
  std::vector<Matrix> roots;  // K G_c = M^-T - N_c G_c.
  for (Index c = 0; c < functions(); ++c) {
    result.summed.triangularView<Eigen::Lower>() += inverses_[c];
    const Vector own = variances_from(c, inverses_[c].diagonal());
    Matrix root = coupling_root(context, inverses_[c]);
    for (Index start = 0; start < size; start += Design::kBlockRows) {
      const auto panel = root.middleCols(start, std::min(Design::kBlockRows, size - start));
      add_outer_product(context, panel, panel, -1, true, result.summed);
    }
    root = whitener - precisions_.col(c).cwiseInverse().asDiagonal() * root;
    roots.push_back(std::move(root));
    for (Index d = 0; d <= c; ++d) {
      Vector shared = c == d ? own : Vector::Zero(size);
      for (Index j = 0; j < size; ++j) shared += roots[c].col(j).cwiseProduct(roots[d].col(j));
      result.covariances.col(c + d * functions()) = shared;
      result.covariances.col(d + c * functions()) = shared;
    }
  }
  return result;
}

std::vector<Block> DenseSystem::blocks(Context& context, const Matrix& weights) const {
  std::vector<Block> blocks;
  for (Index c = 0; c < functions(); ++c) {
    blocks.push_back(
        {weights.col(c), factors_[c].lower(),
         functions() == 1 ? Matrix(weights.rows(), 0) : coupling_root(context, inverses_[c])});
  }
  return blocks;
}

Matrix symmetric_times(Context& context, const Matrix& gram, const Matrix& weights) {
  Matrix product = Matrix::Zero(weights.rows(), weights.cols());
  constexpr Index kColumnsPerTask = 16;  // So few stay in the cache for every function.
  context.parallel_for(gram.cols(), kColumnsPerTask, [&](Index start, Index count) {
    for (Index c = 0; c < weights.cols(); ++c) {  // The strip is read from memory only once.
      add_transposed_times(context, gram.middleCols(start, count), weights.col(c),
                           product.col(c).segment(start, count));
    }
  });
  return product;
}

void make_sensitivity(Context& context, const Matrix& weights, MatrixRef inverse) {
  inverse.triangularView<Eigen::Lower>() *= -0.5;
  add_outer_product(context, weights, weights, 0.5, true, inverse);
}

}  // namespace bayeskern::gp
