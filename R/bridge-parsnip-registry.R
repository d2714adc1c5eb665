# What parsnip is told about the models, whichever package is loaded first.

spec_arguments <- c("lengthscale", "noise_sd")

spec_models <- list(
  rvm_spec = list(model = "rvm", title = "Relevance Vector Machine"),
  gp_spec = list(model = "gaussian_process", title = "Gaussian Process")
)

# Register the specifications that parsnip does not know yet.
register_specs <- function() {
  for (name in setdiff(names(spec_models), parsnip::get_from_env("models"))) {
    parsnip::set_new_model(name)
    register_mode(name, "regression")
    register_mode(name, "classification")
    for (argument in spec_arguments) {
      parsnip::set_model_arg(
        name, "bayeskern", argument, argument,
        list(pkg = "bayeskern", fun = paste0("param_", argument)),
        has_submodel = FALSE
      )
    }
  }
}

# Register how a model fits and predicts in one mode.
register_mode <- function(name, mode) {
  parsnip::set_model_mode(name, mode)
  parsnip::set_model_engine(name, mode, "bayeskern")
  parsnip::set_dependency(name, "bayeskern", "bayeskern", mode)
  parsnip::set_fit(name, mode, "bayeskern", list(
    interface = "data.frame", protect = c("x", "y", "weights"),
    func = c(pkg = "bayeskern", fun = spec_models[[name]]$model),
    defaults = list()
  ))
  parsnip::set_encoding(name, mode, "bayeskern", list(
    predictor_indicators = "none", compute_intercept = FALSE,
    remove_intercept = FALSE, allow_sparse_x = FALSE
  ))
  predictions <- spec_predictions(mode)
  for (type in names(predictions)) {
    parsnip::set_pred(name, mode, "bayeskern", type, predictions[[type]])
  }
}

#' How each type of prediction is made
#'
#' @return A list of lists from `spec_prediction()`, named by parsnip's types.
#' @noRd
spec_predictions <- function(mode) {
  interval <- function(kind, post, ...) {
    extras <- bquote(object$spec$method$pred[[.(kind)]]$extras)
    spec_prediction(
      post, ...,
      level = bquote(.(extras)$level), se.fit = bquote(.(extras)$std_error)
    )
  }
  if (mode == "regression") {
    return(list(
      numeric = spec_prediction(), raw = spec_prediction(),
      conf_int = interval("conf_int", number_limits, interval = "confidence"),
      pred_int = interval("pred_int", number_limits, interval = "prediction")
    ))
  }
  list(
    class = spec_prediction(), raw = spec_prediction(),
    prob = spec_prediction(as_prediction_table, type = "prob"),
    conf_int = interval(
      "conf_int", class_limits, type = "prob", interval = "confidence"
    )
  )
}

# Describe one call of `predict()` to parsnip.
spec_prediction <- function(post = NULL, ...) {
  list(
    pre = NULL, post = post, func = c(pkg = "stats", fun = "predict"),
    args = list(object = quote(object$fit), newdata = quote(new_data), ...)
  )
}

# Give a result of `predict()` the columns that parsnip expects.
as_prediction_table <- function(result, object) tibble::as_tibble(result)

# The intervals of a regression, with the columns that parsnip expects.
number_limits <- function(result, object) {
  if (inherits(object$fit, "bayeskern_several_fit")) {
    return(class_limits(result, object))
  }
  limits <- unname(if (is.list(result)) result$fit else result)
  table <- tibble::tibble(.pred_lower = limits[, 2], .pred_upper = limits[, 3])
  if (is.list(result)) table$.std_error <- unname(result$se.fit)
  table
}

# The same for each class, or each of several outcomes.
class_limits <- function(result, object) {
  errors <- result$se.fit
  if (!is.null(errors)) result <- result$fit
  labels <- colnames(result$fit)
  limits <- cbind(result$lwr, result$upr)
  colnames(limits) <- c(
    paste0(".pred_lower_", labels), paste0(".pred_upper_", labels)
  )
  table <- tibble::as_tibble(limits)[order(rep(seq_along(labels), 2))]
  # The probabilities of two classes have the same error.
  if (length(object$lvl) == 2 && !is.null(errors)) {
    table$.std_error <- unname(errors[, 2])
  } else if (!is.null(errors)) {
    table[paste0(".std_error_", labels)] <- split_columns(unname(errors))
  }
  table
}
