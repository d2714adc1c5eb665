#include "likelihood/scalar.h"

#include <cmath>

namespace bayeskern {
namespace {

// The nodes reach this many standard deviations, beyond which a normal has less than 1e-13.
constexpr double kReach = 7.5;

// A smaller variance would let rounding merge the nodes.
constexpr double kLeastVariance = 1e-10;

double usable_sd(double variance) { return std::sqrt(std::max(variance, kLeastVariance)); }

// A link bends within a few units of 0, while the normal may be a thousand wide. The trapezoid rule
// in u, where f = 3 sinh(u), resolves both, and its error falls exponentially.
// Calls visit(f, width) for nodes around `centre`.
template <typename Visit>
void for_each_node(double centre, double sd, const Visit& visit) {
  constexpr double kBend = 3;
  constexpr int kStepsForNormal = 24;  // Each is 0.625 sd, which integrates a normal to rounding.
  constexpr double kStepsPerUnit = 5;  // Of u, for the bend.
  constexpr double kMostStepsForBend = 100;
  const double first = std::asinh((centre - kReach * sd) / kBend);
  const double range = std::asinh((centre + kReach * sd) / kBend) - first;
  const int steps =
      kStepsForNormal + static_cast<int>(std::fmin(kStepsPerUnit * range, kMostStepsForBend));
  const double growth = std::exp(range / steps);
  double rising = std::exp(first);
  for (int node = 0; node <= steps; ++node, rising *= growth) {
    const double falling = 1 / rising;
    visit(kBend * (rising - falling) / 2, kBend * (rising + falling) / 2 * range / steps);
  }
}

// Calls visit(f, weight) for the nodes of a normal. Returns the sum of the weights.
template <typename Visit>
double for_each_normal_node(double mean, double variance, const Visit& visit) {
  const double sd = usable_sd(variance);
  double total = 0;
  for_each_node(mean, sd, [&](double latent, double width) {
    const double z = (latent - mean) / sd;
    const double weight = width * std::exp(-z * z / 2);
    total += weight;
    visit(latent, weight);
  });
  return total;
}

// The mode of the tilted density N(f | mean, sd^2) p^power, by bisection. A log-concave p makes
// that density fall from here at least as fast as the normal does from its own mode.
double tilted_mode(const ScalarLikelihood& likelihood, const Outcome& outcome, double mean,
                   double sd, double power) {
  constexpr int kMostHalvings = 100;
  constexpr double kPartsOfSd = 10;  // The mode only centres the nodes, so it may be rough.
  const auto pull = [&](double latent) {
    return sd * sd * power * likelihood.at(outcome, latent).slope;
  };
  const double furthest = mean + pull(mean);
  double low = std::min(mean, furthest);
  double high = std::max(mean, furthest);
  for (int halving = 0; halving < kMostHalvings && high - low > sd / kPartsOfSd; ++halving) {
    const double middle = (low + high) / 2;
    (middle - mean < pull(middle) ? low : high) = middle;
  }
  return (low + high) / 2;
}

}  // namespace

double ScalarLikelihood::evaluate(Context& /*context*/, const Observations& rows,
                                  const ConstMatrixRef& latent, MatrixRef slope,
                                  MatrixRef curvature) const {
  double log_likelihood = 0;
  for (Index i = 0; i < rows.size(); ++i) {
    const LogDensity here = at(rows[i], latent(i, 0) + rows.offset[i]);
    log_likelihood += rows.weights[i] * here.value;
    slope(i, 0) = rows.weights[i] * here.slope;
    curvature(i, 0) = rows.weights[i] * std::max(here.curvature, 0.0);
  }
  return log_likelihood;
}

Matrix ScalarLikelihood::clipped(const Observations& rows, const ConstMatrixRef& latent) const {
  Matrix result(rows.size(), 1);
  for (Index i = 0; i < rows.size(); ++i) {
    const LogDensity here = at(rows[i], latent(i, 0) + rows.offset[i]);
    result(i, 0) = rows.weights[i] * std::max(-here.curvature, 0.0);
  }
  return result;
}

Matrix ScalarLikelihood::skew(Context& /*context*/, const Observations& rows,
                              const ConstMatrixRef& latent,
                              const ConstMatrixRef& covariances) const {
  Matrix result(rows.size(), 1);
  for (Index i = 0; i < rows.size(); ++i) {
    const LogDensity here = at(rows[i], latent(i, 0) + rows.offset[i]);
    result(i, 0) = here.curvature < 0 ? 0 : here.skew * covariances(i, 0) * rows.weights[i];
  }
  return result;
}

double ScalarLikelihood::expected_log(const Observations& rows, const ConstMatrixRef& mean,
                                      const ConstMatrixRef& variance, MatrixRef precision,
                                      MatrixRef shift) const {
  double sum = 0;
  for (Index i = 0; i < rows.size(); ++i) {
    const Integral expected = expected_log_at(rows[i], mean(i, 0) + rows.offset[i], variance(i, 0));
    precision(i, 0) = rows.weights[i] * expected.curvature;
    shift(i, 0) = rows.weights[i] * (expected.slope + expected.curvature * mean(i, 0));
    sum += rows.weights[i] * expected.value;
  }
  return sum;
}

Integral ScalarLikelihood::expected_log_at(const Outcome& outcome, double mean,
                                           double variance) const {
  Integral sum;
  const double zero = bend(outcome, mean);
  const double total = for_each_normal_node(mean - zero, variance, [&](double node, double weight) {
    const LogDensity here = at(outcome, zero + node);
    sum.value += weight * here.value;
    sum.slope += weight * here.slope;
    sum.curvature += weight * here.curvature;
  });
  return {sum.value / total, sum.slope / total, sum.curvature / total};
}

double ScalarLikelihood::tilted(const Outcome& outcome, const Vector& mean, const Vector& variance,
                                double power, Vector& slope, Vector& curvature) const {
  const Integral integral = log_expected(outcome, mean[0], variance[0], power);
  slope[0] = integral.slope;
  curvature[0] = integral.curvature;
  return integral.value;
}

// With l = power * log p, the slope is the tilted mean of l', and the curvature is that of -l''
// less the tilted variance of l'. The nodes are spaced for the normal, so a p with a peak that is
// much narrower needs a rule of its own.
Integral ScalarLikelihood::log_expected(const Outcome& outcome, double mean, double variance,
                                        double power) const {
  const double sd = usable_sd(variance);
  const auto log_tilted = [&](double latent, const LogDensity& here) {
    const double z = (latent - mean) / sd;
    return power * here.value - z * z / 2;
  };
  const double mode = tilted_mode(*this, outcome, mean, sd, power);
  const double peak = log_tilted(mode, at(outcome, mode));
  double normal_total = 0;
  double total = 0;
  double slope = 0;
  double second = 0;
  for_each_node(mode, sd, [&](double latent, double width) {
    const LogDensity here = at(outcome, latent);
    const double weight = width * std::exp(log_tilted(latent, here) - peak);
    const double z = (latent - mean) / sd;
    normal_total += width * std::exp(-z * z / 2);
    total += weight;
    slope += weight * power * here.slope;
    second += weight * power * (here.curvature - power * here.slope * here.slope);
  });
  slope /= total;
  // Where the nodes cover the normal too, their error cancels. So an outcome that is certain costs
  // exactly nothing, however great its weight.
  if (std::abs(mode - mean) > sd / 2) normal_total = sd * std::sqrt(2 * kPi);
  return {peak + std::log(total / normal_total), slope,
          std::max(second / total + slope * slope, 0.0)};
}

// The mean of exp(f) is exp(mean + variance / 2). Beyond an sd of 4, it is owed to values of f that
// the posterior all but excludes, so it is kept within the central 95% of them.
void LogLinkLikelihood::predictive_mean(Context& /*context*/, const ConstMatrixRef& mean,
                                        const ConstMatrixRef& variance, MatrixRef out) const {
  constexpr double kUpperLimit = 1.959;  // In standard deviations.
  constexpr double kLargestLog = 300;    // As for the limits of an interval, in R.
  const auto rise = (variance.array() / 2).min(kUpperLimit * variance.array().sqrt());
  out = (mean.array() + rise).min(kLargestLog).exp();
}

double factorial_remainder(double x) {
  constexpr double kLeastForSeries = 30;  // Stirling's series is then right to 1e-13.
  if (x < kLeastForSeries) return x > 0 ? std::lgamma(x + 1) - x * std::log(x) + x : 0;
  const double u = 1 / (x * x);
  return std::log(2 * kPi * x) / 2 + (1.0 / 12 - u * (1.0 / 360 - u / 1260)) / x;
}

}  // namespace bayeskern
