#pragma once

#include <memory>

#include "core/context.h"
#include "core/types.h"

namespace bayeskern {

// What was observed in one row.
struct Outcome {
  double y;
  double trials = 1;     // If y counts successes.
  double linked = 0;     // y on the latent scale, from Likelihood::linked().
  double censoring = 0;  // The true outcome is between y and y + censoring, which may be infinite.
};

// A view of consecutive rows of the data. A weight is a power of its row's likelihood, so a whole
// one repeats the row. An offset is added to the latent function, if there is only one.
struct Observations {
  ConstVectorRef y;
  ConstVectorRef trials;
  ConstVectorRef linked;
  ConstVectorRef censoring;
  ConstVectorRef weights;
  ConstVectorRef offset;

  Index size() const { return y.size(); }
  Outcome operator[](Index row) const { return {y[row], trials[row], linked[row], censoring[row]}; }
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
// curvature that is never negative, so evaluate() raises such a one to 0. Methods may be called
// from several threads at once, all but log_peak().
class Likelihood {
 public:
  virtual ~Likelihood() = default;

  // The number of latent functions.
  virtual Index outputs() const = 0;

  // Can the outcome take this value? No other method is given one that it cannot.
  virtual bool supports(const Outcome& outcome) const = 0;

  // The outcome on the latent scale, for a family that would otherwise compute it again and again.
  virtual double linked(double /*y*/) const { return 0; }

  // The highest log p that any latent value gives an outcome. Unless the family is conjugate, every
  // other method leaves this out of log p. What remains is never positive and has no unit, so the
  // solvers can judge their progress by it.
  virtual double log_peak(const Outcome& /*outcome*/) const { return 0; }

  // Is y the latent function plus Gaussian noise()? The posterior is then exact, and the solvers
  // find it without iterating.
  virtual bool conjugate() const { return false; }
  virtual Noise noise() const { return {}; }

  // Can a row without curvature lose far more than a few nats by a move of its one latent value?
  virtual bool lopsided() const { return false; }

  // Such a log p bends over about this length of the latent value.
  virtual double bend_width() const { return 1; }

  // Returns the log likelihood, the sum of weight * log p, and writes its slope and curvature by
  // each latent value.
  virtual double evaluate(Context& context, const Observations& rows, const ConstMatrixRef& latent,
                          MatrixRef slope, MatrixRef curvature) const = 0;

  // By how much evaluate() raises each curvature.
  virtual Matrix clipped(const Observations& /*rows*/, const ConstMatrixRef& latent) const {
    return Matrix::Zero(latent.rows(), latent.cols());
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

  // Returns log E[p^power] for one row, which expectation propagation needs, and writes its slope
  // and curvature by each mean.
  virtual double tilted(const Outcome& outcome, const Vector& mean, const Vector& variance,
                        double power, Vector& slope, Vector& curvature) const = 0;

  // Writes the outcome's mean, in mean_columns() columns. For classes, that is the probability of
  // each.
  virtual void predictive_mean(Context& context, const ConstMatrixRef& mean,
                               const ConstMatrixRef& variance, MatrixRef out) const = 0;
  virtual Index mean_columns() const { return outputs(); }
};

using LikelihoodPointer = std::shared_ptr<const Likelihood>;

}  // namespace bayeskern
