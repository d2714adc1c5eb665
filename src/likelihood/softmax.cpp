#include <cmath>

#include "core/errors.h"
#include "likelihood/families.h"
#include "likelihood/normal.h"
#include "simd/primitives.h"

namespace bayeskern {
namespace {

// The least upper bound on E[log sum(exp(f))], for independent f, of the form
// sum(a^2 v) / 2 + log sum(exp(m + (1 - 2 a) v / 2)) (Knowles and Minka, 2011). Its derivatives by
// the means are the shares a, which sum to 1, and those by the variances are a (1 - a) / 2.
struct LogSumBound {
  double value;
  Vector shares;
};

// The best shares solve log a + v a = m + v / 2 - level, at the level where they sum to 1. Both
// equations are convex, so Newton's method descends on them from shares that are too large.
LogSumBound bound_log_sum(const Vector& means, const Vector& variances) {
  using Array = Eigen::ArrayXd;
  constexpr int kMostSteps = 100;
  constexpr double kLastStep = 1e-7;  // Newton's method leaves its square, which is rounding.
  constexpr double kRounding = 1e-13;
  const Array target = means + variances / 2;
  double level = (means - variances / 2).maxCoeff();
  Array logs = (target - level).min(0);
  Array shares = logs.exp();
  for (int outer = 0; outer < kMostSteps; ++outer) {
    for (int inner = 0; inner < kMostSteps; ++inner) {
      const Array bend = variances.array() * shares;
      const Array step = (logs + bend + level - target) / (1 + bend);
      logs -= step;
      shares = logs.exp();
      if (!(step.abs().maxCoeff() > kLastStep)) break;
    }
    const double excess = shares.sum() - 1;
    if (!(excess > kRounding)) break;
    level += excess / (shares / (1 + variances.array() * shares)).sum();
  }
  return {level + (shares.square() * variances.array()).sum() / 2, shares.min(1)};
}

// The softmax is the chance that a class has the largest of f plus Gumbel noise. With normal noise
// instead, that chance is one integral, over the class's own value u:
//   Z = integral of N(u | m_y, s_y^2) * product over the others of Phi((u - m_j) / s_j).
class LargestNormal {
 public:
  // A difference of two noises has a standard deviation of 1.7, where the probit is nearest to the
  // logistic function.
  static constexpr double kNoiseVariance = 1.7 * 1.7 / 2;

  LargestNormal(Index own, const Vector& mean, const Vector& variance)
      : own_(own),
        mean_(mean),
        rates_((variance.array() + kNoiseVariance).rsqrt()),
        slopes_(Vector::Zero(mean.size())),
        curvatures_(slopes_) {}

  // Returns log Z, and writes its slope and curvature by each mean. The integrand falls faster to
  // the left of its mode than a normal of its curvature there, and to the right faster than the
  // class's own normal. The trapezoid rule in asinh(u) serves both.
  double integrate(Vector& slope, Vector& curvature) {
    constexpr int kNodes = 21;
    constexpr double kReach = 5.5;
    const auto [mode, sd, peak] = find_mode();
    const double scale = 3 * sd;
    const double first = std::asinh(-kReach * sd / scale);
    const double step = (std::asinh(kReach / rates_[own_] / scale) - first) / (kNodes - 1);
    double total = 0;
    slope.setZero();
    curvature.setZero();
    for (int node = 0; node < kNodes; ++node) {
      const double rising = std::exp(first + node * step);
      const double value = log_integrand(mode + scale * (rising - 1 / rising) / 2);
      const double weight = (rising + 1 / rising) / 2 * std::exp(value - peak);
      total += weight;
      slope += weight * slopes_;
      curvature += weight * (curvatures_ - slopes_.cwiseAbs2());
    }
    slope /= total;
    curvature = (curvature / total + slope.cwiseAbs2()).cwiseMax(0);
    return peak + std::log(total * step * scale * rates_[own_] / std::sqrt(2 * kPi));
  }

 private:
  struct Mode {
    double place;
    double sd;
    double value;
  };

  // Leaves the derivatives of the product's logarithm by each mean. To raise the class's own is to
  // lower all the others.
  double log_integrand(double u) {
    constexpr double kCertain = 8;  // Phi is then 1 to rounding.
    double value = -std::pow((u - mean_[own_]) * rates_[own_], 2) / 2;
    slopes_.setZero();
    curvatures_.setZero();
    for (Index j = 0; j < mean_.size(); ++j) {
      const double z = (u - mean_[j]) * rates_[j];
      if (j == own_ || z > kCertain) continue;
      const LogDistribution below = log_normal_distribution(z);
      value += below.value;
      slopes_[j] = -below.slope * rates_[j];
      curvatures_[j] = below.slope * (below.slope + z) * rates_[j] * rates_[j];
    }
    slopes_[own_] = -slopes_.sum();
    curvatures_[own_] = curvatures_.sum();
    return value;
  }

  // The slope is convex and falls, so Newton's method rises to its root.
  Mode find_mode() {
    constexpr int kMostSteps = 50;
    constexpr double kLastStep = 0.01;  // In standard deviations.
    const double precision = rates_[own_] * rates_[own_];
    Mode mode{mean_[own_], 0, 0};
    for (int count = 0; count < kMostSteps; ++count) {
      mode.value = log_integrand(mode.place);
      mode.sd = 1 / std::sqrt(precision + curvatures_[own_]);
      const double step = (slopes_[own_] - (mode.place - mean_[own_]) * precision) * mode.sd;
      mode.place += step * mode.sd;
      if (!(step > kLastStep)) break;
    }
    return mode;
  }

  Index own_;
  const Vector& mean_;
  Vector rates_;  // 1 / s.
  Vector slopes_;
  Vector curvatures_;
};

// Classes y = 1, 2, ..., with a latent function each: p(y = k) = exp(f_k) / sum of exp(f_j).
class Softmax final : public Likelihood {
 public:
  explicit Softmax(Index classes) : classes_(classes) {
    require(classes >= 2, "The softmax needs at least two classes.");
  }

  Index outputs() const override { return classes_; }

  bool supports(const Outcome& outcome) const override {
    const double y = outcome.y;
    return y >= 1 && y <= static_cast<double>(classes_) && y == std::floor(y);
  }

  double evaluate(Context& context, const Observations& rows, const ConstMatrixRef& latent,
                  MatrixRef slope, MatrixRef curvature) const override {
    Vector largest = latent.col(0);
    for (Index k = 1; k < classes_; ++k) largest = largest.cwiseMax(latent.col(k));
    Vector total = Vector::Zero(rows.size());
    for (Index k = 0; k < classes_; ++k) {
      slope.col(k) = latent.col(k) - largest;
      context.simd().exp(slope.col(k).data(), rows.size(), 1, 1);
      total += slope.col(k);
    }
    const Vector share = total.cwiseInverse();
    for (Index k = 0; k < classes_; ++k) {
      const auto probability = slope.col(k).array() * share.array();
      curvature.col(k) = rows.weights.array() * probability * (1 - probability);
      slope.col(k) = -rows.weights.array() * probability;
    }

    double log_likelihood = 0;
    for (Index i = 0; i < rows.size(); ++i) {
      log_likelihood +=
          rows.weights[i] * (latent(i, class_of(rows, i)) - largest[i] - std::log(total[i]));
      slope(i, class_of(rows, i)) += rows.weights[i];
    }
    return log_likelihood;
  }

  // d = weight * p, and the slope is weight * (indicator of the class - p).
  Matrix precisions(const Observations& rows, const Matrix& slope,
                    const Matrix& /*curvature*/) const override {
    Matrix result = -slope;
    for (Index i = 0; i < rows.size(); ++i) result(i, class_of(rows, i)) += rows.weights[i];
    return result;
  }

  // With u = diag(S) - 2 S p, the slope by f_c is weight * p_c (u_c - p'u).
  Matrix skew(Context& context, const Observations& rows, const ConstMatrixRef& latent,
              const ConstMatrixRef& covariances) const override {
    Matrix slope(rows.size(), classes_);
    Matrix curvature(rows.size(), classes_);
    evaluate(context, rows, latent, slope, curvature);
    Matrix result = precisions(rows, slope, curvature);
    for (Index i = 0; i < rows.size(); ++i) {
      if (rows.weights[i] == 0) continue;
      const Vector shares = result.row(i) / rows.weights[i];
      const Vector elements = covariances.row(i);
      const ConstMatrixMap covariance(elements.data(), classes_, classes_);
      const Vector spread = covariance.diagonal() - 2 * covariance * shares;
      result.row(i) = shares.array() * (spread.array() - shares.dot(spread)) * rows.weights[i];
    }
    return result;
  }

  double expected_log(const Observations& rows, const ConstMatrixRef& mean,
                      const ConstMatrixRef& variance, MatrixRef precision,
                      MatrixRef shift) const override {
    double sum = 0;
    for (Index i = 0; i < rows.size(); ++i) {
      const double weight = rows.weights[i];
      const LogSumBound bound = bound_log_sum(mean.row(i), variance.row(i));
      const Vector curvature = weight * bound.shares.array() * (1 - bound.shares.array());
      precision.row(i) = curvature;
      shift.row(i) = curvature.cwiseProduct(mean.row(i).transpose()) - weight * bound.shares;
      shift(i, class_of(rows, i)) += weight;
      sum += weight * (mean(i, class_of(rows, i)) - bound.value);
    }
    return sum;
  }

  // The power is taken outside the integral.
  double tilted(const Outcome& outcome, const Vector& mean, const Vector& variance, double power,
                Vector& slope, Vector& curvature) const override {
    const double value = LargestNormal(static_cast<Index>(outcome.y) - 1, mean, variance)
                             .integrate(slope, curvature);
    slope *= power;
    curvature *= power;
    return power * value;
  }

  // p_k = 1 / sum over j of exp(f_j - f_k). Each difference is shrunk by 1 / sqrt(1 + pi v / 8) for
  // its variance v, which for two classes is PRML 4.153-4.154, and the results are normalised.
  void predictive_mean(Context& context, const ConstMatrixRef& mean, const ConstMatrixRef& variance,
                       MatrixRef out) const override {
    out.setOnes();
    Vector odds(mean.rows());
    for (Index k = 0; k < classes_; ++k) {
      for (Index j = 0; j < k; ++j) {
        odds = (mean.col(j) - mean.col(k)).array() /
               (1 + kPi / 8 * (variance.col(j) + variance.col(k)).array()).sqrt();
        context.simd().exp(odds.data(), odds.size(), 1, 1);
        out.col(k) += odds;
        out.col(j) += odds.cwiseInverse();
      }
    }
    out = out.cwiseInverse();
    const Vector total = out.rowwise().sum();
    out.array().colwise() /= total.array();
  }

 private:
  // The column of a row's class.
  static Index class_of(const Observations& rows, Index row) {
    return static_cast<Index>(rows.y[row]) - 1;
  }

  Index classes_;
};

}  // namespace

LikelihoodPointer make_softmax(const Family& family) {
  return std::make_shared<Softmax>(family.outputs);
}

}  // namespace bayeskern
