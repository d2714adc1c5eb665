#include <algorithm>
#include <cmath>

#include "likelihood/binary.h"
#include "likelihood/families.h"

namespace bayeskern {
namespace {

// f + Gaussian noise, of which only an interval may be known (Tobin, 1958).
class Censored final : public ScalarLikelihood {
 public:
  explicit Censored(double sd) : sd_(sd) {}

  bool lopsided() const override { return true; }
  double bend_width() const override { return sd_; }

  bool supports(const Outcome& outcome) const override {
    return std::isfinite(outcome.y) && !std::isnan(outcome.censoring);
  }

  double log_peak(const Outcome& outcome) const override {
    return outcome.censoring == 0 ? -std::log(sd_ * std::sqrt(2 * kPi)) : 0;
  }

  LogDensity at(const Outcome& outcome, double latent) const override {
    return with_noise(outcome, latent, sd_);
  }

  // The latent variance adds to the noise's. Under a power, that holds only for an exact outcome.
  Integral log_expected(const Outcome& outcome, double mean, double variance,
                        double power) const override {
    if (outcome.censoring != 0 && power != 1) {
      return from_units(Censored(1).ScalarLikelihood::log_expected(
          in_units(outcome), (mean - outcome.y) / sd_, variance / (sd_ * sd_), power));
    }
    const double noise = sd_ * sd_ / power;
    const LogDensity wider = with_noise(outcome, mean, std::sqrt(noise + variance));
    const double lowered = outcome.censoring == 0 ? std::log1p(variance / noise) / 2 : 0;
    return {wider.value - lowered, wider.slope, wider.curvature};
  }

  void predictive_mean(Context& /*context*/, const ConstMatrixRef& mean,
                       const ConstMatrixRef& /*variance*/, MatrixRef out) const override {
    out = mean;
  }

 protected:
  Integral expected_log_at(const Outcome& outcome, double mean, double variance) const override {
    if (outcome.censoring != 0) {
      return from_units(Censored(1).ScalarLikelihood::expected_log_at(
          in_units(outcome), (mean - outcome.y) / sd_, variance / (sd_ * sd_)));
    }
    const LogDensity here = at(outcome, mean);
    return {here.value - here.curvature * variance / 2, here.slope, here.curvature};
  }

 private:
  static LogDensity with_noise(const Outcome& outcome, double latent, double sd) {
    static const std::shared_ptr<const Link> normal = make_link("probit");
    const double z = (latent - outcome.y) / sd;
    const double end = outcome.censoring / sd;
    const LogDensity unit = end == 0
                                ? LogDensity{-z * z / 2, -z, 1, 0}
                                : normal->log_between(std::min(end, 0.0), std::max(end, 0.0), z);
    return {unit.value, unit.slope / sd, unit.curvature / (sd * sd), unit.skew / (sd * sd * sd)};
  }

  // Quadrature expects a bend of width 1 at 0, so it measures from y, in units of the noise.
  Outcome in_units(const Outcome& outcome) const { return {0, 1, 0, outcome.censoring / sd_}; }
  Integral from_units(const Integral& unit) const {
    return {unit.value, unit.slope / sd_, unit.curvature / (sd_ * sd_)};
  }

  double sd_;
};

}  // namespace

LikelihoodPointer make_censored(const Family& family) {
  return std::make_shared<Censored>(family.parameters[0].value);
}

}  // namespace bayeskern
