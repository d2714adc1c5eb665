#include "r_convert.h"

using namespace bayeskern;

namespace {

ConstMatrixMap view_latent(SEXP latent, const Response& response) {
  const ConstMatrixMap values = r::view_matrix(latent);
  require(values.rows() == response.size() && values.cols() == response.outputs(),
          "The latent values do not suit the response.");
  return values;
}

}  // namespace

// The outcome's mean, averaged over independent normal latent values.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_predictive_mean(const Rcpp::List& family, SEXP mean, SEXP variance,
                                        const Rcpp::List& runtime) {
  Context context = r::make_context(runtime);
  const LikelihoodPointer likelihood = make_likelihood(r::read_family(family));
  const ConstMatrixMap means = r::view_matrix(mean);
  const ConstMatrixMap variances = r::view_matrix(variance);
  require(means.cols() == likelihood->outputs() && variances.cols() == means.cols() &&
              variances.rows() == means.rows(),
          "The latent values do not suit the family.");
  Matrix result(means.rows(), likelihood->mean_columns());
  context.parallel_for(means.rows(), Design::kBlockRows, [&](Index start, Index size) {
    likelihood->predictive_mean(context, means.middleRows(start, size),
                                variances.middleRows(start, size), result.middleRows(start, size));
  });
  return r::wrap_matrix(result);
}

// The log likelihood and its derivatives, as the solvers see them.
// Each matrix holds the derivatives by its column's own latent function, with the rows' weights.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_likelihood(const Rcpp::List& response, SEXP latent, const Rcpp::List& runtime) {
  using Rcpp::Named;
  Context context = r::make_context(runtime);
  const Response observed = r::make_response(response);
  const Likelihood& likelihood = observed.likelihood();
  const Index outputs = likelihood.outputs();
  const ConstMatrixMap values = view_latent(latent, observed);

  Matrix slope(observed.size(), outputs);
  Matrix curvature(observed.size(), outputs);
  const double value = likelihood.evaluate(context, observed.rows(), values, slope, curvature);
  return Rcpp::List::create(
      Named("value") = value + observed.log_peak(), Named("slope") = r::wrap_matrix(slope),
      Named("curvature") = r::wrap_matrix(curvature),
      Named("clipped") = r::wrap_matrix(likelihood.clipped(observed.rows(), values)),
      Named("conjugate") = likelihood.conjugate());
}

// The third derivatives, likewise. This lets tests see them.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_likelihood_skew(const Rcpp::List& response, SEXP latent,
                                        const Rcpp::List& runtime) {
  Context context = r::make_context(runtime);
  const Response observed = r::make_response(response);
  const Index outputs = observed.outputs();
  const ConstMatrixMap values = view_latent(latent, observed);
  Matrix skew(observed.size(), outputs);
  for (Index k = 0; k < outputs; ++k) {
    Matrix only_own = Matrix::Zero(observed.size(), outputs * outputs);
    only_own.col(k + k * outputs).setOnes();
    skew.col(k) = observed.likelihood().skew(context, observed.rows(), values, only_own).col(k);
  }
  return r::wrap_matrix(skew);
}

// The `value`, `slope` and `curvature` of the log likelihood, averaged over independent normal
// latent values.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_expected_likelihood(const Rcpp::List& response, SEXP mean, SEXP variance,
                                   const Rcpp::List& runtime) {
  r::make_context(runtime).check_interrupt();
  const Response observed = r::make_response(response);
  const ConstMatrixMap means = view_latent(mean, observed);
  Matrix curvature(means.rows(), means.cols());
  Matrix shift(means.rows(), means.cols());
  const double value = observed.likelihood().expected_log(
      observed.rows(), means, view_latent(variance, observed), curvature, shift);
  const Matrix slope = shift - curvature.cwiseProduct(means);
  return Rcpp::List::create(Rcpp::Named("value") = value + observed.log_peak(),
                            Rcpp::Named("slope") = r::wrap_matrix(slope),
                            Rcpp::Named("curvature") = r::wrap_matrix(curvature));
}
