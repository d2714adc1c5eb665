#' Model specifications for tidymodels
#'
#' `rvm_spec()` specifies [rvm()] for parsnip, and `gp_spec()`
#' [gaussian_process()]. Both do regression and classification, and take case
#' weights and factors. What is left `NULL` is learned in the fit, so tuning is
#' optional.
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
#' `param_lengthscale()` and `param_noise_sd()` describe the two parameters for
#' the grids of dials. The noise is in the outcome's units, so its range has no
#' default.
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
  new_tuning_parameter(c(lengthscale = "Kernel lengthscale"), range, trans)
}

#' @rdname parsnip-specifications
#' @export
param_noise_sd <- function(range = c(dials::unknown(), dials::unknown()),
                           trans = scales::log10_trans()) {
  new_tuning_parameter(c(noise_sd = "Noise standard deviation"), range, trans)
}

#' Describe a parameter to dials
#'
#' @param label String, named by the argument.
#' @inheritParams param_lengthscale
#' @return A `quant_param`.
#' @noRd
new_tuning_parameter <- function(label, range, trans) {
  require_package("dials")
  dials::new_quant_param(
    "double", range, c(TRUE, TRUE), trans = trans, label = label
  )
}

#' Make a specification
#'
#' @param name String. The constructor, which is also the class.
#' @inheritParams rvm_spec
#' @param frame Environment. The constructor's frame.
#' @return A `model_spec`.
#' @noRd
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

#' Capture a specification's main arguments, since `tune()` must not be run
#'
#' @param frame Environment. The frame of the function that received them.
#' @return Named list of quosures.
#' @noRd
quoted_arguments <- function(frame) {
  lapply(stats::setNames(nm = spec_arguments), function(name) {
    eval(as.call(list(rlang::enquo, as.name(name))), frame)
  })
}

#' The methods of a specification: print, update, and turn into a model's call
#'
#' @param x,object A `model_spec`.
#' @param parameters `NULL`, or a data frame of one row or a list of arguments.
#' @param fresh Logical. Forget the earlier arguments?
#' @param ... Engine arguments for `update()`; otherwise passed on.
#' @inheritParams rvm_spec
#' @return A `model_spec`.
#' @noRd
print_spec <- function(x, ...) {
  require_package("parsnip")
  parsnip::print_model_spec(x, desc = spec_models[[class(x)[1]]]$title, ...)
}

#' @rdname print_spec
#' @noRd
update_spec <- function(object, parameters = NULL, lengthscale = NULL,
                        noise_sd = NULL, fresh = FALSE, ...) {
  require_package("parsnip")
  parsnip::update_spec(
    object, parameters, quoted_arguments(environment()), fresh,
    class(object)[1], ...
  )
}

#' @rdname print_spec
#' @noRd
translate_spec <- function(x, engine = x$engine, ...) {
  x <- parsnip::translate.default(x, engine, ...)
  arguments <- x$method$fit$args
  kernel <- arguments$kernel %||% quote(bayeskern::kern_rbf)
  if (is.function(rlang::eval_tidy(kernel))) {
    width <- arguments[names(arguments) == "lengthscale"]
    arguments$kernel <- rlang::new_quosure(as.call(c(kernel, width)), baseenv())
  } else if (!is.null(arguments$lengthscale)) {
    abort(
      "argument", "{.arg lengthscale} cannot change a finished {.arg kernel}.",
      "Give its constructor, as in {.code kernel = kern_matern}."
    )
  }
  arguments$lengthscale <- NULL
  x$method$fit$args <- arguments
  x
}

#' @rawNamespace S3method(print, rvm_spec, print_spec)
#' @rawNamespace S3method(print, gp_spec, print_spec)
#' @rawNamespace S3method(stats::update, rvm_spec, update_spec)
#' @rawNamespace S3method(stats::update, gp_spec, update_spec)
#' @rawNamespace S3method(parsnip::translate, rvm_spec, translate_spec)
#' @rawNamespace S3method(parsnip::translate, gp_spec, translate_spec)
NULL
