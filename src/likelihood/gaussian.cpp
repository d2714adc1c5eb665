#include <cmath>

#include "likelihood/families.h"
#include "likelihood/scalar.h"

namespace bayeskern {
namespace {

// y = f + noise. The one parameter is the noise's standard deviation.
class Gaussian final : public ScalarLikelihood {
 public:
  explicit Gaussian(const Parameter& sd)
      : noise_{std::pow(sd.value, -2), sd.learned, std::pow(sd.least, -2)} {}

  bool supports(const Outcome& outcome) const override { return std::isfinite(outcome.y); }
  bool conjugate() const override { return true; }
  Noise noise() const override { return noise_; }

  LogDensity at(const Outcome& outcome, double latent) const override {
    const double beta = noise_.precision;
    const double error = outcome.y - latent;
    return {(std::log(beta / (2 * kPi)) - beta * error * error) / 2, beta * error, beta, 0};
  }

  void predictive_mean(Context& /*context*/, const ConstMatrixRef& mean,
                       const ConstMatrixRef& /*variance*/, MatrixRef out) const override {
    out = mean;
  }

 private:
  Noise noise_;
};

}  // namespace

LikelihoodPointer make_gaussian(const Family& family) {
  return std::make_shared<Gaussian>(family.parameters[0]);
}

}  // namespace bayeskern
