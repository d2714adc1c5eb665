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

  bool supports(double y) const override { return std::isfinite(y); }
  bool conjugate() const override { return true; }
  Noise noise() const override { return noise_; }
  double inverse_link(double latent) const override { return latent; }

  Vector parameters(const Noise& fitted) const override {
    return Vector::Constant(1, 1 / std::sqrt(fitted.precision));
  }

  LogDensity at(double y, double latent) const override {
    const double beta = noise_.precision;
    const double error = y - latent;
    return {(std::log(beta / (2 * kPi)) - beta * error * error) / 2, beta * error, beta, 0};
  }

  Vector parameter_gradient(const Observations& rows, const ConstMatrixRef& latent) const override {
    const double squares = rows.weights.dot((rows.y - latent.col(0)).cwiseAbs2());
    return Vector::Constant(1, noise_.precision * squares - rows.weights.sum());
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
