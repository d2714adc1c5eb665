# Find all the data that a model was given: a data frame, or without a formula
# its `x`. Unless they are given again as `data`, they come from the fit's call.
# A fit keeps only encoded inputs, so the data are checked against those.
given_data <- function(fit, data, caller) {
  require_rows(fit)
  found <- tryCatch(
    {
      data <- look_up_data(fit, data, caller)
      holds_training_rows(data, fit)
    },
    error = function(failure) FALSE
  )
  if (!found) {
    abort(
      "argument",
      "The data that this fit was trained on were not found, or have changed.",
      "Give them as {.arg data}, with the same rows in the same order;",
      "or to {.fn predict}, as {.arg newdata}."
    )
  }
  data
}

# Evaluate the data of a fit's call, and make a formula's into a data frame.
look_up_data <- function(fit, data, caller) {
  blueprint <- fit$training$blueprint
  if (is.null(blueprint$formula)) {
    return(data %||% eval(fit$call[["x"]], caller))
  }
  data <- as_model_data(data %||% eval(fit$call[["data"]], caller))
  wanted <- union(blueprint$outcome_variables, names(blueprint$prototypes))
  if (!is.data.frame(data)) {
    columns <- lapply(wanted, function(name) eval(as.name(name), data, caller))
    return(as_frame(stats::setNames(columns, wanted)))
  }
  for (name in setdiff(blueprint$outcome_variables, names(data))) {
    data[[name]] <- get(name, caller)
  }
  data
}

# Are a fit's training rows in their places in some data?
holds_training_rows <- function(data, fit) {
  training <- fit$training
  agree <- function(a, b) isTRUE(all.equal(a, b, check.attributes = FALSE))
  blueprint <- training$blueprint
  rows <- given_rows(data, training$rows)
  x <- encode_inputs(blueprint, rows, declared_levels(blueprint))$x
  same_outcome <- is.null(blueprint$formula) || agree(
    as.vector(new_outcomes(fit, data, training$rows)$y),
    as.vector(training$response$y)
  )
  same_outcome && agree(x, training$x) &&
    agree(attr(x, "items"), attr(training$x, "items"))
}

# Take rows of the user's data.
given_rows <- function(data, rows) {
  if (length(dim(data)) == 2) data[rows, , drop = FALSE] else data[rows]
}

# The input variables of some training rows, as they were given.
training_variables <- function(fit, places, caller) {
  require_rows(fit)
  training <- fit$training
  sampled <- match(places, training$sample$places)
  if (!is.null(training$sample) && !anyNA(sampled)) {
    return(lapply(training$sample$variables, take_rows, sampled))
  }
  data <- given_rows(given_data(fit, NULL, caller), training$rows[places])
  new_variables(training$blueprint, data)
}

# Formats 1 and 2 kept the rows as they were given in up to three places.
with_current_rows <- function(fit) {
  training <- fit$training
  if (!is.null(training$given)) {
    model <- as.name(model_name(fit))
    fit$call <- as.call(c(model, training$given, training$settings))
  }
  sample <- training$sample
  if (!is.null(training$variables)) {
    sample <- list(
      places = seq_len(nrow(training$x)), variables = c(training$variables)
    )
  } else if (!is.null(sample)) {
    # Every row had the same chance of being in the sample.
    size <- length(sample$places)
    sample$chances <- rep(size / sum(training$response$weights > 0), size)
  }
  fit$training[c("given", "variables")] <- NULL
  fit$training$sample <- sample
  fit
}
