#pragma once

#include <cmath>
#include <memory>
#include <string>

#include "likelihood/binary.h"

namespace bayeskern {

// The number of successes in some trials, whose chance has the mean F(f).
class TrialsLikelihood : public ScalarLikelihood {
 public:
  explicit TrialsLikelihood(const std::string& link) : link_(make_link(link)) {}

  bool lopsided() const final { return true; }

  bool supports(const Outcome& outcome) const final {
    return is_count(outcome.y) && is_count(outcome.trials - outcome.y);
  }

  // That of the binomial whose chance is the proportion seen, which no mixture exceeds.
  double log_peak(const Outcome& outcome) const final {
    return factorial_remainder(outcome.trials) - factorial_remainder(outcome.y) -
           factorial_remainder(outcome.trials - outcome.y);
  }

  LogDensity at(const Outcome& outcome, double latent) const override {
    const auto side = [&](double count, double margin) {
      if (count == 0) return LogDensity{0, 0, 0, 0};
      return tally(count, std::log(count / outcome.trials), link_->log_chance(margin));
    };
    const LogDensity successes = side(outcome.y, latent);
    const LogDensity failures = side(outcome.trials - outcome.y, -latent);
    return {successes.value + failures.value, successes.slope - failures.slope,
            successes.curvature + failures.curvature, successes.skew - failures.skew};
  }

  // The proportion of successes.
  void predictive_mean(Context& context, const ConstMatrixRef& mean, const ConstMatrixRef& variance,
                       MatrixRef out) const final {
    Matrix chances(mean.rows(), 2);
    link_->predictive_mean(context, mean, variance, chances);
    out = chances.col(1);
  }

 private:
  // What the successes or the failures add, given the logs of their share and of their chance.
  virtual LogDensity tally(double count, double log_share, const LogDensity& chance) const = 0;

  std::shared_ptr<const Link> link_;
};

}  // namespace bayeskern
