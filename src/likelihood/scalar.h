#pragma once

#include <cmath>

#include "likelihood/likelihood.h"

namespace bayeskern {

// log p(y | f) for one row, and its derivatives by f.
struct LogDensity {
  double value;
  double slope;
  double curvature;  // The negative second derivative.
  double skew;       // The derivative of the curvature.
};

// A likelihood with one latent function. A family need only define supports(), at() and
// predictive_mean(). The rest follows by loops and quadrature, and may be replaced by closed forms.
// The methods for one row are given latent values that include its offset.
class ScalarLikelihood : public Likelihood {
 public:
  virtual LogDensity at(const Outcome& outcome, double latent) const = 0;

  Index outputs() const final { return 1; }
  double evaluate(Context& context, const Observations& rows, const ConstMatrixRef& latent,
                  MatrixRef slope, MatrixRef curvature) const override;
  Matrix clipped(const Observations& rows, const ConstMatrixRef& latent) const final;
  Matrix skew(Context& context, const Observations& rows, const ConstMatrixRef& latent,
              const ConstMatrixRef& covariances) const final;
  double expected_log(const Observations& rows, const ConstMatrixRef& mean,
                      const ConstMatrixRef& variance, MatrixRef precision,
                      MatrixRef shift) const final;
  double tilted(const Outcome& outcome, const Vector& mean, const Vector& variance, double power,
                Vector& slope, Vector& curvature) const final;

  // The same for the one latent function.
  virtual Integral log_expected(const Outcome& outcome, double mean, double variance,
                                double power) const;

 protected:
  // The latent value, near `mean`, about which log p bends most. Quadrature looks closely there.
  virtual double bend(const Outcome& /*outcome*/, double /*mean*/) const { return 0; }

  // E[log p] for one row, or a lower bound on it.
  virtual Integral expected_log_at(const Outcome& outcome, double mean, double variance) const;
};

// A likelihood whose outcome has the mean exp(f).
class LogLinkLikelihood : public ScalarLikelihood {
 public:
  bool lopsided() const final { return true; }

  // The logarithm of an outcome of 0 is only ever multiplied by that outcome.
  double linked(double y) const final { return y > 0 ? std::log(y) : 0; }
  void predictive_mean(Context& context, const ConstMatrixRef& mean, const ConstMatrixRef& variance,
                       MatrixRef out) const final;
};

inline bool is_count(double y) { return y >= 0 && std::isfinite(y) && y == std::floor(y); }

// log x! - (x log x - x): what is left of a factorial at the peak of a density. Unlike a difference
// of two lgamma(), it keeps its digits for counts in the billions.
double factorial_remainder(double x);

}  // namespace bayeskern
