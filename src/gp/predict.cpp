#include "gp/predict.h"

#include "linalg/cholesky.h"
#include "linalg/products.h"

namespace bayeskern::gp {
namespace {

// The rows in one task. Variances read the whole factor for each task, so theirs are larger.
constexpr Index kRowsForMeans = 64;
constexpr Index kRowsForVariances = 480;

void check_block(const Covariance& cross, const BlockView& block) {
  require(block.weights.size() == cross.columns() && block.factor.rows() == cross.columns() &&
              block.root.rows() == cross.columns(),
          "The posterior does not match its centres.");
}

Matrix whitened(Context& context, Matrix values, const BlockView& block) {
  whiten_rows(context, block.factor, values);
  return values;
}

}  // namespace

Matrix posterior_means(Context& context, const Covariance& cross,
                       const std::vector<BlockView>& blocks) {
  for (const BlockView& block : blocks) check_block(cross, block);
  Matrix means = Matrix::Zero(cross.rows(), length(blocks));
  context.parallel_for(cross.rows(), kRowsForMeans, [&](Index start, Index count) {
    const Matrix values = cross.block(context, start, count);
    for (Index c = 0; c < means.cols(); ++c) {
      add_times(context, values, blocks[c].weights, means.col(c).segment(start, count));
    }
  });
  return means;
}

Matrix posterior_covariances(Context& context, const Covariance& cross,
                             const Vector& prior_variances, const std::vector<BlockView>& blocks) {
  for (const BlockView& block : blocks) {
    check_block(cross, block);
    require(block.root.cols() == blocks[0].root.cols(), "The posterior's roots differ in size.");
  }
  require(prior_variances.size() == cross.rows(), "The prior does not match the inputs.");
  const Index functions = length(blocks);
  Matrix covariances(cross.rows(), functions * functions);
  context.parallel_for(cross.rows(), kRowsForVariances, [&](Index start, Index count) {
    const Matrix values = cross.block(context, start, count);
    MatrixRef out = covariances.middleRows(start, count);
    std::vector<Matrix> shared;
    for (Index c = 0; c < functions; ++c) {
      shared.push_back(multiply(context, plain(values), plain(blocks[c].root)));
      for (Index d = 0; d <= c; ++d) {
        out.col(c + d * functions) = shared[c].cwiseProduct(shared[d]).rowwise().sum();
        out.col(d + c * functions) = out.col(c + d * functions);
      }

      out.col(c + c * functions) += prior_variances.segment(start, count) -
                                    squared_row_norms(whitened(context, values, blocks[c]));
    }
  });
  return covariances;
}

JointCovariance joint_covariance(Context& context, const Covariance& prior, const Covariance& cross,
                                 const BlockView& block) {
  check_block(cross, block);
  require(prior.rows() == cross.rows(), "The prior does not match the inputs.");
  const Matrix values = cross.block(context, 0, cross.rows());
  JointCovariance joint{prior.lower(context), multiply(context, plain(values), plain(block.root))};
  const Matrix explained = whitened(context, values, block);
  add_outer_product(context, explained, explained, -1, true, joint.own);
  symmetrize(joint.own);
  return joint;
}

}  // namespace bayeskern::gp
