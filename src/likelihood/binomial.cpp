#include <cmath>

#include "likelihood/binary.h"
#include "likelihood/families.h"

namespace bayeskern {
namespace {

// The number of successes in some trials, each of which has the chance F(f).
class Binomial final : public ScalarLikelihood {
 public:
  explicit Binomial(const std::string& link) : link_(make_link(link)) {}

  bool lopsided() const override { return true; }

  bool supports(const Outcome& outcome) const override {
    return is_count(outcome.y) && is_count(outcome.trials - outcome.y);
  }

  double log_peak(const Outcome& outcome) const override {
    return factorial_remainder(outcome.trials) - factorial_remainder(outcome.y) -
           factorial_remainder(outcome.trials - outcome.y);
  }

  LogDensity at(const Outcome& outcome, double latent) const override {
    const LogDensity successes = tally(outcome.y, outcome.trials, latent);
    const LogDensity failures = tally(outcome.trials - outcome.y, outcome.trials, -latent);
    return {successes.value + failures.value, successes.slope - failures.slope,
            successes.curvature + failures.curvature, successes.skew - failures.skew};
  }

  // The proportion of successes.
  void predictive_mean(Context& context, const ConstMatrixRef& mean, const ConstMatrixRef& variance,
                       MatrixRef out) const override {
    Matrix chances(mean.rows(), 2);
    link_->predictive_mean(context, mean, variance, chances);
    out = chances.col(1);
  }

 private:
  // count * log(F(margin) / (count / trials)).
  LogDensity tally(double count, double trials, double margin) const {
    if (count == 0) return {0, 0, 0, 0};
    const LogDensity one = link_->log_chance(margin);
    return {count * (one.value - std::log(count / trials)), count * one.slope,
            count * one.curvature, count * one.skew};
  }

  std::shared_ptr<const Link> link_;
};

}  // namespace

LikelihoodPointer make_binomial(const Family& family) {
  return std::make_shared<Binomial>(family.link);
}

}  // namespace bayeskern
