#include "r_gp.h"

#include <string>

#include "gp/approximation.h"
#include "gp/laplace.h"
#include "gp/predict.h"
#include "gp/regression.h"

using namespace bayeskern;

gp::Covariance r::make_covariance(const Rcpp::List& prior, R_xlen_t place) {
  require(place < prior.size(), "A covariance is missing.");
  return {r::make_kernel(prior[place]), Rcpp::as<double>(prior.attr("offset"))};
}

gp::Approximation r::as_approximation(const std::string& method) {
  if (method == "ep") return gp::Approximation::kExpectationPropagation;
  return method == "laplace" ? gp::Approximation::kLaplace : gp::Approximation::kVariational;
}

namespace {

using r::make_covariance;

std::vector<gp::BlockView> view_blocks(const Rcpp::List& blocks) {
  std::vector<gp::BlockView> views;
  for (const Rcpp::List block : blocks) {
    views.push_back({r::view_vector(block["weights"]), r::view_matrix(block["factor"]),
                     r::view_matrix(block["root"])});
  }
  require(!views.empty(), "The posterior has no latent function.");
  return views;
}

Rcpp::NumericMatrix wrap_lower(const Matrix& lower) {
  const Index size = lower.rows();
  Rcpp::NumericMatrix result = r::large_matrix(size, size);
  Eigen::Map<Matrix>(result.begin(), size, size) = lower.triangularView<Eigen::Lower>();
  return result;
}

gp::Inference infer(Context& context, const Rcpp::List& prior, const Response& response,
                    const std::string& method, const ConstMatrixRef& start, gp::Wanted wanted) {
  const gp::Covariance own = make_covariance(prior, 0);
  require(own.rows() == response.size() && own.rows() > 0,
          "The outcome and the inputs differ in length.");
  const gp::Approximation approximation = r::as_approximation(method);
  const bool conjugate = response.likelihood().conjugate();
  if (prior.size() > 1) {
    const gp::Covariance cross = make_covariance(prior, 1);
    const gp::Covariance inducing = make_covariance(prior, 2);
    gp::InducingPosterior posterior(context, own, cross, inducing);
    if (conjugate) return gp::sparse_regression(context, posterior, response, wanted);
    return gp::approximate(context, approximation, posterior, response, start, wanted);
  }
  if (conjugate) return gp::exact_regression(context, own, response, start, wanted);
  if (method == "laplace") return gp::laplace(context, own, response, start, wanted);
  gp::DensePosterior posterior(context, own);
  return gp::approximate(context, approximation, posterior, response, start, wanted);
}

}  // namespace

Rcpp::List r::wrap_inference(const gp::Inference& inference, double peak) {
  using Rcpp::Named;
  Rcpp::List blocks;
  for (const gp::Block& block : inference.blocks) {
    blocks.push_back(Rcpp::List::create(Named("weights") = r::wrap_vector(block.weights),
                                        Named("factor") = wrap_lower(block.factor),
                                        Named("root") = r::wrap_matrix(block.root)));
  }
  return Rcpp::List::create(
      Named("log_evidence") = inference.log_evidence + peak,
      Named("log_likelihood") = inference.log_likelihood + peak, Named("jitter") = inference.jitter,
      Named("converged") = inference.converged, Named("state") = r::wrap_matrix(inference.state),
      Named("gradient") = r::wrap_vector(inference.gradient),
      Named("family_gradient") = r::wrap_vector(inference.family_gradient),
      Named("blocks") = blocks,
      Named("effective_parameters") = inference.effective_parameters.value_or(NA_REAL),
      Named("noise") = r::wrap_vector(inference.noise));
}

gp::Wanted r::as_wanted(const std::string& wanted) {
  if (wanted == "gradient") return gp::Wanted::kGradient;
  return wanted == "posterior" ? gp::Wanted::kPosterior : gp::Wanted::kEvidence;
}

// `prior` is the covariance of the rows; with inducing inputs, also that of the rows with those,
// and their own.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_gp_infer(const Rcpp::List& prior, const Rcpp::List& response,
                        const std::string& method, SEXP start, const std::string& wanted,
                        const Rcpp::List& runtime) {
  Context context = r::make_context(runtime);
  const Response observed = r::make_response(response);
  return r::wrap_inference(
      infer(context, prior, observed, method, r::view_matrix(start), r::as_wanted(wanted)),
      observed.log_peak());
}

// [[Rcpp::export(rng = false)]]
Rcpp::IntegerVector cpp_gp_choose_inducing(const Rcpp::List& prior, SEXP weights, int count,
                                           const Rcpp::List& runtime) {
  Context context = r::make_context(runtime);
  return r::wrap_indices(
      gp::choose_inducing(context, make_covariance(prior, 0), r::view_vector(weights), count));
}

// In the next three, `prior` is the covariance of the new inputs with the centres.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_gp_means(const Rcpp::List& prior, const Rcpp::List& blocks,
                                 const Rcpp::List& runtime) {
  Context context = r::make_context(runtime);
  return r::wrap_matrix(
      gp::posterior_means(context, make_covariance(prior, 0), view_blocks(blocks)));
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_gp_covariances(const Rcpp::List& prior, SEXP prior_variances,
                                       const Rcpp::List& blocks, const Rcpp::List& runtime) {
  Context context = r::make_context(runtime);
  return r::wrap_matrix(gp::posterior_covariances(
      context, make_covariance(prior, 0), r::view_vector(prior_variances), view_blocks(blocks)));
}

// Here it is followed by that of the new inputs with themselves.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_gp_joint(const Rcpp::List& prior, const Rcpp::List& blocks,
                        const Rcpp::List& runtime) {
  Context context = r::make_context(runtime);
  Rcpp::List result;
  for (const gp::BlockView& block : view_blocks(blocks)) {
    const gp::JointCovariance joint =
        gp::joint_covariance(context, make_covariance(prior, 1), make_covariance(prior, 0), block);
    result.push_back(Rcpp::List::create(Rcpp::Named("own") = r::wrap_matrix(joint.own),
                                        Rcpp::Named("shared") = r::wrap_matrix(joint.shared)));
  }
  return result;
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_inverse_diagonal(SEXP factor, const Rcpp::List& runtime) {
  Context context = r::make_context(runtime);
  return r::wrap_vector(squared_row_norms(inverse_root(context, r::view_matrix(factor))));
}

// [[Rcpp::export(rng = false)]]
bool cpp_is_covariance(SEXP matrix, const Rcpp::List& runtime) {
  Context context = r::make_context(runtime);
  return gp::is_covariance(context, r::view_matrix(matrix));
}
