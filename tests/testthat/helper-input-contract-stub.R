# A model that stops once it has read its data, to test the data path alone.
stub_model <- function(x, y, kernel = NULL, ..., weights = NULL, subset = NULL,
                       na.action = getOption("na.action"), # nolint
                       scale = TRUE, intercept = TRUE, class_weights = NULL,
                       repeats = "auto", formula, data) {
  arguments <- model_arguments(
    match.call(), environment(), parent.frame(),
    na.action, repeats, scale, intercept, NULL, class_weights
  )
  training_data(arguments, input_readers(kernel), "chunks")
}

# The same, for a model that takes a family from `as_family()`.
stub_family_model <- function(x, y, family, weights = NULL, intercept = TRUE,
                              scale = TRUE, repeats = "auto",
                              na.action = NULL) { # nolint: object_name_linter.
  arguments <- model_arguments(
    match.call(), environment(), parent.frame(),
    na.action, repeats, scale, intercept, NULL
  )
  training_data(arguments, NULL, "family", family = family)
}

# Twelve rows with two numbers, a category and a weight.
stub_data <- function() {
  data.frame(
    y = c(2.1, 3.4, 1.2, 5.6, 4.4, 0.3, 2.8, 3.9, 6.1, 1.7, 4.9, 2.5),
    a = c(1.5, 2.5, 0.5, 6, 4, 0.25, 3, 3.5, 7, 1, 5, 2),
    b = c(9, 4, 7, 1, 12, 3, 8, 2, 11, 5, 10, 6),
    g = rep(c("low", "mid", "high"), 4),
    w = rep(c(1, 2, 0, 3), 3)
  )
}
