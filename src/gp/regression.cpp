#include "gp/regression.h"

#include <cmath>
#include <limits>
#include <utility>

#include "gp/dense.h"

namespace bayeskern::gp {
namespace {

// The sum of count * log N(residual | 0, variance).
double gaussian_log_likelihood(const Vector& counts, const Vector& residuals,
                               const Vector& variances) {
  const auto terms =
      (2 * kPi * variances.array()).log() + residuals.array().square() / variances.array();
  return -(counts.array() * terms).sum() / 2;
}

// A row of weight w is one observation of noise sigma^2 / w, times a constant.
Inference condition_exactly(Context& context, const Covariance& covariance,
                            const Response& response, const ConstMatrixRef& earlier, Wanted wanted,
                            double share) {
  const Vector& counts = response.counts();
  const Noise noise = response.likelihood().noise();
  const Vector asked = (noise.precision * response.weights()).cwiseInverse();
  // Where the prior and the noise both vanish, the floor must still be positive.
  const Vector least = (share * covariance.diagonal(context))
                           .cwiseMax(share / noise.max_precision / response.precisions().maxCoeff())
                           .cwiseMax(std::numeric_limits<double>::min());
  Inference result;
  result.family_gradient = Vector::Zero(1);
  result.noise = asked.cwiseMax(least);
  result.jitter = (result.noise - asked).maxCoeff();

  Matrix noisy = covariance.lower(context, earlier.rows());
  noisy.diagonal() += result.noise;
  noisy.topLeftCorner(earlier.rows(), earlier.rows()) = earlier;
  Cholesky factor(context, std::move(noisy), earlier.rows());
  const Vector solution = factor.solve(response.y());
  const Vector variances = counts.cwiseProduct(result.noise);
  result.log_evidence =
      -(response.y().dot(solution) + factor.log_determinant() - result.noise.array().log().sum() +
        counts.dot((2 * kPi * variances.array()).log().matrix())) /
      2;
  result.log_likelihood =
      gaussian_log_likelihood(counts, result.noise.cwiseProduct(solution), variances);

  if (wanted == Wanted::kPosterior) {
    result.blocks.push_back({solution, std::move(factor).release(), Matrix(solution.size(), 0)});
  } else if (wanted == Wanted::kGradient) {
    Matrix sensitivity = factor.inverse(context);
    make_sensitivity(context, solution, sensitivity);
    for (Index i = 0; i < counts.size(); ++i) {
      const double by_noise = sensitivity(i, i) + (1 - counts[i]) / (2 * result.noise[i]);
      if (asked[i] >= least[i]) {
        result.family_gradient[0] += 2 * asked[i] * by_noise;
      } else {
        sensitivity(i, i) += share * by_noise;
      }
    }
    result.gradient = covariance.lower_gradient(context, std::move(sensitivity));
  }
  return result;
}

}  // namespace

Inference exact_regression(Context& context, const Covariance& covariance, const Response& response,
                           const ConstMatrixRef& earlier, Wanted wanted) {
  require(earlier.rows() == earlier.cols() && earlier.rows() <= covariance.rows(),
          "The earlier factor does not suit the rows.");
  return with_least_jitter([&](double share) {
    // An earlier factor holds its own jitter, so more of it means starting afresh.
    const Index known = share == kLeastJitter ? earlier.rows() : 0;
    return condition_exactly(context, covariance, response, earlier.topLeftCorner(known, known),
                             wanted, share);
  });
}

// The bound is the expected log likelihood less the divergence from the prior.
Inference sparse_regression(Context& context, InducingPosterior& posterior,
                            const Response& response, Wanted wanted) {
  const Noise noise = response.likelihood().noise();
  const Vector precisions = noise.precision * response.weights();
  posterior.condition(context, {precisions, precisions.cwiseProduct(response.y())});
  const Vector residuals = response.y() - posterior.means();
  const double spread = posterior.weighted_variance();

  Inference result;
  result.log_likelihood = response.gaussian_log_likelihood(
      noise.precision, response.weights().dot(residuals.cwiseAbs2()));
  result.log_evidence = result.log_likelihood - spread / 2 - posterior.divergence();
  result.family_gradient =
      Vector::Constant(1, precisions.dot(residuals.cwiseAbs2()) + spread - response.counts().sum());
  posterior.report(context, wanted, result);
  return result;
}

}  // namespace bayeskern::gp
