#include "r_kernel.h"

#include <cmath>
#include <memory>
#include <optional>
#include <utility>

#include "basis/basis.h"
#include "gp/map_evidence.h"
#include "kernel/composite.h"
#include "kernel/constant.h"
#include "kernel/dot_product.h"
#include "kernel/spline.h"
#include "kernel/stationary.h"

namespace bayeskern::r {
namespace {

NumericInputs numeric_inputs(const Bound& bound) {
  NumericInputs inputs{bound.matrix("left"), bound.matrix("right")};
  require(inputs.left.cols() == inputs.right.cols() && inputs.left.cols() > 0,
          "Two sets of inputs differ in their columns, or have none.");
  return inputs;
}

Distances distances(const Bound& bound) {
  return {numeric_inputs(bound), bound.has("coded") ? bound.count("coded", 0) : 0};
}

KernelPointer stationary(const Bound& bound, std::unique_ptr<const Profile> profile) {
  return std::make_shared<StationaryKernel>(distances(bound), std::move(profile),
                                            bound.vector("lengthscale"), bound.variance());
}

KernelPointer rbf(const Bound& bound) {
  return stationary(bound, std::make_unique<GaussianProfile>());
}

KernelPointer exponential(const Bound& bound) {
  return stationary(bound, std::make_unique<MaternProfile>(0.5));
}

std::unique_ptr<const Profile> matern_profile(const Bound& bound) {
  const double nu = bound.number("nu");
  if (std::isinf(nu)) return std::make_unique<GaussianProfile>();
  return std::make_unique<MaternProfile>(nu);
}

KernelPointer matern(const Bound& bound) { return stationary(bound, matern_profile(bound)); }

KernelPointer rational_quadratic(const Bound& bound) {
  return stationary(bound, std::make_unique<RationalQuadraticProfile>(bound.number("shape")));
}

KernelPointer periodic(const Bound& bound) {
  return std::make_shared<PeriodicKernel>(numeric_inputs(bound), bound.vector("lengthscale"),
                                          bound.vector("spread"), bound.number("period"),
                                          bound.variance());
}

KernelPointer constant(const Bound& bound) {
  return std::make_shared<ConstantKernel>(bound.count("rows", 0), bound.count("columns", 0),
                                          bound.variance());
}

KernelPointer linear(const Bound& bound) {
  return std::make_shared<LinearKernel>(numeric_inputs(bound), bound.variance());
}

KernelPointer polynomial(const Bound& bound) {
  return std::make_shared<PolynomialKernel>(numeric_inputs(bound), bound.count("degree", 1),
                                            bound.number("offset"), bound.variance());
}

KernelPointer sigmoid(const Bound& bound) {
  return std::make_shared<SigmoidKernel>(numeric_inputs(bound), bound.number("slope"),
                                         bound.number("offset"), bound.variance());
}

KernelPointer spline(const Bound& bound) {
  return std::make_shared<SplineKernel>(numeric_inputs(bound), bound.variance());
}

KernelPointer sum(const Bound& bound) { return make_sum(bound.parts()); }

KernelPointer product(const Bound& bound) { return make_product(bound.parts()); }

KernelPointer power(const Bound& bound) {
  return make_power(bound.parts().at(0), bound.count("degree", 1));
}

KernelPointer exp(const Bound& bound) { return make_exponential(bound.parts().at(0)); }

KernelPointer modulate(const Bound& bound) {
  return make_modulated(bound.parts().at(0), {bound.vector("left"), bound.vector("right")});
}

KernelPointer normalize(const Bound& bound) {
  const std::vector<KernelPointer> parts = bound.parts();
  return make_normalized(parts.at(0), {bound.vector("left"), bound.vector("right")}, parts.at(1),
                         parts.at(2));
}

KernelPointer monomials(const Bound& bound) {
  const ConstMatrixMap x = bound.matrix("x");
  std::vector<IndexList> factors;
  for (SEXP columns : bound.list("factors")) factors.push_back(as_indices(columns, x.cols()));
  return make_monomials(x, std::move(factors));
}

KernelPointer gaussians(const Bound& bound) {
  return make_gaussians(bound.matrix("x"), bound.matrix("centres"), bound.number("lengthscale"),
                        bound.flag("normalize"));
}

KernelPointer sigmoids(const Bound& bound) {
  const ConstMatrixMap x = bound.matrix("x");
  return make_sigmoids(x, as_indices(bound["inputs"], x.cols()), bound.vector("centres"),
                       bound.vector("lengthscales"));
}

Builders all_builders() {
  Builders builders = structured_builders();
  builders.insert({{"rbf", rbf},
                   {"exponential", exponential},
                   {"matern", matern},
                   {"rational_quadratic", rational_quadratic},
                   {"periodic", periodic},
                   {"constant", constant},
                   {"linear", linear},
                   {"polynomial", polynomial},
                   {"sigmoid", sigmoid},
                   {"spline", spline},
                   {"sum", sum},
                   {"product", product},
                   {"power", power},
                   {"exp", exp},
                   {"modulate", modulate},
                   {"normalize", normalize},
                   {"monomials", monomials},
                   {"gaussians", gaussians},
                   {"sigmoids", sigmoids}});
  return builders;
}

}  // namespace

KernelPointer Bound::kernel() const {
  static const Builders builders = all_builders();
  const auto type = Rcpp::as<std::string>((*this)["type"]);
  const auto found = builders.find(type);
  if (found == builders.end()) {
    throw std::invalid_argument("There is no kernel of type " + type + ".");
  }
  return found->second(*this);
}

std::vector<KernelPointer> Bound::parts() const {
  std::vector<KernelPointer> kernels;
  for (SEXP part : list("parts")) kernels.push_back(Bound(part, depth_ + 1).kernel());
  return kernels;
}

KernelPointer make_kernel(const Rcpp::List& bound) { return Bound(bound).kernel(); }

}  // namespace bayeskern::r

// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_kernel_diagonal(const Rcpp::List& sources, const Rcpp::List& runtime) {
  using namespace bayeskern;
  require(sources.size() == 1, "A diagonal is that of one kernel.");
  Context context = r::make_context(runtime);
  return r::wrap_vector(r::make_kernel(sources[0])->diagonal(context));
}

// Each of the `terms` is a bound Matern kernel with its `tangents`, and the columns they have
// `moved`.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_map_evidence(const Rcpp::List& terms, SEXP outcomes, SEXP noise,
                            const Rcpp::List& runtime) {
  using namespace bayeskern;
  std::vector<gp::MappedTerm> mapped;
  for (SEXP term : terms) {
    const r::Bound bound(term);
    mapped.push_back({r::distances(bound), r::matern_profile(bound), bound.number("lengthscale"),
                      bound.variance(), bound.matrix("tangents"),
                      r::as_indices(bound["moved"], bound.matrix("left").cols())});
  }
  Context context = r::make_context(runtime);
  const gp::MapEvidence result =
      gp::map_evidence(context, mapped, r::view_matrix(outcomes), r::view_vector(noise));
  return Rcpp::List::create(Rcpp::Named("value") = result.log_evidence,
                            Rcpp::Named("gradient") = r::wrap_vector(result.gradient),
                            Rcpp::Named("information") = r::wrap_matrix(result.information),
                            Rcpp::Named("by_points") = r::wrap_matrix(result.by_points));
}
