#pragma once

#include <optional>

#include "linalg/cholesky.h"
#include "linear/posterior.h"

namespace bayeskern {

// For any likelihood: a Gaussian at the mode of the posterior (PRML 7.109-7.114), with the target
// t = f + g / B for latent values f and log likelihood gradient g.
//
// With several latent functions the mode is the joint one, but the Gaussian keeps only each
// function's own block of the Hessian, so that the cost grows linearly with their number.
class LaplacePosterior final : public Posterior {
 public:
  LaplacePosterior(Context& context, const Design& design, const Response& response);

  bool approximate() const override { return true; }
  void update(Context& context, double mode_tolerance) override;
  bool set_guarded(bool guarded) override;

  // The factor of the whole Hessian of several latent functions (PRML 4.110), at the latest mode.
  Cholesky joint_factor(Context& context) const;

 private:
  Vector gather(Vector WeightBlock::*part) const;
  IndexList offsets() const;

  void find_mode(Context& context, double tolerance);
  Vector start(Context& context, Vector& weights);
  Vector shrink(Context& context, Vector& weights);
  void raise_guards(const Vector& latent, const Vector& gradient);
  Vector move(Context& context, const Vector& step);
  double longest_step() const;
  void join(Context& context);
  Vector solve_blocks(const Vector& vector) const;
  void guard_curvature();
  void linearize(Context& context);

  Matrix latent_;
  Matrix gradient_;
  Matrix anchor_;                  // The latent values where the present step began.
  std::optional<Cholesky> joint_;  // Where it is worth its cost in finding the mode.
  bool guarded_ = false;
  Vector guards_;  // The lower bound on each row's curvature, or empty: see set_guarded().
};

}  // namespace bayeskern
