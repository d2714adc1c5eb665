#include <string>

#include "r_convert.h"
#include "rvm/augmented.h"
#include "rvm/reestimate.h"
#include "rvm/sequential.h"
#include "rvm/sweep.h"

using namespace bayeskern;

namespace {

SolverSettings make_settings(const Rcpp::List& list, const r::LinearProblem& problem) {
  const Design& design = problem.design();
  SolverSettings settings;
  settings.unsampled = r::as_indices(list["unsampled"], design.columns());
  settings.sampled = r::as_indices(list["sampled"], design.columns());
  settings.own_columns = r::as_indices(list["own_columns"], design.columns());
  require(settings.own_columns.empty() || length(settings.own_columns) == design.rows(),
          "Every row needs a column of its own, or none does.");
  settings.exhaustive = Rcpp::as<bool>(list["exhaustive"]);
  settings.nearly_solved = Rcpp::as<bool>(list["nearly_solved"]);
  settings.rough = Rcpp::as<bool>(list["rough"]);
  settings.tolerance = Rcpp::as<double>(list["tolerance"]);
  settings.max_iterations = Rcpp::as<int>(list["max_iterations"]);
  settings.max_weights = Rcpp::as<double>(list["max_weights"]);
  settings.memory_limit = Rcpp::as<double>(list["memory_limit"]);
  settings.unsampled_charges = r::view_vector(list["unsampled_charges"]);
  settings.sampled_charge = Rcpp::as<double>(list["sampled_charge"]);
  settings.shape = Rcpp::as<double>(list["shape"]);
  settings.rate = Rcpp::as<double>(list["rate"]);
  if (list.containsElementNamed("report")) {
    settings.report = [report = Rcpp::as<Rcpp::Function>(list["report"]),
                       peak = problem.response().log_peak()](const Iteration& state) {
      report(state.log_evidence + peak, static_cast<int>(state.weights));
    };
  }
  return settings;
}

Rcpp::List wrap_trace(const std::vector<Iteration>& trace, double peak) {
  Rcpp::NumericVector log_evidence(length(trace));
  Rcpp::IntegerVector weights(length(trace));
  for (Index i = 0; i < length(trace); ++i) {
    log_evidence[i] = trace[i].log_evidence + peak;
    weights[i] = static_cast<int>(trace[i].weights);
  }
  return Rcpp::List::create(Rcpp::Named("log_evidence") = log_evidence,
                            Rcpp::Named("weights") = weights);
}

}  // namespace

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_rvm(const Rcpp::List& sources, const Rcpp::List& response, const Rcpp::List& start,
                   const Rcpp::List& solver, const Rcpp::List& runtime) {
  Context context = r::make_context(runtime);
  const r::LinearProblem problem(sources, response);
  const SolverSettings settings = make_settings(solver, problem);
  const Solution solution =
      Rcpp::as<std::string>(solver["algorithm"]) == "reestimate"
          ? solve_by_reestimation(context, problem.design(), problem.response(), settings)
          : solve_sequentially(context, problem.design(), problem.response(), settings,
                               problem.start(start));
  Rcpp::List result = r::wrap_posterior(context, *solution.posterior);
  result["converged"] = solution.converged;
  result["searched"] = static_cast<int>(solution.candidates_searched);
  result["trace"] = wrap_trace(solution.trace, problem.response().log_peak());
  return result;
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_rvm_augmented_variance(const Rcpp::List& training,
                                               const Rcpp::List& new_rows, const Rcpp::List& model,
                                               const Rcpp::List& runtime) {
  Context context = r::make_context(runtime);
  const auto number = [&](const char* name) { return Rcpp::as<double>(model[name]); };
  return r::wrap_vector(augmented_variance(
      context, {r::make_design(training), r::make_design(new_rows),
                r::view_vector(model["weights"]), r::view_matrix(model["root"]),
                number("noise_precision"), number("outcome_variance"), number("peak")}));
}

// Sets the precisions of `columns` in turn by rank-one updates, starting from the empty model,
// and reports s and q^2 of every column. This lets tests see inside the solver.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_rvm_steps(const Rcpp::List& sources, const Rcpp::List& response,
                         const Rcpp::List& empty, SEXP columns, SEXP alphas,
                         const Rcpp::List& runtime) {
  Context context = r::make_context(runtime);
  const r::LinearProblem problem(sources, response);
  const auto posterior = problem.posterior(context, empty);
  const Index count = problem.design().columns();
  const IndexList steps = r::as_indices(columns, count);
  const Vector alpha = r::view_vector(alphas);
  require(posterior->weight_count() == 0 && alpha.size() == length(steps),
          "Steps start from the empty model, and each needs a precision.");
  posterior->widen(context, 0, index_range(count));

  Sweep sweep(context, *posterior, 0, Vector::Zero(count));
  const double beta = sweep.noise_precision();
  const double offset = posterior->log_evidence - sweep.objective();
  for (Index i = 0; i < length(steps); ++i) sweep.set_variance(steps[i], beta / alpha[i]);
  Rcpp::NumericVector sparsity(sweep.size());
  Rcpp::NumericVector squared_quality(sweep.size());
  for (Index j = 0; j < sweep.size(); ++j) {
    sparsity[j] = beta * sweep.evidence(j).sparsity;
    squared_quality[j] = beta * sweep.evidence(j).squared_quality;
  }
  return Rcpp::List::create(Rcpp::Named("sparsity") = sparsity,
                            Rcpp::Named("squared_quality") = squared_quality,
                            Rcpp::Named("log_evidence") = sweep.objective() + offset);
}
