#pragma once

#include "linear/posterior.h"

namespace bayeskern {

// For any likelihood: a Gaussian at the mode of the posterior (PRML 7.109-7.114), with the target
// t = f + g / B for latent values f and log likelihood gradient g.
//
// With several latent functions the mode is the joint one, but the Hessian keeps only each
// function's own block, so that the cost grows linearly with their number.
class LaplacePosterior final : public Posterior {
 public:
  LaplacePosterior(Context& context, const Design& design, const Response& response);

  bool approximate() const override { return true; }
  void update(Context& context, double mode_tolerance) override;
  void set_guarded(Context& context, bool guarded) override;

 private:
  template <typename Body>
  void for_each_block(Context& context, const Body& body);
  Vector gather(Vector WeightBlock::*part) const;

  void find_mode(Context& context, double tolerance);
  double start(Context& context, const Vector& ridge, Vector& weights);
  void raise_guards(const Vector& latent, const Vector& gradient);
  double log_posterior(Context& context, const Matrix& latent, const Vector& ridge,
                       const Vector& weights);
  Vector slope(Context& context, const Vector& ridge, const Vector& weights);
  void latent_values(Context& context, const Vector& weights, Matrix& latent);
  double longest_step() const;
  void move_latent(Context& context, double size);
  Vector precondition(Context& context, const Vector& vector);
  void linearize(Context& context);

  Matrix latent_;
  Matrix gradient_;
  Matrix anchor_;  // The latent values where the present step began.
  Matrix shift_;   // Of the latent values, along the present direction.
  Vector guards_;  // Each row's least curvature. Empty unless the search is guarded.
};

}  // namespace bayeskern
