#include <cmath>

#include "likelihood/families.h"
#include "likelihood/scalar.h"

namespace bayeskern {
namespace {

// Counts with the mean m = exp(f) and the variance m + m^2 / size.
class NegativeBinomial final : public LogLinkLikelihood {
 public:
  explicit NegativeBinomial(double size) : size_(size) {}

  bool supports(const Outcome& outcome) const override { return is_count(outcome.y); }

  double log_peak(const Outcome& outcome) const override {
    const double y = outcome.y;
    return factorial_remainder(y + size_) - factorial_remainder(size_) - factorial_remainder(y) -
           std::log1p(y / size_);
  }

  // y log(m / y) - (y + size) log((m + size) / (y + size)).
  LogDensity at(const Outcome& outcome, double latent) const override {
    constexpr double kLargestLog = 600;  // Beyond this, log(m + size) is f, and m may overflow.
    const double beyond = std::max(latent - kLargestLog, 0.0);
    const double mean = std::exp(latent - beyond);
    const double total = outcome.y + size_;
    const double growth = (mean - outcome.y) / total;
    const double log_ratio = growth > -0.5 ? std::log1p(growth) : std::log((mean + size_) / total);
    const double share = mean / (mean + size_);
    const double rest = size_ / (mean + size_);
    const double curvature = total * share * rest;
    return {outcome.y * (latent - outcome.linked) - total * (log_ratio + beyond),
            (outcome.y - mean) * rest, curvature, curvature * (rest - share)};
  }

 private:
  double size_;
};

}  // namespace

LikelihoodPointer make_negbin(const Family& family) {
  return std::make_shared<NegativeBinomial>(family.parameters[0].value);
}

}  // namespace bayeskern
