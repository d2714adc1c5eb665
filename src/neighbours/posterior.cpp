#include "neighbours/posterior.h"

#include <utility>

namespace bayeskern::neighbours {

NeighbourPosterior::NeighbourPosterior(Context& context, const Prior& prior, const Sets& earlier,
                                       const Sets& others, IndexList place_of_row)
    : prior_(prior),
      earlier_(earlier),
      others_(others),
      place_of_row_(std::move(place_of_row)),
      prior_variances_(select(prior.covariance.diagonal(context), place_of_row_)) {
  require(others.cols() == prior.covariance.rows(), "Each place needs its neighbours.");
}

void NeighbourPosterior::condition(Context& context, const gp::Sites& sites) {
  Matrix precision = Matrix::Zero(others_.cols(), sites.shift.cols());
  Matrix shift = precision;
  for (Index i = 0; i < length(place_of_row_); ++i) {
    precision.row(place_of_row_[i]) += sites.precision.row(i);
    shift.row(place_of_row_[i]) += sites.shift.row(i);
  }
  noise_ = precision.cwiseInverse();
  values_ = shift.cwiseProduct(noise_);

  Evidence evidence;
  evidence.weights.resize(values_.cols());
  if (has_features()) evidence = vecchia(context, prior_, earlier_, observed(), false);
  weights_ = std::move(evidence.weights);
  Conditioned process{prior_, observed(), {}};
  for (const Weights& own : weights_) {
    process.weights.push_back(
        {{own.mean.data(), own.mean.size()}, {own.root.data(), own.root.rows(), own.root.cols()}});
  }
  const Marginals cavities = leave_out(context, process, others_);
  Eigen::ArrayXXd means = Matrix::Zero(precision.rows(), precision.cols());
  Eigen::ArrayXXd variances = means;
  for (Index i = 0; i < others_.cols(); ++i) {
    const Index place = others_(others_.rows() - 1, i) - 1;
    means.row(place) = cavities.means.row(i);
    variances.row(place) = cavities.variances.row(i);
  }
  variances /= 1 + precision.array() * variances;
  means += variances * (shift.array() - precision.array() * means);
  effective_parameters_ = (precision.array() * variances).sum();

  // KL(q || prior) = E log p(outcomes | f) - log p(outcomes), with the sites as the outcomes.
  const auto squares = (values_.array() - means).square() + variances;
  divergence_ = -((2 * kPi * noise_.array()).log() + precision.array() * squares).sum() / 2 -
                evidence.log_evidence;
  marginals_ = {select_rows(means.matrix(), place_of_row_),
                select_rows(variances.matrix(), place_of_row_)};
  remove_average(marginals_.means);
}

void NeighbourPosterior::report(Context& context, gp::Wanted wanted, gp::Inference& result) const {
  result.effective_parameters = effective_parameters_;
  if (has_features() && wanted != gp::Wanted::kGradient) return;
  const Evidence evidence =
      vecchia(context, prior_, earlier_, observed(), wanted == gp::Wanted::kGradient);
  if (!has_features()) result.log_evidence += evidence.log_evidence;
  result.gradient = evidence.gradient.head(std::max<Index>(evidence.gradient.size() - 1, 0));
}

}  // namespace bayeskern::neighbours
