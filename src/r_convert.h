#pragma once

#include <Rcpp.h>

#include <stdexcept>
#include <string>
#include <vector>

#include "core/context.h"
#include "core/errors.h"
#include "core/types.h"
#include "linear/design.h"
#include "linear/outcome.h"
#include "linear/posterior.h"

// R's objects as the core's, and back. R counts from 1 and the core from 0.
namespace bayeskern::r {

// Views of R's memory, which must be doubles and outlive the view.
ConstMatrixMap view_matrix(SEXP matrix);
Eigen::Map<const Vector> view_vector(SEXP vector);

// Checks that each index lies in 1..limit.
IndexList as_indices(SEXP indices, Index limit);

Rcpp::NumericVector wrap_vector(const ConstVectorRef& vector);
Rcpp::NumericMatrix wrap_matrix(const ConstMatrixRef& matrix);
Rcpp::IntegerVector wrap_indices(IndexSpan indices);

// From runtime(): the number of threads and the instruction set.
Context make_context(const Rcpp::List& runtime);

// From bind_kernel(), and from a list of its results. The lists must outlive what is made.
KernelPointer make_kernel(const Rcpp::List& bound);
Design make_design(const Rcpp::List& sources);

// From new_problem().
Outcome make_outcome(const Rcpp::List& outcome);

// From a list with `columns`, `alpha` and `mean` for each latent function.
Start make_start(const Rcpp::List& blocks, const Design& design, const Outcome& outcome);

// Those blocks, each with the `root` of its covariance, and the noise, likelihood and evidence.
Rcpp::List wrap_posterior(Context& context, const Posterior& posterior);

}  // namespace bayeskern::r
