#include <cmath>

#include "likelihood/families.h"
#include "likelihood/scalar.h"

namespace bayeskern {
namespace {

// y = f + scale * t, for Student's t. A row with an error beyond scale * sqrt(freedom) has a
// negative curvature: the further off it is, the less it pulls.
class Student final : public ScalarLikelihood {
 public:
  Student(double scale, double freedom)
      : power_(freedom + 1),
        width_(freedom * scale * scale),
        log_peak_(factorial_remainder(power_ / 2) - factorial_remainder(freedom / 2) +
                  ((freedom - 1) * std::log1p(1 / freedom) - 1 - std::log(2 * kPi)) / 2 -
                  std::log(scale)) {}

  bool supports(const Outcome& outcome) const override { return std::isfinite(outcome.y); }
  double log_peak(const Outcome& /*outcome*/) const override { return log_peak_; }

  LogDensity at(const Outcome& outcome, double latent) const override {
    const double error = outcome.y - latent;
    const double total = width_ + error * error;
    const double weight = power_ / total;
    const double share = width_ / total;
    return {-power_ / 2 * std::log1p(error * error / width_), weight * error,
            weight * (2 * share - 1), 2 * weight * (error / total) * (4 * share - 1)};
  }

  void predictive_mean(Context& /*context*/, const ConstMatrixRef& mean,
                       const ConstMatrixRef& /*variance*/, MatrixRef out) const override {
    out = mean;
  }

 protected:
  // log p is convex in the squared error, so Jensen's inequality gives a lower bound. Its site is
  // that of a normal whose precision was averaged (Tipping and Lawrence, 2005): always positive.
  Integral expected_log_at(const Outcome& outcome, double mean, double variance) const override {
    const double error = outcome.y - mean;
    const double square = error * error + variance;
    const double weight = power_ / (width_ + square);
    return {-power_ / 2 * std::log1p(square / width_), weight * error, weight};
  }

 private:
  double power_;
  double width_;
  double log_peak_;
};

}  // namespace

LikelihoodPointer make_student(const Family& family) {
  return std::make_shared<Student>(family.parameters[0].value, family.parameters[1].value);
}

}  // namespace bayeskern
