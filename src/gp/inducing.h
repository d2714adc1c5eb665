#pragma once

#include <vector>

#include "gp/covariance.h"
#include "gp/sites.h"
#include "linalg/cholesky.h"

namespace bayeskern::gp {

// The factor L of the inducing inputs' covariance, with the least jitter that it needs.
class InducingFactor : public Cholesky {
 public:
  // The covariance must outlive this.
  InducingFactor(Context& context, const Covariance& inducing);

  double jitter() const { return jitter_; }

  // The gradient by the hyperparameters, from a sensitivity to L L' of which the lower triangle is
  // read.
  Vector gradient(Context& context, Matrix sensitivity) const;

 private:
  const Covariance& inducing_;
  double share_ = 0;
  double jitter_ = 0;
};

// The posterior through M inducing inputs. With L the factor of their covariance, a row has the
// features phi = L^-1 k(x), whose weights have the prior N(0, I) and the posterior N(mu, H^-1),
// where H = I + sum of precision * phi phi'. The features leave k(x, x) - phi' phi unexplained.
class InducingPosterior final : public SitePosterior {
 public:
  // The covariances of the rows with themselves, of the rows with the inducing inputs, and of those
  // with themselves. They must outlive this.
  InducingPosterior(Context& context, const Covariance& own, const Covariance& cross,
                    const Covariance& inducing);

  Vector prior_variances() const override { return prior_variances_; }
  void condition(Context& context, const Sites& sites) override;
  const Matrix& means() const override { return means_; }
  Matrix variances(Context& context) const override;
  double divergence() const override;
  void report(Context& context, Wanted wanted, Inference& result) const override;

  // The sum of precision * variance over the rows, which needs no pass over the features.
  double weighted_variance() const;

 private:
  // For one latent function.
  struct Precision {
    Matrix matrix;  // H.
    Cholesky factor;
    Matrix root;  // Of H^-1.
  };

  Index size() const { return factor_.size(); }
  Matrix weighted_sums(Context& context, Index function) const;
  double determined() const;
  Vector gradient(Context& context) const;

  const Covariance& own_;
  const Covariance& cross_;
  InducingFactor factor_;
  std::vector<Matrix> features_;  // In blocks of rows.
  Vector prior_variances_;
  Vector unexplained_;

  Sites sites_;
  std::vector<Precision> precisions_;
  Matrix weights_;
  Matrix means_;
};

// Chooses up to `count` rows as inducing inputs, each at random in proportion to its weight times
// the variance that the earlier ones leave (Chen et al., 2022). It stops when none is left.
IndexList choose_inducing(Context& context, const Covariance& covariance, const Vector& weights,
                          Index count);

}  // namespace bayeskern::gp
