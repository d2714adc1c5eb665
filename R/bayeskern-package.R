#' @section Where to start:
#' [rvm()] fits a model, with a kernel from [kernels]. Its relatives are
#' [bayes_lm()], [bayes_logit()], [penalized_lm()], [kernel_ridge()] and
#' [nadaraya_watson()]. [bayeskern-data] gives the rules for data, and
#' `vignette("bayeskern")` a tour.
#'
#' @section Options:
#' * `bayeskern.threads`: a whole number, by default at most 2. A result does
#'   not depend on it.
#' * `bayeskern.instructions`: the vector instructions, by default the widest
#'   that the processor has of `"scalar"`, `"baseline"` (SSE2 or NEON), `"avx2"`
#'   and `"avx512"`. They round differently, and the evidence has many optima,
#'   so they may give different fits of like quality.
#' * `bayeskern.memory`: the size in GB, by default 8, above which a job is
#'   refused before it starts, or stopped if its model grows that far.
#'
#' @section Conditions:
#' Errors have the class `bayeskern_error` and warnings `bayeskern_warning`,
#' each with a subclass for its cause, such as `bayeskern_error_argument` or
#' `bayeskern_warning_convergence`.
#'
#' @keywords internal
#' @useDynLib bayeskern, .registration = TRUE
#' @importFrom Rcpp loadModule
"_PACKAGE"
