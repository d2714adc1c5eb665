#include <cmath>

#include "likelihood/families.h"
#include "likelihood/trials.h"

namespace bayeskern {
namespace {

// The log of the rising factorial a (a + 1) ... (a + count - 1), and the sums over its factors x of
// the first three powers of a / x, from which its derivatives follow.
struct Rising {
  double log = 0;
  double first = 0;
  double second = 0;
  double third = 0;
};

// The asymptotic series of log gamma and its three derivatives, each less its leading term.
Rising series_tails(double x) {
  const double v = 1 / x;
  const double u = v * v;
  return {v * (1.0 / 12 - u * (1.0 / 360 - u * (1.0 / 1260 - u / 1680))),
          -v / 2 - u * (1.0 / 12 - u * (1.0 / 120 - u / 252)),
          -u * (0.5 + v * (1.0 / 6 - u * (1.0 / 30 - u / 42))),
          -u * v * (0.5 + v * (0.25 - u * (1 - u) / 12))};
}

// The count is at least 1. A tiny a may underflow, so its logarithm is given.
Rising rising(double log_a, double count) {
  constexpr double kLeastForSeries = 12;  // The series are then right to 1e-11.
  const double a = std::exp(log_a);
  Rising sum{log_a, 1, 1, 1};
  double taken = 1;
  double product = 1;
  while (taken < count && a + taken < kLeastForSeries) {
    const double share = a / (a + taken);
    product *= a + taken;
    sum.first += share;
    sum.second += share * share;
    sum.third += share * share * share;
    taken += 1;
  }
  sum.log += std::log(product);
  if (taken == count) return sum;

  const double rest = count - taken;
  const double from = a + taken;
  const double to = a + count;
  const double growth = std::log1p(rest / from);
  const double fall = rest / from / to;
  const Rising low = series_tails(from);
  const Rising high = series_tails(to);
  sum.log += rest * (std::log(to) - 1) + (from - 0.5) * growth + high.log - low.log;
  sum.first += a * (growth + high.first - low.first);
  sum.second += a * a * (fall + high.second - low.second);
  sum.third += a * a * a * (fall * (1 / from + 1 / to) / 2 + high.third - low.third);
  return sum;
}

// The trials share a chance, drawn from the beta distribution with the shapes size * F(f) and
// size * (1 - F(f)). So rising factorials take the place of the binomial's powers.
class BetaBinomial final : public TrialsLikelihood {
 public:
  BetaBinomial(const std::string& link, double size)
      : TrialsLikelihood(link), log_size_(std::log(size)) {}

  LogDensity at(const Outcome& outcome, double latent) const override {
    LogDensity density = TrialsLikelihood::at(outcome, latent);
    if (outcome.trials > 0) density.value -= rising(log_size_, outcome.trials).log;
    return density;
  }

 private:
  // The derivatives follow by the chain rule, through the log of the shape.
  LogDensity tally(double count, double log_share, const LogDensity& chance) const override {
    const Rising sum = rising(log_size_ + chance.value, count);
    const double second = sum.first - sum.second;
    const double third = sum.first - 3 * sum.second + 2 * sum.third;
    const double slope = chance.slope;
    return {
        sum.log - count * log_share, sum.first * slope,
        sum.first * chance.curvature - second * slope * slope,
        sum.first * chance.skew + slope * (3 * second * chance.curvature - third * slope * slope)};
  }

  double log_size_;
};

}  // namespace

LikelihoodPointer make_betabinomial(const Family& family) {
  return std::make_shared<BetaBinomial>(family.link, family.parameters[0].value);
}

}  // namespace bayeskern
