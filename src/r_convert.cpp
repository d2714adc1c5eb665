#include "r_convert.h"

#include <cmath>

#include "simd/primitives.h"

namespace bayeskern::r {
namespace {

// R answers Ctrl-C, or a limit from setTimeLimit(), by jumping out of the call. That jump becomes
// an exception, so that threads are joined and memory is freed, and Rcpp then lets it go on.
void poll_r() {
  Rcpp::unwindProtect([] {
    R_CheckUserInterrupt();
    return R_NilValue;
  });
}

}  // namespace

ConstMatrixMap view_matrix(SEXP matrix) {
  require(TYPEOF(matrix) == REALSXP && Rf_isMatrix(matrix) == TRUE,
          "Expected a matrix of doubles.");
  return {REAL(matrix), Rf_nrows(matrix), Rf_ncols(matrix)};
}

Eigen::Map<const Vector> view_vector(SEXP vector) {
  require(TYPEOF(vector) == REALSXP, "Expected a vector of doubles.");
  return {REAL(vector), Rf_xlength(vector)};
}

IndexList as_indices(SEXP indices, Index limit) {
  const Rcpp::IntegerVector values(indices);
  IndexList list;
  list.reserve(values.size());
  for (const int value : values) {
    require(value >= 1 && value <= limit, "An index is out of range.");
    list.push_back(value - 1);
  }
  return list;
}

Rcpp::NumericVector wrap_vector(const ConstVectorRef& vector) {
  return {vector.data(), vector.data() + vector.size()};
}

Rcpp::NumericMatrix wrap_matrix(const ConstMatrixRef& matrix) {
  Rcpp::NumericMatrix result(static_cast<int>(matrix.rows()), static_cast<int>(matrix.cols()));
  Eigen::Map<Matrix>(result.begin(), matrix.rows(), matrix.cols()) = matrix;
  return result;
}

Rcpp::IntegerVector wrap_indices(IndexSpan indices) {
  Rcpp::IntegerVector result(indices.size());
  for (Index i = 0; i < indices.size(); ++i) result[i] = static_cast<int>(indices[i] + 1);
  return result;
}

Context make_context(const Rcpp::List& runtime) {
  const int threads = Rcpp::as<int>(runtime["threads"]);
  require(threads >= 1, "A computation needs at least one thread.");
  const std::string name = Rcpp::as<std::string>(runtime["instructions"]);
  for (const simd::Primitives* primitives : simd::available()) {
    if (name == primitives->name) return {threads, *primitives, poll_r};
  }
  throw std::invalid_argument("This processor lacks the instruction set " + name + ".");
}

Design make_design(const Rcpp::List& sources) {
  std::vector<KernelPointer> kernels;
  for (SEXP source : sources) kernels.push_back(make_kernel(source));
  return Design(kernels);
}

Outcome make_outcome(const Rcpp::List& response) {
  const Rcpp::List family = response["family"];
  const auto name = Rcpp::as<std::string>(family["name"]);
  const Vector parameters = view_vector(family["parameters"]);
  const Vector least = view_vector(family["least"]);
  const auto learned = Rcpp::as<std::vector<bool>>(family["learned"]);
  const Index count = name == "gaussian" ? 1 : 0;
  require(parameters.size() == count && least.size() == count && length(learned) == count,
          "The family has the wrong number of parameters.");
  Outcome result;
  result.weights = view_vector(response["weights"]);
  if (name == "gaussian") {
    result.values = view_vector(response["y"]);
    result.noise = {std::pow(parameters[0], -2), learned[0], std::pow(least[0], -2)};
  } else {
    const Index classes = std::max(Rcpp::as<int>(family["outputs"]), 2);
    result.labels = as_indices(response["y"], classes);
    result.likelihood = make_likelihood(name, classes);
  }
  require(result.values.size() + length(result.labels) == result.weights.size(),
          "The outcome and its weights differ in length.");
  return result;
}

Start LinearProblem::start(const Rcpp::List& blocks) const {
  Start start{{}, outcome_.noise.precision};
  for (const Rcpp::List block : blocks) {
    start.blocks.push_back({as_indices(block["columns"], design_.columns()),
                            view_vector(block["alpha"]), view_vector(block["mean"])});
  }
  return start;
}

std::unique_ptr<Posterior> LinearProblem::posterior(Context& context,
                                                    const Rcpp::List& blocks) const {
  return make_posterior(context, design_, outcome_, start(blocks), Posterior::kExactMode);
}

Rcpp::List wrap_posterior(Context& context, const Posterior& posterior) {
  using Rcpp::Named;
  const double noise_sd = 1 / std::sqrt(posterior.noise.precision);
  const Vector parameters = Vector::Constant(posterior.outcome.numeric() ? 1 : 0, noise_sd);
  Rcpp::List blocks;
  for (const WeightBlock& block : posterior.blocks) {
    const Matrix root = noise_sd * block.factor.inverse_root(context);
    blocks.push_back(Rcpp::List::create(
        Named("columns") = wrap_indices(block.columns.columns()),
        Named("alpha") = wrap_vector(posterior.noise.precision * block.ridge),
        Named("mean") = wrap_vector(block.mean), Named("root") = wrap_matrix(root)));
  }
  return Rcpp::List::create(Named("blocks") = blocks, Named("parameters") = wrap_vector(parameters),
                            Named("log_likelihood") = posterior.log_likelihood,
                            Named("log_evidence") = posterior.log_evidence);
}

}  // namespace bayeskern::r
