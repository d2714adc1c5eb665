#' @section Models:
#' `vignette("bayeskern")` says which to choose, and [bayeskern-data] gives the
#' rules for data that all of them follow. The first two take [families], for
#' counts, proportions, amounts, ranks, outliers, censoring, uneven noise and
#' several outcomes.
#'
#' | Function | Model |
#' |---|---|
#' | [rvm()] | Relevance vector machine: sparse, and quick on many rows |
#' | [gaussian_process()] | Gaussian process: the most faithful uncertainty |
#' | [beta_classifier()] | Beta kernel classifier, for rare events and streams |
#' | [bayes_lm()], [bayes_logit()] | Bayesian linear and logistic regression |
#' | [penalized_lm()] | Ridge, lasso and least squares |
#' | [kernel_ridge()], [nadaraya_watson()] | Kernel smoothers |
#'
#' @section Kernels and bases:
#' * [kern_auto()] learns a kernel from the data, and [learned_kernel()] gives a
#'   fit's kernel to use again. [kern_space()] is for maps and drill holes.
#' * Choose from [kernels] and [bases], and [combine][kernel-algebra] them.
#' * A number holds a hyperparameter, and `NULL` or [learn()] learns it.
#' * [kernel_matrix()] and [basis_matrix()] evaluate them, and [check_kernel()]
#'   tests a kernel.
#'
#' @section Using a fit:
#' * Read it: [predict()][predict.bayeskern_fit], [plot()][plot.bayeskern_fit],
#'   `summary()`, the [accessors], [relevance_vectors()], the usual
#'   [methods][fit-methods] and the [tidiers].
#' * Explain it: [partial_effects()], [input_importance()], and the types
#'   `"terms"` and `"gradient"` of `predict()`.
#' * Report from it: [average_predictions()], the `contrast` of
#'   [partial_effects()], and the types `"quantile"` and `"cdf"` of `predict()`.
#' * Draw from it: [simulate()][simulate.bayeskern_fit], [draw_functions()],
#'   [draw_weights()], [posterior_function()].
#' * Judge it: [cv_fit()], [loo_predictions()], [compare_evidence()],
#'   [coef_path()].
#' * Know how far to trust it: [bayeskern-uncertainty].
#' * Continue it with [add_observations()], or shrink it with [strip_fit()].
#'
#' @section With other packages:
#' [rvm_spec()] and [gp_spec()] are for parsnip, with [param_lengthscale()] and
#' [param_noise_sd()] for tuning, and [caret_model()] is for caret. There
#' are [learners for mlr3][bayeskern-mlr3], and
#' [marginaleffects][bayeskern-marginaleffects] takes a fit as it is.
#' [bayeskern-translation] turns the arguments of kernlab, e1071 and
#' scikit-learn into ours. [bayeskern-parallel] covers clusters, and
#' [bayeskern-limits] time and memory. [data_chunks()] is for more rows than
#' memory holds.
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
#' @useDynLib bayeskern, .registration = TRUE
#' @importFrom Rcpp loadModule
"_PACKAGE"
