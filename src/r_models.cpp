#include "linalg/span.h"
#include "linalg/spectrum.h"
#include "linear/laplace_posterior.h"
#include "linear/least_squares.h"
#include "r_convert.h"
#include "smoother/smoother.h"

using namespace bayeskern;

// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_least_squares_factor(SEXP earlier, const Rcpp::List& sources, SEXP values,
                                             SEXP weights, const Rcpp::List& runtime) {
  Context context = r::make_context(runtime);
  return r::wrap_matrix(least_squares_factor(context, r::view_matrix(earlier),
                                             r::make_design(sources), r::view_vector(values),
                                             r::view_vector(weights)));
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_spectrum(SEXP columns, SEXP target, const Rcpp::List& runtime) {
  using Rcpp::Named;
  Context context = r::make_context(runtime);
  const Spectrum spectrum =
      regression_spectrum(context, r::view_matrix(columns), r::view_vector(target));
  return Rcpp::List::create(Named("values") = r::wrap_vector(spectrum.values),
                            Named("vectors") = r::wrap_matrix(spectrum.vectors),
                            Named("projections") = r::wrap_vector(spectrum.projections),
                            Named("rest") = spectrum.rest);
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_orthonormalize(SEXP columns, const Rcpp::List& runtime) {
  Context context = r::make_context(runtime);
  Rcpp::NumericMatrix result = r::wrap_matrix(r::view_matrix(columns));
  orthonormalize(context, Eigen::Map<Matrix>(result.begin(), result.nrow(), result.ncol()));
  return result;
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_invert_triangle(SEXP triangle, const Rcpp::List& runtime) {
  Context context = r::make_context(runtime);
  return r::wrap_matrix(invert_upper_triangle(context, r::view_matrix(triangle)));
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_lasso_path(SEXP factor, SEXP lambdas, const Rcpp::List& runtime) {
  Context context = r::make_context(runtime);
  return r::wrap_matrix(lasso_path(context, r::view_matrix(factor), r::view_vector(lambdas)));
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_laplace(const Rcpp::List& sources, const Rcpp::List& response,
                       const Rcpp::List& blocks, const Rcpp::List& runtime) {
  Context context = r::make_context(runtime);
  const r::LinearProblem problem(sources, response);
  const auto posterior = problem.posterior(context, blocks);
  Rcpp::List result = r::wrap_posterior(context, *posterior);
  if (posterior->outputs() > 1) {
    const Cholesky joint = dynamic_cast<const LaplacePosterior&>(*posterior).joint_factor(context);
    double change = -joint.log_determinant();
    for (const WeightBlock& block : posterior->blocks) change += block.factor.log_determinant();
    result["log_evidence"] = posterior->log_evidence + change / 2;
    result["root"] = r::wrap_matrix(joint.inverse_root(context));
  }
  return result;
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_solve_dual(const Rcpp::List& sources, SEXP values, SEXP ridge, bool with_intercept,
                          const Rcpp::List& runtime) {
  using Rcpp::Named;
  Context context = r::make_context(runtime);
  const DualSolution solution = solve_dual(context, r::make_design(sources), r::view_vector(values),
                                           r::view_vector(ridge), with_intercept);
  return Rcpp::List::create(Named("intercept") = solution.intercept,
                            Named("coefficients") = r::wrap_vector(solution.coefficients),
                            Named("diagonal") = r::wrap_vector(solution.diagonal));
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_local_averages(const Rcpp::List& sources, SEXP targets, SEXP weights, SEXP own_rows,
                              SEXP own_weights, double power, bool transposed,
                              const Rcpp::List& runtime) {
  using Rcpp::Named;
  Context context = r::make_context(runtime);
  const Design kernel = r::make_design(sources);
  const Neighbours neighbours{r::view_matrix(targets), r::view_vector(weights),
                              r::as_indices(own_rows, Rf_xlength(weights)),
                              r::view_vector(own_weights)};
  const LocalAverages averages = local_averages(context, kernel, neighbours, power, transposed);
  return Rcpp::List::create(Named("means") = r::wrap_matrix(averages.means),
                            Named("peak") = r::wrap_vector(averages.peak),
                            Named("own_share") = r::wrap_vector(averages.own_share),
                            Named("neighbours") = r::wrap_vector(averages.neighbours));
}
