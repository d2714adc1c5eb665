#pragma once

#include "core/context.h"
#include "core/types.h"
#include "linalg/cholesky.h"
#include "linear/posterior.h"
#include "rvm/column_evidence.h"

namespace bayeskern {

// The evidence of a regression on a working set of W columns, as their prior variances change one
// at a time. The rows of the data appear only through the Gram matrix.
//
// It is the sweep operator on one symmetric matrix, with the target as a further column. For
// columns a, b in the model and i, j out of it, and C the marginal covariance of the target,
//
//   R(a, b) = -Sigma(a, b)    R(a, i) = (Sigma Phi' B phi_i)(a)    R(i, j) = phi_i' C^-1 phi_j
//   R(a, t) = mean(a)         R(i, t) = phi_i' C^-1 t              R(t, t) = t' C^-1 t
//
// Adding, deleting and re-estimating are then the same rank-one update. Updates are saved up and
// applied as one matrix product. All is at beta = 1, so a learned noise precision has the closed
// form N / R(t, t) and follows every step for free.
class Sweep {
 public:
  // Works on one latent function of the posterior, which must not change meanwhile. `charges` has
  // the penalty on the log evidence for having each column in the model.
  Sweep(Context& context, const Posterior& posterior, Index output, Vector charges);

  Index size() const { return block_.size(); }
  const Vector& variances() const { return variances_; }
  IndexList model_columns() const;
  const Vector& means() const { return target_; }  // Of the columns in the model.
  double charge(Index column) const { return charges_[column]; }
  double noise_precision() const { return noise_.precision; }

  // The log evidence less those penalties, up to a constant.
  double objective() const { return objective(log_determinant_, misfit_); }

  ColumnEvidence evidence(Index column) const {
    const double variance = variances_[column];
    const double squared_target = noise_.precision * target_[column] * target_[column];
    if (variance == 0) return {diagonal_[column], squared_target, squared_norms_[column]};
    const double precision = -1 / diagonal_[column];
    return {precision - ridges_[column], squared_target * precision * precision,
            squared_norms_[column]};
  }

  // For each column, an upper bound on the evidence that any change to its variance can gain.
  void bound_gains(Vector& bounds) const;

  // Recomputes everything for these variances, which clears the rounding that updates gather.
  void reset(Vector variances);

  // What objective() would be after a reset, at a small part of the cost.
  double recomputed_objective() const;

  void set_variance(Index column, double variance);
  void set_noise(const Noise& noise);

 private:
  void read_column(Index slot, VectorRef out) const;
  void write_column(Index slot, const ConstVectorRef& values, double factor);
  void learn_noise();
  double best_precision(double misfit) const;
  double objective(double log_determinant, double misfit) const;
  Cholesky factorize(IndexSpan inside) const;
  Vector whiten_target(const Cholesky& factor, IndexSpan inside) const;

  Context& context_;
  const WeightBlock& block_;
  double row_count_;
  double target_squares_;
  Noise noise_;

  // By column.
  Vector charges_;
  Vector squared_norms_;
  Vector variances_;
  Vector ridges_;
  Vector diagonal_;
  Vector target_;
  IndexList slots_;

  // By slot: off the diagonal, R = lower_ + pending_ diag(pending_scales_) pending_'.
  Matrix lower_;
  Matrix pending_;
  Vector pending_scales_;
  Index pending_count_ = 0;

  double misfit_ = 0;           // R(t, t).
  double log_determinant_ = 0;  // Of C.
};

}  // namespace bayeskern
