#include "likelihood/binary.h"

#include <array>
#include <cmath>

#include "core/errors.h"
#include "likelihood/families.h"
#include "likelihood/normal.h"
#include "simd/primitives.h"

namespace bayeskern {
namespace {

// The mean of logistic(f) for a normal f is P(f > e) for a logistic e. The trapezoid rule, over
// whichever of the two is narrower, has an error that falls exponentially: here below 1e-7.
class LogisticNormalIntegral {
 public:
  double operator()(Context& context, double mean, double sd) {
    if (sd > kWidestNormal) {
      const auto beyond = [&](double e) { return normal_distribution((mean - e) / sd); };
      return logistic_nodes_.unaryExpr(beyond).dot(logistic_weights_);
    }
    odds_ = mean + sd * normal_nodes_.array();
    context.simd().exp(odds_.data(), odds_.size(), -1, 1);
    return (normal_weights_.array() / (1 + odds_.array())).sum();
  }

 private:
  static constexpr double kWidestNormal = 2.5;

  Vector normal_nodes_ = Vector::LinSpaced(32, -6.2, 6.2);
  Vector normal_weights_ = normalized(normal_nodes_.unaryExpr(&normal_density));
  Vector logistic_nodes_ = Vector::LinSpaced(51, -22.5, 22.5);
  Vector logistic_weights_ = normalized(1 / (1 + logistic_nodes_.array().cosh()));
  Vector odds_;

  static Vector normalized(const Vector& weights) { return weights / weights.sum(); }
};

// The probability of a class depends only on the margin, which is f for the second and -f for the
// first. Integrals are taken over the margin, so that swapping the classes mirrors them to the last
// digit.
class Binary : public Link {
 public:
  bool supports(const Outcome& outcome) const final {
    return outcome.y == 1 || outcome.y == kSecond.y;
  }
  Index mean_columns() const final { return 2; }

  LogDensity at(const Outcome& outcome, double latent) const final {
    const double sign = sign_of(outcome.y);
    const LogDensity log_p = log_chance(sign * latent);
    return {log_p.value, sign * log_p.slope, log_p.curvature, sign * log_p.skew};
  }

  Integral log_expected(const Outcome& outcome, double mean, double variance,
                        double power) const final {
    const double sign = sign_of(outcome.y);
    return by_latent(sign, log_expected_chance(sign * mean, variance, power));
  }

 protected:
  static double sign_of(double y) { return 2 * y - 3; }

  virtual Integral log_expected_chance(double margin, double variance, double power) const {
    return ScalarLikelihood::log_expected(kSecond, margin, variance, power);
  }

  // Turns derivatives by the margin into derivatives by f.
  static Integral by_latent(double sign, const Integral& integral) {
    return {integral.value, sign * integral.slope, integral.curvature};
  }

  Integral expected_log_at(const Outcome& outcome, double mean, double variance) const final {
    const double sign = sign_of(outcome.y);
    return by_latent(sign, ScalarLikelihood::expected_log_at(kSecond, sign * mean, variance));
  }

  // It is the rarer class whose probability is computed, so that it keeps its digits.
  static void set_pair(double mean, double rarer, Index row, MatrixRef& probabilities) {
    const Index likelier = mean > 0 ? 1 : 0;
    probabilities(row, likelier) = 1 - rarer;
    probabilities(row, 1 - likelier) = rarer;
  }

 private:
  static constexpr Outcome kSecond{2};
};

// p(second class) = 1 / (1 + exp(-f)).
class Logit final : public Binary {
 public:
  LogDensity log_chance(double margin) const override {
    const double odds = std::exp(-std::abs(margin));
    const double likelier = 1 / (1 + odds);
    const double rarer = odds * likelier;
    const double curvature = likelier * rarer;
    return {std::min(margin, 0.0) - std::log1p(odds), margin < 0 ? likelier : rarer, curvature,
            curvature * std::copysign(likelier - rarer, -margin)};
  }

  // For the logistic function, F(a) - F(b) = F(a) F(-b) (1 - exp(b - a)).
  LogDensity log_between(double lower, double upper, double latent) const override {
    const LogDensity below = log_chance(upper - latent);
    const LogDensity above = log_chance(latent - lower);
    return {below.value + above.value + std::log(-std::expm1(lower - upper)),
            above.slope - below.slope, above.curvature + below.curvature, above.skew - below.skew};
  }

  // The same as at(), on vector instructions, because classifiers spend much of their time here.
  double evaluate(Context& context, const Observations& rows, const ConstMatrixRef& latent,
                  MatrixRef slope, MatrixRef curvature) const override {
    // Of the rarer class, after the exponential.
    Vector odds = (latent.col(0) + rows.offset).cwiseAbs();
    context.simd().exp(odds.data(), odds.size(), -1, 1);
    Vector log_total = odds;
    context.simd().log1p_unit(log_total.data(), log_total.size());

    // log p = min(margin, 0) - log(1 + odds), without branches: labels are hard to predict.
    double log_likelihood = 0;
    for (Index i = 0; i < rows.size(); ++i) {
      const double sign = sign_of(rows.y[i]);
      const double margin = sign * (latent(i, 0) + rows.offset[i]);
      const double likelier = 1 / (1 + odds[i]);
      const double rarer = odds[i] * likelier;
      const double missed = rarer + static_cast<double>(margin < 0) * (likelier - rarer);
      log_likelihood += rows.weights[i] * ((margin - std::abs(margin)) / 2 - log_total[i]);
      slope(i, 0) = rows.weights[i] * sign * missed;
      curvature(i, 0) = rows.weights[i] * likelier * rarer;
    }
    return log_likelihood;
  }

  void predictive_mean(Context& context, const ConstMatrixRef& mean, const ConstMatrixRef& variance,
                       MatrixRef out) const override {
    LogisticNormalIntegral integral;
    for (Index i = 0; i < mean.rows(); ++i) {
      const double rarer = integral(context, -std::abs(mean(i, 0)), std::sqrt(variance(i, 0)));
      set_pair(mean(i, 0), mean(i, 0) == 0 ? 0.5 : rarer, i, out);
    }
  }

 private:
  // On even nodes, the odds and the normal's weights both follow by products, with no exponential.
  // That is ten times as quick as the general rule, which a wide normal or a surprise still needs.
  Integral log_expected_chance(double margin, double variance, double power) const override {
    constexpr double kWidest = 20;
    constexpr double kReach = 8;  // In standard deviations, as is the next.
    constexpr double kMostSurprise = 2;
    const double sd = std::sqrt(variance);
    if (!(power == 1 && sd < kWidest && margin > -kMostSurprise * std::max(sd, 1.0))) {
      return Binary::log_expected_chance(margin, variance, power);
    }
    // A step of 0.7 in the margin, or 0.7 standard deviations, has an error below 1e-10.
    const double step = 0.7 / std::max(sd, 1.0);
    const double fall = std::exp(-step * sd);
    const double bend = std::exp(-step * step);
    double odds = std::exp(kReach * sd - margin);
    double ratio = std::exp(step * (kReach - step / 2));
    double weight = 1;
    Eigen::Array4d sums = Eigen::Array4d::Zero();
    for (int node = static_cast<int>(2 * kReach / step); node >= 0; --node) {
      const double chance = 1 / (1 + odds);
      const double miss = odds * chance;
      sums += weight * Eigen::Array4d(1, miss, chance * miss, chance * miss * (chance - miss));
      odds *= fall;
      weight *= ratio;
      ratio *= bend;
    }
    const double total = sums[0] - sums[1];
    const double slope = sums[2] / total;
    return {std::log1p(-sums[1] / sums[0]), slope, std::max(slope * slope + sums[3] / total, 0.0)};
  }
};

// p(second class) = Phi(f), the standard normal distribution function.
class Probit final : public Binary {
 public:
  LogDensity log_chance(double margin) const override {
    const auto [value, slope] = log_normal_distribution(margin);
    const double curvature = std::clamp(slope * (slope + margin), 0.0, 1.0);
    return {value, slope, curvature, slope * (1 - curvature) - curvature * (slope + margin)};
  }

  void predictive_mean(Context& /*context*/, const ConstMatrixRef& mean,
                       const ConstMatrixRef& variance, MatrixRef out) const override {
    for (Index i = 0; i < mean.rows(); ++i) {
      const double rarer =
          normal_distribution(-std::abs(mean(i, 0)) / std::sqrt(1 + variance(i, 0)));
      set_pair(mean(i, 0), rarer, i, out);
    }
  }
};

// The first three derivatives of F, each divided by F, from those of log F.
std::array<double, 3> relative_derivatives(const LogDensity& log_f) {
  const double slope = log_f.slope;
  return {slope, slope * slope - log_f.curvature,
          slope * (slope * slope - 3 * log_f.curvature) - log_f.skew};
}

// log(F(high) - F(low)), and its derivatives as both move together.
LogDensity log_difference(const Link& link, double low, double high) {
  const LogDensity whole = link.log_chance(high);
  if (std::isinf(low)) return whole;
  const LogDensity part = link.log_chance(low);
  const double kept = -std::expm1(part.value - whole.value);
  std::array<double, 3> d = relative_derivatives(whole);
  const std::array<double, 3> lost = relative_derivatives(part);
  for (std::size_t k = 0; k < d.size(); ++k) d[k] = lost[k] + (d[k] - lost[k]) / kept;
  return {whole.value + std::log(kept), d[0], std::max(d[0] * d[0] - d[1], 0.0),
          d[0] * (3 * d[1] - 2 * d[0] * d[0]) - d[2]};
}

}  // namespace

// By symmetry this is also log(F(f - lower) - F(f - upper)). The form with the smaller terms keeps
// its digits.
LogDensity Link::log_between(double lower, double upper, double latent) const {
  if (2 * latent < lower + upper) return log_difference(*this, latent - upper, latent - lower);
  const LogDensity mirrored = log_difference(*this, lower - latent, upper - latent);
  return {mirrored.value, -mirrored.slope, mirrored.curvature, -mirrored.skew};
}

std::shared_ptr<const Link> make_link(const std::string& name) {
  if (name == "logit") return std::make_shared<Logit>();
  require(name == "probit", "The family has an unknown link.");
  return std::make_shared<Probit>();
}

LikelihoodPointer make_binary(const Family& family) { return make_link(family.name); }

}  // namespace bayeskern
