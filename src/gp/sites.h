#pragma once

#include <vector>

#include "gp/covariance.h"
#include "gp/dense.h"
#include "gp/inference.h"

namespace bayeskern::gp {

// The Gaussian factors exp(shift f - precision f^2 / 2) that approximate the likelihood, with a row
// for each row of the data and a column for each latent function.
struct Sites {
  Matrix precision;
  Matrix shift;
};

// The posterior q of latent functions that are independent, given their prior and some sites.
class SitePosterior {
 public:
  virtual ~SitePosterior() = default;

  virtual Vector prior_variances() const = 0;

  // The methods below refer to the last sites given here.
  virtual void condition(Context& context, const Sites& sites) = 0;

  // At the training rows.
  virtual const Matrix& means() const = 0;
  virtual Matrix variances(Context& context) const = 0;

  // KL(q || prior).
  virtual double divergence() const = 0;

  // Are the marginals and the divergence those of one Gaussian? Only then is the variational
  // evidence a bound that every good step raises.
  virtual bool is_coherent() const { return true; }

  // Adds the gradient or the blocks. The gradient is right where the sites have settled, because
  // the evidence is then stationary in them.
  virtual void report(Context& context, Wanted wanted, Inference& result) const = 0;

 protected:
  // A likelihood of several functions sees only their differences, so their average settles at 0.
  // Sites would take it there only slowly.
  static void remove_average(Matrix& weights) {
    if (weights.cols() > 1) weights.colwise() -= Vector(weights.rowwise().mean());
  }
};

// The posterior on all the rows. Precisions must be at least least_precisions().
class DensePosterior final : public SitePosterior {
 public:
  DensePosterior(Context& context, const Covariance& covariance);

  Vector prior_variances() const override { return gram_.diagonal(); }
  void condition(Context& context, const Sites& sites) override;
  const Matrix& means() const override { return means_; }
  Matrix variances(Context& /*context*/) const override { return variances_; }
  double divergence() const override;
  void report(Context& context, Wanted wanted, Inference& result) const override;

 private:
  const Covariance& covariance_;
  Matrix gram_;
  std::vector<DenseSystem> systems_;
  Matrix weights_;
  Matrix means_;
  Matrix variances_;
  double effective_parameters_ = 0;
};

}  // namespace bayeskern::gp
