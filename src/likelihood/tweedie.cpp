#include <algorithm>
#include <cmath>

#include "core/errors.h"
#include "likelihood/families.h"
#include "likelihood/scalar.h"

namespace bayeskern {
namespace {

// Amounts with the mean m = exp(f) and the variance phi m^power. Each is the sum of a Poisson
// number of gamma variables, and so may be exactly 0. With a = 2 - power and b = power - 1, that
// number has the mean m^a / (phi a), and each variable has the shape a / b.
class Tweedie final : public LogLinkLikelihood {
 public:
  // `shape` is the squared mean over the variance, at a mean of `unit`.
  Tweedie(double shape, double power, double unit)
      : a_(2 - power), b_(power - 1), precision_(shape * std::pow(unit, -a_)) {
    require(a_ > 0 && b_ > 0, "Tweedie's power must be between 1 and 2.");
  }

  bool supports(const Outcome& outcome) const override {
    return outcome.y >= 0 && std::isfinite(outcome.y);
  }

  // The sum over that number, outwards from its likeliest value (Dunn and Smyth, 2005). Where the
  // terms change slowly, two for each standard deviation give the sum to rounding.
  double log_peak(const Outcome& outcome) const override {
    constexpr int kMostTerms = 50;  // On each side.
    constexpr double kNegligible = 1e-15;
    if (outcome.y == 0) return 0;
    const double rate = size(outcome) / a_;
    const auto log_term = [&](double count) {
      const double shape = count * a_ / b_;
      const double excess = count - rate;
      return (excess - count * std::log1p(excess / rate)) / b_ + std::log(shape) -
             factorial_remainder(count) - factorial_remainder(shape);
    };
    const double middle = std::max(std::round(rate), 1.0);
    const double stride = std::max(std::floor(std::sqrt(rate * b_) / 2), 1.0);
    const double first = log_term(middle);
    double sum = 1;
    for (const double step : {-stride, stride}) {
      double term = 1;
      for (int k = 1; k <= kMostTerms && middle + k * step >= 1 && term > kNegligible; ++k) {
        term = std::exp(log_term(middle + k * step) - first);
        sum += term;
      }
    }
    return first + std::log(stride * sum) - outcome.linked;
  }

  LogDensity at(const Outcome& outcome, double latent) const override {
    return averaged(outcome, latent, 0);
  }

 protected:
  Integral expected_log_at(const Outcome& outcome, double mean, double variance) const override {
    const LogDensity here = averaged(outcome, mean, variance);
    return {here.value, here.slope, here.curvature};
  }

 private:
  // y^a / phi, with 1 in place of a y of 0.
  double size(const Outcome& outcome) const { return precision_ * std::exp(a_ * outcome.linked); }

  // Minus half the scaled deviance, averaged by E[exp(c f)] = exp(c mean + c^2 variance / 2).
  LogDensity averaged(const Outcome& outcome, double mean, double variance) const {
    const double log_ratio = mean - outcome.linked;
    const double scale = size(outcome);
    if (outcome.y == 0) {
      const double pull = scale * std::exp(a_ * (mean + a_ * variance / 2));
      return {-pull / a_, -pull, a_ * pull, a_ * a_ * pull};
    }
    const double up = std::expm1(a_ * (log_ratio + a_ * variance / 2));
    const double down = std::expm1(b_ * (b_ * variance / 2 - log_ratio));
    return {-scale * (up / a_ + down / b_), scale * (down - up),
            scale * (a_ * (1 + up) + b_ * (1 + down)),
            scale * (a_ * a_ * (1 + up) - b_ * b_ * (1 + down))};
  }

  double a_;
  double b_;
  double precision_;  // 1 / phi.
};

}  // namespace

LikelihoodPointer make_tweedie(const Family& family) {
  const auto& own = family.parameters;
  return std::make_shared<Tweedie>(own[0].value, own[1].value, own[2].value);
}

}  // namespace bayeskern
