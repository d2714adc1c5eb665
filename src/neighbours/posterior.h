#pragma once

#include "gp/sites.h"
#include "neighbours/kriging.h"

namespace bayeskern::neighbours {

// The nearest-neighbour posterior, given a Gaussian site for each row. The sites of rows with equal
// inputs are multiplied into one, which acts as an outcome with a noise of 1 / precision. The
// marginal at each distinct input is its own site times the prediction from the nearest others.
class NeighbourPosterior final : public gp::SitePosterior {
 public:
  // The prior is that of the distinct inputs, and `place_of_row` says which of them each row has.
  // Each has neighbours among the `earlier` ones, and among all the `others`. The prior and the
  // sets must outlive this.
  NeighbourPosterior(Context& context, const Prior& prior, const Sets& earlier, const Sets& others,
                     IndexList place_of_row);

  Vector prior_variances() const override { return prior_variances_; }
  void condition(Context& context, const gp::Sites& sites) override;
  const Matrix& means() const override { return marginals_.means; }
  Matrix variances(Context& /*context*/) const override { return marginals_.variances; }
  double divergence() const override { return divergence_; }
  bool is_coherent() const override { return false; }
  void report(Context& context, gp::Wanted wanted, gp::Inference& result) const override;

  // The sites of the distinct inputs, as outcomes with noise.
  Observed observed() const { return {values_, noise_}; }
  const std::vector<Weights>& weights() const { return weights_; }

 private:
  // Without features a sweep needs no pass over the earlier neighbours. So divergence() then lacks
  // the evidence of the sites, which report() adds.
  bool has_features() const { return prior_.features.size() > 0; }

  Prior prior_;
  const Sets& earlier_;
  const Sets& others_;
  IndexList place_of_row_;
  Vector prior_variances_;

  Matrix values_;
  Matrix noise_;
  std::vector<Weights> weights_;
  Marginals marginals_;  // At the rows.
  double divergence_ = 0;
  double effective_parameters_ = 0;
};

}  // namespace bayeskern::neighbours
