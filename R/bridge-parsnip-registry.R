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
  # `exec()` puts the rows in the fit's call, where `update()` and `cv_fit()`
  # find them after parsnip has returned.
  model <- call("::", quote(bayeskern), as.name(spec_models[[name]]$model))
  parsnip::set_fit(name, mode, "bayeskern", list(
    interface = "data.frame", protect = c("x", "y", "weights"),
    func = c(pkg = "rlang", fun = "exec"), defaults = list(.fn = model)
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

# How each of parsnip's types of prediction is made in a mode.
spec_predictions <- function(mode) {
  limits <- function(kind, ...) {
    extras <- bquote(object$spec$method$pred[[.(kind)]]$extras)
    spec_prediction(
      limits_table, ...,
      level = bquote(.(extras)$level), se.fit = bquote(.(extras)$std_error)
    )
  }
  if (mode == "regression") {
    return(list(
      numeric = spec_prediction(), raw = spec_prediction(),
      conf_int = limits("conf_int", interval = "confidence"),
      pred_int = limits("pred_int", interval = "prediction")
    ))
  }
  list(
    class = spec_prediction(), raw = spec_prediction(),
    prob = spec_prediction(probability_table, type = "prob"),
    conf_int = limits("conf_int", type = "prob", interval = "confidence")
  )
}

# Describe one call of `predict()` to parsnip.
spec_prediction <- function(post = NULL, ...) {
  list(
    pre = NULL, post = post, func = c(pkg = "stats", fun = "predict"),
    args = list(object = quote(object$fit), newdata = quote(new_data), ...)
  )
}

# Probabilities, as the table that parsnip expects.
probability_table <- function(result, object) tibble::as_tibble(result)

# Intervals, as the table that parsnip expects. Each class, or each of several
# outcomes, has its own pair of limits.
limits_table <- function(result, object) {
  parts <- prediction_parts(result, has_limits = TRUE)
  lower <- named_columns(parts$lwr, ".pred_lower")
  limits <- c(lower, named_columns(parts$upr, ".pred_upper"))
  limits <- limits[order(rep(seq_along(lower), 2))]
  # The probabilities of two classes have the same error.
  errors <- if (length(object$lvl) == 2) parts$se.fit[, 2] else parts$se.fit
  columns <- c(limits, named_columns(errors, ".std_error"))
  tibble::as_tibble(lapply(columns, unname))
}
