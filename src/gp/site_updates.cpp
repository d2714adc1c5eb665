#include "gp/site_updates.h"

#include <cmath>

namespace bayeskern::gp {
namespace {

// Quadrature makes a row costly, so few rows make a task.
constexpr Index kRowsPerUpdate = 64;

// Rounding can take a ratio of two variances to 0 or below, and it is divided by.
constexpr double kLeastRatio = 1e-12;

// The sites that match the tilted moments (Minka, 2001), for some rows. Returns their share of the
// log evidence plus KL(q || prior). A weight above 1 counts as that many rows with equal sites, of
// which the cavity lacks one. A smaller weight is a power.
double propagate(const Likelihood& likelihood, const Observations& rows,
                 const ConstMatrixRef& means, const ConstMatrixRef& variances, MatrixRef precisions,
                 MatrixRef shifts) {
  const Index functions = means.cols();
  Vector cavity_mean(functions);
  Vector cavity_variance(functions);
  Vector slope(functions);
  Vector curvature(functions);
  double sum = 0;
  for (Index i = 0; i < rows.size(); ++i) {
    const double copies = std::max(rows.weights[i], 1.0);
    for (Index c = 0; c < functions; ++c) {
      const double mean = means(i, c);
      const double variance = variances(i, c);
      const double precision = precisions(i, c) / copies;
      const double shift = shifts(i, c) / copies;
      const double kept = std::max(1 - precision * variance, kLeastRatio);
      cavity_variance[c] = variance / kept;
      cavity_mean[c] = mean + cavity_variance[c] * (precision * mean - shift) + rows.offset[i];

      // The log mean of the site under the cavity, and the mean of its log under q.
      const double linear = mean * (2 * shift - precision * mean);
      const double log_mean = (std::log(kept) + (linear - shift * shift * variance) / kept) / 2;
      sum += copies * ((linear - precision * variance) / 2 - log_mean);
    }
    sum += copies * likelihood.tilted(rows[i], cavity_mean, cavity_variance,
                                      rows.weights[i] / copies, slope, curvature);
    for (Index c = 0; c < functions; ++c) {
      const double gain = copies / std::max(1 - curvature[c] * cavity_variance[c], kLeastRatio);
      precisions(i, c) = gain * curvature[c];
      shifts(i, c) = gain * (slope[c] + curvature[c] * (cavity_mean[c] - rows.offset[i]));
    }
  }
  return sum;
}

}  // namespace

Proposal propose_sites(Context& context, Approximation method, const Response& response,
                       const Matrix& means, const Matrix& variances, const Sites& current) {
  const Likelihood& likelihood = response.likelihood();
  Sites sites = current;

  const auto update = [&](Index start, Index count) {
    const Observations rows = response.rows(start, count);
    const auto mean = means.middleRows(start, count);
    const auto variance = variances.middleRows(start, count);
    auto precision = sites.precision.middleRows(start, count);
    auto shift = sites.shift.middleRows(start, count);
    if (method == Approximation::kExpectationPropagation) {
      return propagate(likelihood, rows, mean, variance, precision, shift);
    }
    if (method == Approximation::kVariational) {
      // A natural-gradient step on the evidence lower bound (Khan and Lin, 2017).
      return likelihood.expected_log(rows, mean, variance, precision, shift);
    }
    // Laplace's sites are those of a q without variance. Its evidence lacks the term that the
    // sites' precisions add to KL(q || prior).
    const double spread = precision.cwiseProduct(variance).sum() / 2;
    const Matrix none = Matrix::Zero(count, means.cols());
    return likelihood.expected_log(rows, mean, none, precision, shift) - spread;
  };
  const double total = context.parallel_sum(means.rows(), kRowsPerUpdate, 0.0, update);
  return {sites, total};
}

}  // namespace bayeskern::gp
