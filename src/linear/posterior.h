#pragma once

#include <memory>
#include <vector>

#include "core/context.h"
#include "core/types.h"
#include "likelihood/response.h"
#include "linear/design.h"
#include "linear/weight_block.h"

namespace bayeskern {

// The design columns of one latent function, their prior precisions, and a guess at their weights.
struct BlockPrior {
  IndexList columns;
  Vector alpha;
  Vector mean;
};

// Where a posterior, or a search, begins.
struct Start {
  std::vector<BlockPrior> blocks;  // One for each latent function.
  double noise_precision = 1;
  bool guarded = false;  // See Posterior::set_guarded().

  bool empty() const {
    return std::all_of(blocks.begin(), blocks.end(),
                       [](const BlockPrior& block) { return block.columns.empty(); });
  }
};

// A Gaussian posterior over the weights of a linear model: exact for a conjugate likelihood, and
// otherwise Laplace's approximation. Either way it is that of a weighted regression on a target t,
// which is all that a solver needs to know. A solver changes the blocks and then calls update().
class Posterior {
 public:
  // Mode tolerances, in nats of log posterior left to gain: enough to choose the next step, to
  // find a fixed point of the precisions, and to report.
  static constexpr double kRoughMode = 1e-3;
  static constexpr double kFineMode = 1e-9;
  static constexpr double kExactMode = 1e-15;

  // The design and the response must outlive the posterior.
  Posterior(const Design& design, const Response& response);
  Posterior(const Posterior&) = delete;
  Posterior& operator=(const Posterior&) = delete;
  virtual ~Posterior() = default;

  // Brings the means, factors, residual and evidence into line with the columns, ridges and noise.
  virtual void update(Context& context, double mode_tolerance) = 0;

  // Does the target move when the prior does?
  virtual bool approximate() const = 0;

  // With `guarded`, each row's curvature has a lower bound, so that a row which is flat at the mode
  // still resists a step that would lower its likelihood. Returns whether this changed anything,
  // in which case update() must follow.
  virtual bool set_guarded(bool /*guarded*/) { return false; }

  // Adds columns to one latent function, whose WeightBlock must then be told what to keep().
  void widen(Context& context, Index output, IndexSpan columns) {
    blocks[output].append(context, columns, curvature.col(output), weighted_target.col(output));
  }

  Index outputs() const { return length(blocks); }
  Index weight_count() const;
  Start as_start() const;

  const Design& design;
  const Response& response;
  std::vector<WeightBlock> blocks;
  Noise noise;

  // A row per observation and a column per latent function, all at beta = 1.
  Matrix curvature;        // B.
  Matrix weighted_target;  // B t.
  Matrix residual;         // B (t - Phi mean).

  double target_squares = 0;  // t' B t, for a conjugate likelihood.
  double log_likelihood = 0;  // At the mode.
  double log_evidence = 0;

 protected:
  // Computes each latent function's gram, projection and factor from the curvature and the target.
  void form_blocks(Context& context);
  bool formed() const { return formed_; }

  void set_evidence(double log_likelihood_at_mode);

 private:
  bool formed_ = false;
};

std::unique_ptr<Posterior> make_posterior(Context& context, const Design& design,
                                          const Response& response, const Start& start,
                                          double mode_tolerance);

}  // namespace bayeskern
