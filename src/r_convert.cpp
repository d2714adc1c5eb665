#include "r_convert.h"

#include <cmath>

#include "core/memory.h"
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

Rcpp::NumericMatrix large_matrix(Index rows, Index columns) {
  Rcpp::NumericMatrix result = Rcpp::no_init(static_cast<int>(rows), static_cast<int>(columns));
  prefer_large_pages(result.begin(), result.size());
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

Family read_family(const Rcpp::List& family) {
  const Vector values = view_vector(family["parameters"]);
  const Vector least = view_vector(family["least"]);
  const auto learned = Rcpp::as<std::vector<bool>>(family["learned"]);
  require(least.size() == values.size() && length(learned) == values.size(),
          "The family has the wrong number of parameters.");
  Family described{Rcpp::as<std::string>(family["name"]), "", Rcpp::as<int>(family["outputs"]), {}};
  if (family.containsElementNamed("link")) described.link = Rcpp::as<std::string>(family["link"]);
  for (Index i = 0; i < values.size(); ++i) {
    described.parameters.push_back({values[i], learned[i], least[i]});
  }
  return described;
}

Response make_response(const Rcpp::List& response) {
  const Vector y = view_vector(response["y"]);
  const auto column = [&](const char* name, double otherwise) {
    return response.containsElementNamed(name) ? Vector(view_vector(response[name]))
                                               : Vector::Constant(y.size(), otherwise);
  };
  return {{y, view_vector(response["weights"]), column("precision", 1), column("trials", 1),
           column("offset", 0), column("guess", 0), column("censoring", 0)},
          read_family(response["family"])};
}

Start LinearProblem::start(const Rcpp::List& blocks) const {
  Start start{{}, response_.likelihood().noise().precision};
  for (const Rcpp::List block : blocks) {
    start.blocks.push_back({as_indices(block["columns"], design_.columns()),
                            view_vector(block["alpha"]), view_vector(block["mean"])});
  }
  return start;
}

std::unique_ptr<Posterior> LinearProblem::posterior(Context& context,
                                                    const Rcpp::List& blocks) const {
  return make_posterior(context, design_, response_, start(blocks), Posterior::kExactMode);
}

Rcpp::List wrap_posterior(Context& context, const Posterior& posterior) {
  using Rcpp::Named;
  const double noise_sd = 1 / std::sqrt(posterior.noise.precision);
  const Vector parameters = posterior.response.parameters(posterior.noise);
  const double peak = posterior.response.log_peak();
  Rcpp::List blocks;
  for (const WeightBlock& block : posterior.blocks) {
    const Matrix root = noise_sd * block.factor.inverse_root(context);
    blocks.push_back(Rcpp::List::create(
        Named("columns") = wrap_indices(block.columns.columns()),
        Named("alpha") = wrap_vector(posterior.noise.precision * block.ridge),
        Named("mean") = wrap_vector(block.mean), Named("root") = wrap_matrix(root)));
  }
  return Rcpp::List::create(Named("blocks") = blocks, Named("parameters") = wrap_vector(parameters),
                            Named("log_likelihood") = posterior.log_likelihood + peak,
                            Named("log_evidence") = posterior.log_evidence + peak);
}

}  // namespace bayeskern::r
