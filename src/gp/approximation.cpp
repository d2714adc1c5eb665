#include "gp/approximation.h"

#include <cmath>
#include <utility>

#include "gp/anderson.h"

namespace bayeskern::gp {
namespace {

// Limits on Sweep::distance(). The evidence is stationary in the sites, so its error is about the
// square of the distance, and it needs less than the posterior does.
constexpr double kPosteriorTolerance = 1e-6;
constexpr double kEvidenceTolerance = 1e-3;
constexpr double kConverged = 1e-2;  // A search that ends further off is reported as failed.

// Tens of sweeps are usual, so this many mean that the iteration cycles.
constexpr int kMostSweeps = 300;

// The step is halved after a failure, and grows back more slowly, so that it finds a size that
// works. Below the least, none does.
constexpr double kStepGrowth = 1.2;
constexpr double kLeastStep = 1e-4;

// Extrapolation may take a precision this many times below a plain step's, which keeps it positive.
constexpr double kMostUndershoot = 10;

// EP does not approach its fixed point steadily, so its distance may grow by this factor.
constexpr double kMostSetback = 1.5;

// The relative error in the variational bound, from quadrature and rounding.
constexpr double kBoundError = 1e-8;

// A matrix's columns, end to end.
Eigen::Map<const Vector> flat(const Matrix& matrix) { return {matrix.data(), matrix.size()}; }

Vector flatten(const Sites& sites) {
  Vector both(2 * sites.precision.size());
  both << flat(sites.precision), flat(sites.shift);
  return both;
}

// Sites, as precisions and then shifts, and all that follows from them.
struct Sweep {
  Vector sites;
  Vector residual;  // The proposed sites, less these.
  Vector means;
  Vector variances;
  double log_evidence = 0;

  // What a change of sites would do to each marginal by itself: to its log variance, and to its
  // mean in standard deviations.
  Vector effect(const Vector& change) const {
    const auto precisions = change.head(means.size()).array();
    Vector effect(change.size());
    effect << precisions * variances.array(),
        (change.tail(means.size()).array() - precisions * means.array()) * variances.array().sqrt();
    return effect;
  }
  double distance() const { return effect(residual).norm(); }

  // A tolerance is a share of what the sites do. One for each row would stop too early where rows
  // say little by themselves, as rare events do.
  double limit(Wanted wanted, std::optional<double> tolerance) const {
    const double least = wanted == Wanted::kPosterior ? kPosteriorTolerance : kEvidenceTolerance;
    return std::max(least, tolerance ? *tolerance * effect(sites).norm() : 0);
  }
};

class SiteSearch {
 public:
  SiteSearch(Context& context, Approximation method, SitePosterior& posterior,
             const Response& response)
      : context_(context),
        method_(method),
        posterior_(posterior),
        response_(response),
        least_(least_precisions(posterior.prior_variances()).replicate(response.outputs(), 1)) {}

  // The posterior is left at the sweep that is returned.
  Sweep run(const ConstMatrixRef& start, Wanted wanted, std::optional<double> tolerance) {
    Vector first = start.size() > 0 ? Vector(flat(start)) : first_sites();
    require(first.size() == 2 * size(), "The start does not match the rows.");
    first.head(size()) = first.head(size()).cwiseMax(least_);
    Sweep current = sweep(std::move(first));
    AndersonMixer mixer;
    double step = 1;
    for (int count = 0; count < kMostSweeps; ++count) {
      if (current.distance() < current.limit(wanted, tolerance)) return current;
      const auto effect = [&](const Vector& change) { return current.effect(change); };
      Vector sites = mixer.next(context_, current.sites, current.residual, step, effect);
      keep_positive(current, sites);
      Sweep next = sweep(std::move(sites));
      if (is_acceptable(next, current)) {
        current = std::move(next);
        step = std::min(1.0, kStepGrowth * step);
      } else {
        if (!mixer.extrapolated()) step /= 2;
        if (step < kLeastStep) break;
        mixer.forget();
      }
    }
    return sweep(current.sites);
  }

 private:
  Index size() const { return least_.size(); }

  // Those of latent functions known to equal the response's first guess.
  Vector first_sites() const {
    const Matrix guess = response_.first_guess();
    const Matrix zero = Matrix::Zero(guess.rows(), guess.cols());
    return flatten(
        propose_sites(context_, Approximation::kVariational, response_, guess, zero, {zero, zero})
            .sites);
  }

  // Extrapolation may overshoot. A precision is raised without changing the site's slope.
  void keep_positive(const Sweep& current, Vector& sites) const {
    for (Index i = 0; i < size(); ++i) {
      const double smaller = current.sites[i] + std::min(current.residual[i], 0.0);
      const double raised = std::max({sites[i], smaller / kMostUndershoot, least_[i]});
      sites[size() + i] += (raised - sites[i]) * current.means[i];
      sites[i] = raised;
    }
  }

  // The variational bound must not fall. EP has no such bound, so its residual must not grow much.
  bool is_acceptable(const Sweep& next, const Sweep& current) const {
    if (!std::isfinite(next.log_evidence + next.distance())) return false;
    if (method_ != Approximation::kVariational || !posterior_.is_coherent())
      return next.distance() < kMostSetback * current.distance();
    return next.log_evidence >
           current.log_evidence - kBoundError * (1 + std::abs(current.log_evidence));
  }

  Sweep sweep(Vector values) {
    const ConstMatrixMap columns(values.data(), response_.size(), 2 * response_.outputs());
    const Sites sites{columns.leftCols(response_.outputs()),
                      columns.rightCols(response_.outputs())};
    posterior_.condition(context_, sites);
    const Matrix& means = posterior_.means();
    const Matrix variances = posterior_.variances(context_);
    const Proposal proposal = propose_sites(context_, method_, response_, means, variances, sites);

    Vector residual = flatten(proposal.sites) - values;
    const Vector raise = (least_ - flat(proposal.sites.precision)).cwiseMax(0);
    residual.head(size()) += raise;
    residual.tail(size()) += raise.cwiseProduct(flat(means));
    return {std::move(values), std::move(residual), flat(means), flat(variances),
            proposal.log_evidence - posterior_.divergence()};
  }

  Context& context_;
  Approximation method_;
  SitePosterior& posterior_;
  const Response& response_;
  Vector least_;
};

}  // namespace

Inference approximate(Context& context, Approximation method, SitePosterior& posterior,
                      const Response& response, const ConstMatrixRef& start, Wanted wanted,
                      std::optional<double> tolerance) {
  const Sweep last = SiteSearch(context, method, posterior, response).run(start, wanted, tolerance);

  Inference result;
  result.log_evidence = last.log_evidence;
  result.converged = last.distance() < std::max(kConverged, last.limit(wanted, tolerance));
  result.state = ConstMatrixMap(last.sites.data(), response.size(), 2 * response.outputs());
  Matrix slopes = posterior.means();
  Matrix curvatures = slopes;
  result.log_likelihood = response.likelihood().evaluate(context, response.rows(),
                                                         posterior.means(), slopes, curvatures);
  posterior.report(context, wanted, result);
  if (wanted == Wanted::kGradient) {
    // The evidence is stationary in the sites, so only the rows' own integrals change.
    const ConstMatrixMap variances(last.variances.data(), response.size(), response.outputs());
    const Sites sites{result.state.leftCols(response.outputs()),
                      result.state.rightCols(response.outputs())};
    const Approximation integral =
        method == Approximation::kExpectationPropagation ? method : Approximation::kVariational;
    result.family_gradient = response.parameter_gradient([&](const Response& other) {
      return propose_sites(context, integral, other, posterior.means(), variances, sites)
          .log_evidence;
    });
  }
  return result;
}

}  // namespace bayeskern::gp
