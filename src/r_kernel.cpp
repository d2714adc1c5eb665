#include <memory>
#include <string>

#include "kernel/constant.h"
#include "kernel/polynomial.h"
#include "kernel/spline.h"
#include "kernel/stationary.h"
#include "r_convert.h"

namespace bayeskern::r {
namespace {

NumericInputs numeric_inputs(const Rcpp::List& bound) {
  NumericInputs inputs{view_matrix(bound["left"]), view_matrix(bound["right"])};
  require(inputs.left.cols() == inputs.right.cols(), "Two sets of inputs differ in their columns.");
  return inputs;
}

}  // namespace

KernelPointer make_kernel(const Rcpp::List& bound) {
  const std::string type = Rcpp::as<std::string>(bound["type"]);
  const auto number = [&](const char* name) { return Rcpp::as<double>(bound[name]); };
  if (type == "constant") {
    return std::make_shared<ConstantKernel>(Rcpp::as<int>(bound["rows"]),
                                            Rcpp::as<int>(bound["columns"]), number("variance"));
  }
  if (type == "rbf") {
    return std::make_shared<StationaryKernel>(
        numeric_inputs(bound), std::make_unique<GaussianProfile>(),
        view_vector(bound["lengthscale"]), number("variance"));
  }
  if (type == "linear") {
    return std::make_shared<PolynomialKernel>(numeric_inputs(bound), 1, 0, number("variance"));
  }
  if (type == "polynomial") {
    return std::make_shared<PolynomialKernel>(numeric_inputs(bound), Rcpp::as<int>(bound["degree"]),
                                              number("offset"), number("variance"));
  }
  if (type == "spline") {
    return std::make_shared<SplineKernel>(numeric_inputs(bound), number("variance"));
  }
  throw std::invalid_argument("There is no kernel of type " + type + ".");
}

}  // namespace bayeskern::r
