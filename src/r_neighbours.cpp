#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "gp/approximation.h"
#include "neighbours/posterior.h"
#include "neighbours/search.h"
#include "neighbours/simulation.h"
#include "r_gp.h"
#include "r_kernel.h"

using namespace bayeskern;
using Rcpp::Named;

namespace {

neighbours::Sets view_sets(SEXP sets) {
  require(TYPEOF(sets) == INTSXP && Rf_isMatrix(sets) == TRUE, "Expected a matrix of neighbours.");
  return {INTEGER(sets), Rf_nrows(sets), Rf_ncols(sets)};
}

// Element `place` of a list from bind_prior(), if it has one.
std::optional<gp::Covariance> optional_covariance(const Rcpp::List& prior, R_xlen_t place) {
  if (place >= prior.size()) return std::nullopt;
  return r::make_covariance(prior, place);
}

// A list from bind_neighbours(), which must outlive this.
class BoundPrior {
 public:
  BoundPrior(Context& context, const Rcpp::List& bound)
      : own_(r::make_covariance(bound, 0)),
        cross_(optional_covariance(bound, 1)),
        inducing_(optional_covariance(bound, 2)),
        factor_(inducing_ ? std::make_unique<gp::InducingFactor>(context, *inducing_) : nullptr),
        features_(features(context, cross_, bound)) {
    require(!inducing_ || (own_.parameter_count() == cross_->parameter_count() &&
                           own_.parameter_count() == inducing_->parameter_count()),
            "The inducing inputs and the rows have different kernels.");
  }

  neighbours::Prior prior() const { return {own_, features_}; }

  // Those of any inputs, from their covariance with the inducing inputs and their list's basis.
  neighbours::Features features(Context& context, const std::optional<gp::Covariance>& cross,
                                const Rcpp::List& bound) const {
    require(cross.has_value() == (factor_ != nullptr), "A covariance is missing.");
    return {context, cross ? &*cross : nullptr, factor_.get(), r::view_matrix(bound.attr("basis"))};
  }

 private:
  gp::Covariance own_;
  std::optional<gp::Covariance> cross_;
  std::optional<gp::Covariance> inducing_;
  std::unique_ptr<gp::InducingFactor> factor_;
  neighbours::Features features_;
};

// `layout` has the `sets` of the new rows, their `sequence`, and the `noise` of all the rows.
struct BoundSimulation {
  BoundSimulation(Context& context, const Rcpp::List& bound, const r::Bound& layout)
      : prior(context, bound),
        sets(view_sets(layout["sets"])),
        simulation(context, prior.prior(), sets, r::view_vector(layout["noise"]),
                   r::as_indices(layout["sequence"], sets.cols())) {}

  BoundPrior prior;
  neighbours::Sets sets;
  neighbours::Simulation simulation;
};

neighbours::Observed view_observed(const r::Bound& sites) {
  return {sites.matrix("values"), sites.matrix("noise")};
}

neighbours::Conditioned view_conditioned(const BoundPrior& bound, const r::Bound& posterior) {
  neighbours::Conditioned process{bound.prior(), view_observed(posterior), {}};
  for (SEXP element : posterior.list("weights")) {
    const r::Bound weights(element);
    process.weights.push_back({r::view_vector(weights["mean"]), weights.matrix("root")});
  }
  return process;
}

Rcpp::List wrap_weights(const std::vector<neighbours::Weights>& all) {
  Rcpp::List result;
  for (const neighbours::Weights& weights : all) {
    result.push_back(Rcpp::List::create(Named("mean") = r::wrap_vector(weights.mean),
                                        Named("root") = r::wrap_matrix(weights.root)));
  }
  return result;
}

Rcpp::List wrap_marginals(const neighbours::Marginals& marginals) {
  return Rcpp::List::create(Named("mean") = r::wrap_matrix(marginals.means),
                            Named("variance") = r::wrap_matrix(marginals.variances));
}

// Runs search(queries, sets), which returns the query of each set, on so many rows.
template <typename Search>
Rcpp::List find_sets(Index rows, const r::Bound& asked, const Search& search) {
  const neighbours::Queries queries{r::as_indices(asked["limit"], rows + 1),
                                    r::as_indices(asked["own"], rows)};
  const int size = asked.count("count", 0) + 1;
  Rcpp::IntegerMatrix sets = Rcpp::no_init(size, static_cast<int>(queries.before.size()));
  const Eigen::Map<neighbours::SetMatrix> view(sets.begin(), size, length(queries.before));
  const IndexList order = search(queries, view);
  const IndexList members = asked.flag("renumber") ? neighbours::renumber(rows, view) : IndexList();
  return Rcpp::List::create(Named("sets") = sets, Named("queries") = r::wrap_indices(order),
                            Named("members") = r::wrap_indices(members));
}

}  // namespace

// In the next two, `asked` has the `count` of neighbours, and for each query the `limit` that they
// are below, and perhaps its `own` row. It also says whether to `renumber` the rows.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_nearest(const Rcpp::List& metrics, SEXP asked, const Rcpp::List& runtime) {
  Context context = r::make_context(runtime);
  std::vector<neighbours::Metric> views;
  for (SEXP element : metrics) {
    const r::Bound metric(element);
    views.push_back({metric.matrix("rows"), metric.matrix("queries"), metric.vector("caps"),
                     metric.count("count", 1)});
  }
  require(!views.empty(), "A search needs a metric.");
  return find_sets(views[0].rows.rows(), r::Bound(asked), [&](const auto& queries, auto sets) {
    return neighbours::search_metrics(context, views, queries, sets);
  });
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_most_correlated(const Rcpp::List& kernels, SEXP asked, const Rcpp::List& runtime) {
  require(kernels.size() == 2, "Expected the kernel of the rows, and that of the queries.");
  Context context = r::make_context(runtime);
  const KernelPointer own = r::make_kernel(kernels[0]);
  const KernelPointer cross = r::make_kernel(kernels[1]);
  return find_sets(own->rows(), r::Bound(asked), [&](const auto& queries, auto sets) {
    neighbours::search_correlations(context, *own, *cross, queries, sets);
    return index_range(sets.cols());
  });
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_vecchia(const Rcpp::List& prior, SEXP sets, SEXP sites, bool with_gradient,
                       const Rcpp::List& runtime) {
  Context context = r::make_context(runtime);
  const BoundPrior bound(context, prior);
  const neighbours::Evidence evidence = neighbours::vecchia(
      context, bound.prior(), view_sets(sets), view_observed(r::Bound(sites)), with_gradient);
  return Rcpp::List::create(Named("log_evidence") = evidence.log_evidence,
                            Named("weights") = wrap_weights(evidence.weights),
                            Named("gradient") = r::wrap_vector(evidence.gradient),
                            Named("information") = r::wrap_matrix(evidence.information));
}

// `targets` has the covariances of the new inputs with the rows and with any inducing inputs.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_krige(const Rcpp::List& prior, SEXP sets, SEXP posterior, const Rcpp::List& targets,
                     bool with_variance, const Rcpp::List& runtime) {
  Context context = r::make_context(runtime);
  const BoundPrior bound(context, prior);
  const gp::Covariance cross = r::make_covariance(targets, 0);
  const std::optional<gp::Covariance> inducing = optional_covariance(targets, 1);
  const neighbours::Features features = bound.features(context, inducing, targets);
  return wrap_marginals(neighbours::krige(
      context, view_conditioned(bound, r::Bound(posterior)), view_sets(sets),
      {cross, features, r::view_vector(targets.attr("variances"))}, with_variance));
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_krige_left_out(const Rcpp::List& prior, SEXP sets, SEXP posterior,
                              const Rcpp::List& runtime) {
  Context context = r::make_context(runtime);
  const BoundPrior bound(context, prior);
  return wrap_marginals(neighbours::leave_out(context, view_conditioned(bound, r::Bound(posterior)),
                                              view_sets(sets)));
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_draw_errors(const Rcpp::List& prior, SEXP layout, SEXP normals,
                                    SEXP weight_errors, const Rcpp::List& runtime) {
  Context context = r::make_context(runtime);
  const BoundSimulation bound(context, prior, r::Bound(layout));
  return r::wrap_matrix(
      bound.simulation.draw(context, r::view_matrix(normals), r::view_matrix(weight_errors)));
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_sum_variances(const Rcpp::List& prior, SEXP layout, SEXP slopes, SEXP root,
                                      const Rcpp::List& runtime) {
  Context context = r::make_context(runtime);
  const BoundSimulation bound(context, prior, r::Bound(layout));
  return r::wrap_vector(
      bound.simulation.sum_variances(context, r::view_matrix(slopes), r::view_matrix(root)));
}

// `layout` has each distinct input's neighbours among the `earlier` ones and among all the
// `others`, and in `place` the number of each row's distinct input.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_neighbour_sites(const Rcpp::List& prior, SEXP layout, const Rcpp::List& response,
                               const std::string& method, SEXP start, double tolerance,
                               const std::string& wanted, const Rcpp::List& runtime) {
  Context context = r::make_context(runtime);
  const BoundPrior bound(context, prior);
  const r::Bound parts(layout);
  const neighbours::Sets earlier = view_sets(parts["earlier"]);
  const neighbours::Sets others = view_sets(parts["others"]);
  const Response observed = r::make_response(response);
  const IndexList places = r::as_indices(parts["place"], bound.prior().covariance.rows());
  require(length(places) == observed.size(), "The outcome and the inputs differ in length.");
  neighbours::NeighbourPosterior posterior(context, bound.prior(), earlier, others, places);
  const gp::Inference result =
      gp::approximate(context, r::as_approximation(method), posterior, observed,
                      r::view_matrix(start), r::as_wanted(wanted), tolerance);
  Rcpp::List wrapped = r::wrap_inference(result, observed.log_peak());
  wrapped["values"] = r::wrap_matrix(posterior.observed().values);
  wrapped["noise"] = r::wrap_matrix(posterior.observed().noise);
  wrapped["weights"] = wrap_weights(posterior.weights());
  return wrapped;
}
