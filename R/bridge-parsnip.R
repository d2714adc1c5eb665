#' Model specifications for tidymodels
#'
#' `rvm_spec()` specifies [rvm()] for parsnip, and `gp_spec()`
#' [gaussian_process()]. Both do regression and classification, and take case
#' weights, factors and an `offset()` in the formula. What is left `NULL` is
#' learned in the fit, so tuning is optional.
#'
#' | Mode | Types of prediction |
#' |---|---|
#' | regression | `"numeric"`, `"conf_int"`, `"pred_int"`, `"raw"` |
#' | classification | `"class"`, `"prob"`, `"conf_int"`, `"raw"` |
#'
#' The engine is `"bayeskern"`. `parsnip::set_engine()` passes on any other
#' argument of the model, such as `kernel` or [`family`][families]. To set or
#' tune the `lengthscale` of another kernel than [kern_rbf()], give its
#' constructor, as in `set_engine("bayeskern", kernel = kern_matern)`.
#'
#' With `std_error = TRUE`, a classifier gives the errors of its probabilities.
#' The engine's fit keeps the data that parsnip gave it, so [update()] and
#' [cv_fit()] work on it.
#'
#' `param_lengthscale()` and `param_noise_sd()` describe the two parameters for
#' the grids of dials. Distances grow with the root of the number of columns, so
#' give the *predictors* to `dials::finalize()` to centre the lengthscale's
#' range on that. The noise is in the outcome's units, so its range has no
#' default. Give the *outcome* to `dials::finalize()`, for a range from a
#' hundredth of its standard deviation to all of it. tune would give it the
#' predictors, so finalise it first and pass it as `param_info`.
#'
#' @param mode String: `"regression"`, `"classification"` or `"unknown"`.
#' @param engine String: `"bayeskern"`.
#' @param lengthscale `NULL`, a positive number or `tune()`. The kernel's width,
#'   in standard deviations of the inputs.
#' @param noise_sd `NULL`, a positive number or `tune()`. For regression, the
#'   standard deviation of the noise.
#' @param range Two numbers: the least and greatest value, on the scale of
#'   `trans`.
#' @param trans A transformation from the package scales, or `NULL` for none.
#' @return A `model_spec` of parsnip, or a `quant_param` of dials.
#' @examplesIf requireNamespace("tune", quietly = TRUE)
#' spec <- rvm_spec("regression")
#' fit <- parsnip::fit(spec, mpg ~ wt + hp, mtcars)
#' predict(fit, mtcars[1:3, ], type = "pred_int")
#'
#' set.seed(1)
#' tuned <- tune::tune_grid(
#'   gp_spec("regression", lengthscale = tune::tune()), mpg ~ wt + hp,
#'   resamples = rsample::vfold_cv(mtcars, 3),
#'   grid = dials::grid_regular(param_lengthscale(c(0, 1)))
#' )
#' tune::show_best(tuned, metric = "rmse")
#' @name parsnip-specifications
NULL

#' @rdname parsnip-specifications
#' @export
rvm_spec <- function(mode = "unknown", engine = "bayeskern", lengthscale = NULL,
                     noise_sd = NULL) {
  new_spec("rvm_spec", mode, engine, environment())
}

#' @rdname parsnip-specifications
#' @export
gp_spec <- function(mode = "unknown", engine = "bayeskern", lengthscale = NULL,
                    noise_sd = NULL) {
  new_spec("gp_spec", mode, engine, environment())
}

#' @rdname parsnip-specifications
#' @export
param_lengthscale <- function(range = c(-0.5, 1.5),
                              trans = scales::log10_trans()) {
  label <- c(lengthscale = "Kernel lengthscale")
  new_tuning_parameter(label, range, trans, finalize_lengthscale)
}

#' @rdname parsnip-specifications
#' @export
param_noise_sd <- function(range = c(dials::unknown(), dials::unknown()),
                           trans = scales::log10_trans()) {
  label <- c(noise_sd = "Noise standard deviation")
  new_tuning_parameter(label, range, trans, finalize_noise_sd)
}

# Describe a parameter to dials.
new_tuning_parameter <- function(label, range, trans, finalize) {
  require_package("dials")
  dials::new_quant_param(
    "double", range, c(TRUE, TRUE),
    trans = trans, label = label, finalize = finalize
  )
}

# A finalised lengthscale lies within these multiples of the root of the number
# of columns, and a noise within these of the outcome's standard deviation.
lengthscale_multiples <- c(1 / 8, 4)
noise_multiples <- c(0.01, 1)

# Set the range of a parameter from some data.
finalize_lengthscale <- function(object, x, ...) {
  with_range(object, sqrt(NCOL(x)) * lengthscale_multiples)
}

# Set the range of the noise from the outcome `x`.
finalize_noise_sd <- function(object, x, ...) {
  columns <- Filter(is.numeric, as.data.frame(x))
  spreads <- Filter(is_positive, vapply(columns, stats::sd, 0, na.rm = TRUE))
  if (length(spreads) == 0) {
    abort("argument", "The noise's range needs an outcome: numbers that vary.")
  }
  if (NCOL(x) > 1) {
    warn(
      "argument", "The noise is in the outcome's units, but these data have",
      "{NCOL(x)} columns. Its range now spans the sizes of them all.",
      "Give the outcome alone to {.fn dials::finalize}."
    )
  }
  with_range(object, range(spreads) * noise_multiples)
}

# Give a parameter these `limits`, which are on the original scale.
with_range <- function(object, limits) {
  dials::range_set(object, (object$trans$transform %||% identity)(limits))
}

# Make a specification.
new_spec <- function(name, mode, engine, frame) {
  require_package("parsnip")
  check_choice(mode, c("unknown", "regression", "classification"), "mode")
  check_choice(engine, "bayeskern", "engine")
  parsnip::new_model_spec(
    name, quoted_arguments(frame),
    eng_args = NULL, mode = mode, method = NULL, engine = engine,
    user_specified_mode = mode != "unknown"
  )
}

# Capture a specification's main arguments, since `tune()` must not be run.
quoted_arguments <- function(frame) {
  lapply(stats::setNames(nm = spec_arguments), function(name) {
    eval(as.call(list(rlang::enquo, as.name(name))), frame)
  })
}

# Print a specification.
print_spec <- function(x, ...) {
  require_package("parsnip")
  parsnip::print_model_spec(x, desc = spec_models[[class(x)[1]]]$title, ...)
}

# Change the arguments of a specification.
update_spec <- function(object, parameters = NULL, lengthscale = NULL,
                        noise_sd = NULL, fresh = FALSE, ...) {
  require_package("parsnip")
  parsnip::update_spec(
    object, parameters, quoted_arguments(environment()), fresh,
    class(object)[1], ...
  )
}

# Turn a specification into the model's call, with the lengthscale in its
# kernel.
translate_spec <- function(x, engine = x$engine, ...) {
  x <- parsnip::translate.default(x, engine, ...)
  arguments <- x$method$fit$args
  # Without a lengthscale the model has its own default, which may be no kernel.
  kernel <- arguments$kernel %||%
    if (!is.null(arguments$lengthscale)) quote(bayeskern::kern_rbf)
  if (is.function(rlang::eval_tidy(kernel))) {
    width <- arguments[names(arguments) == "lengthscale"]
    arguments$kernel <- rlang::new_quosure(as.call(c(kernel, width)), baseenv())
  } else if (!is.null(arguments$lengthscale)) {
    refuse_finished_kernel()
  }
  arguments$lengthscale <- NULL
  x$method$fit$args <- arguments
  x
}

# Refuse a lengthscale beside a kernel that is already made.
refuse_finished_kernel <- function() {
  abort(
    "argument", "{.arg lengthscale} cannot change a finished {.arg kernel}.",
    "Give its constructor, as in {.code kernel = kern_matern}."
  )
}

#' @rawNamespace S3method(print, rvm_spec, print_spec)
#' @rawNamespace S3method(print, gp_spec, print_spec)
#' @rawNamespace S3method(stats::update, rvm_spec, update_spec)
#' @rawNamespace S3method(stats::update, gp_spec, update_spec)
#' @rawNamespace S3method(parsnip::translate, rvm_spec, translate_spec)
#' @rawNamespace S3method(parsnip::translate, gp_spec, translate_spec)
NULL
