#include <Rcpp.h>

#include <algorithm>
#include <cmath>

#include "core/eigen.h"
#include "core/errors.h"

// The passes of the data path that in R would each allocate a copy of the data.

// [[Rcpp::export(rng = false)]]
double cpp_squared_deviations(const Rcpp::NumericVector& values, double centre) {
  long double total = 0;  // As in R's sum().
  for (const double value : values) total += (value - centre) * (value - centre);
  return static_cast<double>(total);
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_scale_columns(const Rcpp::List& columns, int rows,
                                      const Rcpp::NumericVector& centres,
                                      const Rcpp::NumericVector& spreads,
                                      const Rcpp::LogicalVector& ignored) {
  const auto count = static_cast<int>(columns.size());
  bayeskern::require(centres.size() == count && spreads.size() == count && ignored.size() == count,
                     "The columns and their scaling differ in number.");
  Rcpp::NumericMatrix result = Rcpp::no_init(rows, count);
  for (int j = 0; j < count; ++j) {
    const Rcpp::NumericVector column = columns[j];
    bayeskern::require(column.size() == rows, "The columns differ in length.");
    const double centre = centres[j];
    const double spread = spreads[j];
    const bool zero = ignored[j] == TRUE;
    std::transform(column.begin(), column.end(), result.begin() + R_xlen_t{j} * rows,
                   [=](double value) { return zero ? 0 : (value - centre) / spread; });
  }
  return result;
}

// (x * times + plus) / over, where each of the three has an element for each column.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_rescale_columns(const Rcpp::NumericMatrix& x,
                                        const Rcpp::NumericVector& times,
                                        const Rcpp::NumericVector& plus,
                                        const Rcpp::NumericVector& over) {
  const int count = x.ncol();
  bayeskern::require(times.size() == count && plus.size() == count && over.size() == count,
                     "The columns and their scaling differ in number.");
  Rcpp::NumericMatrix result = Rcpp::no_init(x.nrow(), count);
  for (int j = 0; j < count; ++j) {
    const R_xlen_t first = R_xlen_t{j} * x.nrow();
    const double factor = times[j];
    const double shift = plus[j];
    const double divisor = over[j];
    std::transform(x.begin() + first, x.begin() + first + x.nrow(), result.begin() + first,
                   [=](double value) { return (value * factor + shift) / divisor; });
  }
  return result;
}

// The largest squared standard score in each row of `x`, under `shares` that sum to 1. A column
// that is constant, or has a gap, has no standard scores.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_largest_squares(const Rcpp::NumericMatrix& x,
                                        const Rcpp::NumericVector& shares) {
  bayeskern::require(shares.size() == x.nrow(), "The rows and their shares differ in number.");
  const Eigen::Map<const Eigen::ArrayXXd> values(x.begin(), x.nrow(), x.ncol());
  const Eigen::Map<const Eigen::ArrayXd> weights(shares.begin(), shares.size());
  Rcpp::NumericVector result(x.nrow());
  Eigen::Map<Eigen::ArrayXd> largest(result.begin(), result.size());
  for (Eigen::Index j = 0; j < values.cols(); ++j) {
    const auto column = values.col(j);
    const auto squares = (column - (weights * column).sum()).square();
    const double variance = (weights * squares).sum();
    if (std::isnormal(variance)) largest = largest.max(squares / variance);
  }
  return result;
}
