#pragma once

#include <cmath>

#include "linear/posterior.h"

namespace bayeskern {

// Regression: the target is the outcome, and the curvature its weights (PRML 7.82, 7.83, 7.85).
class GaussianPosterior final : public Posterior {
 public:
  GaussianPosterior(const Design& design, const Outcome& outcome) : Posterior(design, outcome) {
    curvature = outcome.weights;
    weighted_target = outcome.weights.cwiseProduct(outcome.values);
    target_squares = weighted_target.col(0).dot(outcome.values);
  }

  bool approximate() const override { return false; }

  void update(Context& context, double /*mode_tolerance*/) override {
    WeightBlock& block = blocks.front();
    block.factorize(context);
    block.mean = block.factor.solve(block.projection);
    Vector errors(design.rows());
    block.columns.times(context, block.mean, errors);
    errors = outcome.values - errors;
    residual = outcome.weights.cwiseProduct(errors);
    set_evidence((outcome.weights.sum() * std::log(noise.precision / (2 * kPi)) -
                  noise.precision * residual.col(0).dot(errors)) /
                 2);
  }
};

}  // namespace bayeskern
