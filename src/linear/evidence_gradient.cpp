#include "linear/evidence_gradient.h"

#include "core/errors.h"
#include "linalg/products.h"
#include "linear/predict.h"

namespace bayeskern {

// d log evidence / d Phi = beta B ((t - Phi mean) mean' - Phi Sigma).
Vector evidence_gradient(Context& context, const Posterior& posterior) {
  const Vector zero = Vector::Zero(posterior.design.parameter_count());
  Vector gradient = zero;
  for (Index k = 0; k < posterior.outputs(); ++k) {
    const WeightBlock& block = posterior.blocks[k];
    const Matrix root = block.factor.inverse_root(context);
    const Matrix covariance = multiply(context, plain(root), transposed(root));
    const Vector mean = posterior.noise.precision * block.mean;
    const auto add_rows = [&](RowBlock rows, const MatrixRef& buffer, Vector& sum) {
      const ConstMatrixRef values = block.columns.values(context, rows, buffer);
      Matrix sensitivity = multiply(context, plain(values), plain(covariance));
      const auto residual = posterior.residual.col(k).segment(rows.first, rows.count);
      const auto curvature = posterior.curvature.col(k).segment(rows.first, rows.count);
      for (Index j = 0; j < block.size(); ++j) {
        sensitivity.col(j) = mean[j] * residual - curvature.cwiseProduct(sensitivity.col(j));
      }
      sum += posterior.design.gradient(context, rows.first, block.columns.columns(), sensitivity);
    };
    gradient += posterior.design.sum_blocks(context, zero, block.size(), add_rows);
  }
  return gradient;
}

Vector family_gradient(Context& context, const Posterior& posterior) {
  constexpr int kMostRefinements = 30;
  constexpr double kLeastChange = 1e-4;
  require(posterior.approximate() && posterior.outputs() == 1,
          "This gradient is for Laplace's approximation to one latent function.");
  const WeightBlock& block = posterior.blocks.front();
  const Response& response = posterior.response;
  Vector mode(response.size());
  block.columns.times(context, block.mean, mode);
  const Vector variances = latent_variance(context, posterior.design, block.columns.columns(),
                                           block.factor.inverse_root(context));
  const Vector skew = response.likelihood().skew(context, response.rows(), mode, variances);
  const Vector clipped = response.likelihood().clipped(response.rows(), mode);
  Vector pull = Vector::Zero(response.size());
  // The Hessian leaves out any negative curvatures, which are put back by iteration.
  for (int count = 0; count < kMostRefinements; ++count) {
    const Vector before = pull;
    const Vector force =
        block.columns.transposed_times(context, skew + clipped.cwiseProduct(before));
    block.columns.times(context, block.factor.solve(force), pull);
    if (clipped.isZero(0) || pull.isApprox(before, kLeastChange)) break;
  }
  return laplace_parameter_gradient(context, response, mode, variances, -pull / 2);
}

}  // namespace bayeskern
