# Gaussian noise whose variance changes with the inputs. To a solver this is the
# Gaussian family with a precision for each row, which model-varying.R learns.

varying_family <- function(choice, noise) {
  family <- unstarted_gaussian(choice, noise)
  family$title <- "regression with varying noise"
  family$takes_precision <- FALSE
  structure(family, class = c("bayeskern_varying", class(family)))
}
