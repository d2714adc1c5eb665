#include "r_convert.h"

using namespace bayeskern;

// The outcome's mean, averaged over independent normal latent values.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_predictive_mean(const Rcpp::List& family, SEXP mean, SEXP variance,
                                        const Rcpp::List& runtime) {
  Context context = r::make_context(runtime);
  const LikelihoodPointer likelihood = r::make_likelihood(family);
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
// Each matrix holds the derivatives by its column's own latent function. `weighted` says that they
// include the rows' weights, as the value does.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_likelihood(const Rcpp::List& response, SEXP latent, const Rcpp::List& runtime) {
  using Rcpp::Named;
  Context context = r::make_context(runtime);
  const Response observed = r::make_response(response);
  const Likelihood& likelihood = observed.likelihood();
  const Index outputs = likelihood.outputs();
  const ConstMatrixMap values = r::view_matrix(latent);
  require(values.rows() == observed.size() && values.cols() == outputs,
          "The latent values do not suit the response.");

  Matrix slope(observed.size(), outputs);
  Matrix curvature(observed.size(), outputs);
  const double value = likelihood.evaluate(context, observed.rows(), values, slope, curvature);
  Matrix skew(observed.size(), outputs);
  for (Index k = 0; k < outputs; ++k) {
    Matrix only_own = Matrix::Zero(observed.size(), outputs * outputs);
    only_own.col(k + k * outputs).setOnes();
    skew.col(k) = likelihood.skew(context, observed.rows(), values, only_own).col(k);
  }
  return Rcpp::List::create(
      Named("value") = value, Named("slope") = r::wrap_matrix(slope),
      Named("curvature") = r::wrap_matrix(curvature), Named("skew") = r::wrap_matrix(skew),
      Named("family_gradient") =
          r::wrap_vector(likelihood.parameter_gradient(observed.rows(), values)),
      Named("conjugate") = likelihood.conjugate(), Named("weighted") = true);
}
