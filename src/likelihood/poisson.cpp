#include <cmath>

#include "likelihood/families.h"
#include "likelihood/scalar.h"
#include "simd/primitives.h"

namespace bayeskern {
namespace {

// Counts whose variance is their mean, exp(f).
class Poisson final : public LogLinkLikelihood {
 public:
  bool supports(const Outcome& outcome) const override { return is_count(outcome.y); }
  double log_peak(const Outcome& outcome) const override { return -factorial_remainder(outcome.y); }

  LogDensity at(const Outcome& outcome, double latent) const override {
    const double mean = std::exp(latent);
    const double log_ratio = latent - outcome.linked;
    const double excess = outcome.y > 0 ? outcome.y * std::expm1(log_ratio) : mean;
    return {outcome.y * log_ratio - excess, -excess, mean, mean};
  }

  // The same as at(), on vector instructions. The plain difference of a large count and its mean
  // would lose the digits that a line search needs, so those go the slow way.
  double evaluate(Context& context, const Observations& rows, const ConstMatrixRef& latent,
                  MatrixRef slope, MatrixRef curvature) const override {
    constexpr double kLargeCount = 1000;
    const Vector logs = latent.col(0) + rows.offset;
    Vector means = logs;
    context.simd().exp(means.data(), means.size(), 1, 1);
    double log_likelihood = 0;
    for (Index i = 0; i < rows.size(); ++i) {
      const double y = rows.y[i];
      const double excess = y < kLargeCount ? means[i] - y : -at(rows[i], logs[i]).slope;
      log_likelihood += rows.weights[i] * (y * (logs[i] - rows.linked[i]) - excess);
      slope(i, 0) = -rows.weights[i] * excess;
      curvature(i, 0) = rows.weights[i] * means[i];
    }
    return log_likelihood;
  }

 protected:
  // E[exp(f)] = exp(mean + variance / 2).
  Integral expected_log_at(const Outcome& outcome, double mean, double variance) const override {
    const LogDensity here = at(outcome, mean + variance / 2);
    return {here.value - outcome.y * variance / 2, here.slope, here.curvature};
  }
};

}  // namespace

LikelihoodPointer make_poisson(const Family& /*family*/) { return std::make_shared<Poisson>(); }

}  // namespace bayeskern
