#pragma once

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
// inverse_link(). The rest follows by loops and quadrature, and may be replaced by closed forms.
class ScalarLikelihood : public Likelihood {
 public:
  virtual LogDensity at(double y, double latent) const = 0;

  // The outcome's mean at a known latent value.
  virtual double inverse_link(double latent) const = 0;

  Index outputs() const final { return 1; }
  double evaluate(Context& context, const Observations& rows, const ConstMatrixRef& latent,
                  MatrixRef slope, MatrixRef curvature) const override;
  Matrix skew(Context& context, const Observations& rows, const ConstMatrixRef& latent,
              const ConstMatrixRef& covariances) const final;
  double expected_log(const Observations& rows, const ConstMatrixRef& mean,
                      const ConstMatrixRef& variance, MatrixRef precision,
                      MatrixRef shift) const final;
  Integral log_expected(double y, double mean, double variance, double power) const override;
  void predictive_mean(Context& context, const ConstMatrixRef& mean, const ConstMatrixRef& variance,
                       MatrixRef out) const override;

 protected:
  // E[log p] for one row.
  virtual Integral expected_log_at(double y, double mean, double variance) const;
};

}  // namespace bayeskern
