#include "linear/posterior.h"

#include <cmath>

#include "core/errors.h"
#include "linear/gaussian_posterior.h"
#include "linear/laplace_posterior.h"

namespace bayeskern {

Posterior::Posterior(const Design& design, const Response& response)
    : design(design), response(response), noise(response.likelihood().noise()) {
  require(response.size() == design.rows(), "The response and the design differ in rows.");
  for (Index k = 0; k < response.outputs(); ++k) {
    blocks.push_back({ColumnSet(design, ColumnSet::kBudget / response.outputs())});
  }
}

Index Posterior::weight_count() const {
  Index count = 0;
  for (const WeightBlock& block : blocks) count += block.size();
  return count;
}

Start Posterior::as_start() const {
  Start start{{}, noise.precision};
  for (const WeightBlock& block : blocks) {
    start.blocks.push_back({block.columns.columns(), noise.precision * block.ridge, block.mean});
  }
  return start;
}

void Posterior::form_blocks(Context& context) {
  context.parallel_for(outputs(), 1, [&](Index k, Index /*one*/) {
    WeightBlock& block = blocks[k];
    block.gram.resize(block.size(), block.size());
    block.projection.resize(block.size());
    block.columns.moments(context, curvature.col(k), weighted_target.col(k), block.gram,
                          block.projection);
    block.factorize(context);
  });
  formed_ = true;
}

void Posterior::set_evidence(double log_likelihood_at_mode) {
  log_likelihood = log_likelihood_at_mode;
  log_evidence = log_likelihood;
  for (const WeightBlock& block : blocks) log_evidence += block.log_occam_factor(noise.precision);
  if (!std::isfinite(log_evidence)) throw NumericalError("The evidence is not a finite number.");
}

std::unique_ptr<Posterior> make_posterior(Context& context, const Design& design,
                                          const Response& response, const Start& start,
                                          double mode_tolerance) {
  require(length(start.blocks) == response.outputs(), "Each latent function needs one prior.");
  std::unique_ptr<Posterior> posterior;
  if (response.likelihood().conjugate()) {
    posterior = std::make_unique<GaussianPosterior>(design, response);
  } else {
    posterior = std::make_unique<LaplacePosterior>(context, design, response);
  }
  posterior->noise.precision = start.noise_precision;
  for (Index k = 0; k < posterior->outputs(); ++k) {
    const BlockPrior& prior = start.blocks[k];
    const Index size = length(prior.columns);
    require(prior.alpha.size() == size && prior.mean.size() == size,
            "Each column needs one precision and one weight.");
    WeightBlock& block = posterior->blocks[k];
    block.columns.append(context, prior.columns);
    block.ridge = prior.alpha / start.noise_precision;
    block.mean = prior.mean;
  }
  posterior->set_guarded(start.guarded);
  posterior->update(context, mode_tolerance);
  return posterior;
}

}  // namespace bayeskern
