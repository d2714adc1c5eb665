#' A model definition for caret
#'
#' Give the result to `caret::train()` as its `method`. Further arguments of
#' `train()`, and its `weights`, go to the model.
#'
#' With a kernel's constructor, caret tunes the `lengthscale`. Its default grid
#' spans a factor of 8 around the root of the number of columns, which suits
#' standardised inputs. With a finished kernel, or a model without one, caret
#' only resamples, and the model learns what was left `NULL`.
#' `caret::varImp()` gives [input_importance()] on the training rows.
#'
#' caret drops an `offset()` from a formula, so one is refused there. Give
#' `train()` an `x` and a `y` instead, and name the offset's column of `x` as
#' [model.frame()] does, such as `offset(log(exposure))`.
#'
#' @param model String. The name of a model's function, such as `"rvm"`,
#'   `"gaussian_process"` or `"bayes_logit"`.
#' @param kernel A function of a `lengthscale` that makes a [kernel][kernels],
#'   such as `kern_matern`; or a kernel, such as `kern_matern()`; or `NULL` for
#'   none. By default it is `kern_rbf`, for the models that take one.
#' @return A list, in the form that caret asks of a custom model.
#' @examplesIf requireNamespace("caret", quietly = TRUE)
#' set.seed(1)
#' folds <- caret::trainControl("cv", number = 3)
#' caret::train(mpg ~ ., mtcars, method = caret_model(), trControl = folds)
#' @export
caret_model <- function(model = "rvm", kernel) {
  check_choice(model, names(caret_types), "model")
  takes_kernel <- "kernel" %in% names(formals(get(model, topenv())))
  if (missing(kernel)) kernel <- if (takes_kernel) kern_rbf
  check_argument(
    is.null(kernel) || takes_kernel, kernel, "kernel", paste("NULL for", model)
  )
  tuned <- is.function(kernel)
  if (tuned && !"lengthscale" %in% names(formals(kernel))) {
    abort(
      "argument", "This {.arg kernel} has no {.arg lengthscale} to tune.",
      "Give a finished kernel, such as {.code kern_linear()}."
    )
  }
  if (!is.null(kernel)) {
    check_is_kernel(if (tuned) kernel(lengthscale = 1) else kernel)
  }
  c(
    list(
      label = paste0("bayeskern::", model, "()"), library = "bayeskern",
      type = caret_types[[model]], loop = NULL, check = caret_check,
      fit = caret_fitter(model, trim_value(kernel, new.env()), takes_kernel),
      predict = caret_predictions, prob = caret_probabilities,
      varImp = caret_importance,
      levels = function(x) levels(check_fit(x)$family$labels)
    ),
    if (tuned) caret_tuning else caret_no_tuning
  )
}

caret_types <- list(
  rvm = c("Regression", "Classification"),
  gaussian_process = c("Regression", "Classification"),
  nadaraya_watson = c("Regression", "Classification"),
  bayes_lm = "Regression", penalized_lm = "Regression",
  kernel_ridge = "Regression",
  bayes_logit = "Classification", beta_classifier = "Classification"
)

caret_tuning <- list(
  parameters = data.frame(
    parameter = "lengthscale", class = "numeric", label = "Lengthscale"
  ),
  grid = function(x, y, len = 3, search = "grid") {
    steps <- seq(1 - len, len - 1, 2) / max(len - 1, 1)
    if (search == "random") steps <- stats::runif(len, -1, 1)
    data.frame(lengthscale = sqrt(NCOL(x)) * sqrt(8)^steps)
  },
  # caret wants the simplest model first.
  sort = function(x) x[order(-x$lengthscale), , drop = FALSE]
)

caret_no_tuning <- list(
  parameters = data.frame(
    parameter = "parameter", class = "character", label = "parameter"
  ),
  grid = function(x, y, len, search) data.frame(parameter = "none"),
  sort = identity
)

# Refuse a formula whose offset caret has dropped. No model is shown the
# formula, so it is read from the running `train()`.
caret_check <- function(pkg) {
  method <- utils::getS3method("train", "formula", envir = asNamespace("caret"))
  for (depth in seq_len(sys.nframe())) {
    if (!identical(sys.function(depth), method)) next
    parsed <- stats::terms(sys.frame(depth)$form, allowDotAsName = TRUE)
    if (!is.null(attr(parsed, "offset"))) {
      abort(
        "formula", "caret drops {.fn offset} from a formula.",
        "Give {.fn train} an {.arg x} and a {.arg y}, with the offset in a",
        "column of {.arg x} that has a name such as {.code offset(z)}."
      )
    }
  }
  TRUE
}

# The names of these functions' arguments are caret's.
# nolint start: object_name_linter.

# Make the function with which caret fits.
caret_fitter <- function(model, kernel, takes_kernel) {
  force(list(model, kernel, takes_kernel))
  function(x, y, wts, param, lev, last, classProbs, ...) {
    if ("kernel" %in% ...names()) {
      abort("argument", "Give {.arg kernel} to {.fn caret_model} instead.")
    }
    if (is.function(kernel)) kernel <- kernel(lengthscale = param$lengthscale)
    # The fit's call holds the rows, where `update()` and `cv_fit()` find them.
    do.call(model, c(
      list(x = x, y = y, ...), if (takes_kernel) list(kernel = kernel),
      if (!is.null(wts)) list(weights = wts)
    ))
  }
}

# caret's predictions: a numeric vector or a factor.
caret_predictions <- function(modelFit, newdata, submodels = NULL) {
  predict(modelFit, newdata)
}

# caret's probabilities: a data frame with a column for each class.
caret_probabilities <- function(modelFit, newdata, submodels = NULL) {
  as.data.frame(predict(modelFit, newdata, type = "prob"))
}

# nolint end

# The importance of each input, in the form of `caret::varImp()`.
caret_importance <- function(object, ...) {
  importance <- input_importance(object, ...)
  data.frame(Overall = importance$importance, row.names = importance$input)
}
