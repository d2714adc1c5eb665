#pragma once

#include "linear/posterior.h"

namespace bayeskern {

// For a conjugate likelihood: the target is the outcome, and the curvature is its weights (PRML
// 7.82, 7.83, 7.85).
class GaussianPosterior final : public Posterior {
 public:
  GaussianPosterior(const Design& design, const Response& response) : Posterior(design, response) {
    curvature = response.weights();
    weighted_target = response.weights().cwiseProduct(response.y());
    target_squares = weighted_target.col(0).dot(response.y());
  }

  bool approximate() const override { return false; }

  void update(Context& context, double /*mode_tolerance*/) override {
    WeightBlock& block = blocks.front();
    if (formed()) {
      block.factorize(context);
    } else {
      form_blocks(context);
    }
    block.mean = block.factor.solve(block.projection);
    Vector errors(design.rows());
    block.columns.times(context, block.mean, errors);
    errors = response.y() - errors;
    residual = response.weights().cwiseProduct(errors);
    set_evidence(response.gaussian_log_likelihood(noise.precision, residual.col(0).dot(errors)));
  }
};

}  // namespace bayeskern
