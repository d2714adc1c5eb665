#include <cmath>

#include "likelihood/families.h"
#include "likelihood/scalar.h"

namespace bayeskern {
namespace {

// Positive numbers with the mean m = exp(f) and the variance m^2 / shape.
class Gamma final : public LogLinkLikelihood {
 public:
  explicit Gamma(double shape) : shape_(shape) {}

  bool supports(const Outcome& outcome) const override {
    return outcome.y > 0 && std::isfinite(outcome.y);
  }

  double log_peak(const Outcome& outcome) const override {
    return std::log(shape_) - factorial_remainder(shape_) - outcome.linked;
  }

  // shape (log(y / m) - y / m + 1).
  LogDensity at(const Outcome& outcome, double latent) const override {
    const double log_ratio = outcome.linked - latent;
    const double excess = std::expm1(log_ratio);
    const double curvature = shape_ * std::exp(log_ratio);
    return {shape_ * (log_ratio - excess), shape_ * excess, curvature, -curvature};
  }

 protected:
  // E[exp(-f)] = exp(variance / 2 - mean).
  Integral expected_log_at(const Outcome& outcome, double mean, double variance) const override {
    const LogDensity here = at(outcome, mean - variance / 2);
    return {here.value - shape_ * variance / 2, here.slope, here.curvature};
  }

 private:
  double shape_;
};

}  // namespace

LikelihoodPointer make_gamma(const Family& family) {
  return std::make_shared<Gamma>(family.parameters[0].value);
}

}  // namespace bayeskern
