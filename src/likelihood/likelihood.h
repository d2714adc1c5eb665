#pragma once

#include <memory>
#include <stdexcept>

#include "core/context.h"
#include "core/types.h"

namespace bayeskern {

// A view of consecutive rows of the data. A weight is a power of its row's likelihood, so a whole
// one repeats the row.
struct Observations {
  ConstVectorRef y;
  ConstVectorRef weights;

  Index size() const { return y.size(); }
};

// The precision beta of Gaussian noise. Where there is no such noise, beta stays at 1.
struct Noise {
  double precision = 1;
  bool learned = false;
  double max_precision = 1;  // Bounds a learned precision, for data without noise.
};

// An integral over a normal latent value, and its slope and curvature as a function of the mean.
struct Integral {
  double value = 0;
  double slope = 0;
  double curvature = 0;
};

// The probability p(y | f) of an outcome y, given the values f of the latent functions at its row.
// A family with one latent function derives from ScalarLikelihood, which supplies most of this.
//
// Matrices have a row for each observation and a column for each latent function. "Slope" is the
// first derivative by f, and "curvature" is the negative of the second. The solvers rely on a
// curvature that is never negative. Methods may be called from several threads at once.
class Likelihood {
 public:
  virtual ~Likelihood() = default;

  // The number of latent functions.
  virtual Index outputs() const = 0;

  // Can the outcome take this value? No other method is given one that it cannot.
  virtual bool supports(double y) const = 0;

  // Is y the latent function plus Gaussian noise()? The posterior is then exact, and the solvers
  // find it without iterating.
  virtual bool conjugate() const { return false; }
  virtual Noise noise() const { return {}; }

  // The family's own parameters in R's order, once a solver has ended at the `fitted` noise.
  virtual Vector parameters(const Noise& /*fitted*/) const { return {}; }

  // Latent values at which an iteration may begin, like glm()'s `etastart`. Zero will do unless a
  // Newton step from there can overflow, as it can under a log link.
  virtual Matrix first_guess(const Observations& rows) const {
    return Matrix::Zero(rows.size(), outputs());
  }

  // Returns the log likelihood, the sum of weight * log p, and writes its slope and curvature by
  // each latent value.
  virtual double evaluate(Context& context, const Observations& rows, const ConstMatrixRef& latent,
                          MatrixRef slope, MatrixRef curvature) const = 0;

  // The gradient of the log likelihood by the logarithms of parameters().
  virtual Vector parameter_gradient(const Observations& /*rows*/,
                                    const ConstMatrixRef& /*latent*/) const {
    return {};
  }

  // From what evaluate() wrote, the numbers d that give each row's whole curvature matrix W. For
  // one function W = d. For several the solvers know one form, W = diag(d) - d d' / sum(d), where
  // d is the row's weight times the outcome's mean.
  virtual Matrix precisions(const Observations& /*rows*/, const Matrix& /*slope*/,
                            const Matrix& curvature) const {
    return curvature;
  }

  // The third derivative: the slope of trace(S W) by each latent value, for a fixed symmetric
  // matrix S at each row. Element (c, d) of S is in column c + d * outputs() of `covariances`.
  virtual Matrix skew(Context& context, const Observations& rows, const ConstMatrixRef& latent,
                      const ConstMatrixRef& covariances) const = 0;

  // In the rest, the latent values are independent normals with a `mean` and a `variance`.

  // Returns the expected log likelihood, or a lower bound on it. Writes the Gaussian sites
  // exp(shift f - precision f^2 / 2) whose logarithms have the same expected slope and curvature.
  virtual double expected_log(const Observations& rows, const ConstMatrixRef& mean,
                              const ConstMatrixRef& variance, MatrixRef precision,
                              MatrixRef shift) const = 0;

  // log E[p^power] for one row, which expectation propagation needs.
  virtual Integral log_expected(double /*y*/, double /*mean*/, double /*variance*/,
                                double /*power*/) const {
    throw std::invalid_argument("Expectation propagation needs a single latent function.");
  }

  // Writes the outcome's mean, in mean_columns() columns. For classes, that is the probability of
  // each.
  virtual void predictive_mean(Context& context, const ConstMatrixRef& mean,
                               const ConstMatrixRef& variance, MatrixRef out) const = 0;
  virtual Index mean_columns() const { return outputs(); }
};

using LikelihoodPointer = std::shared_ptr<const Likelihood>;

}  // namespace bayeskern
