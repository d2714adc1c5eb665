# Gaussian noise whose variance changes with the inputs. To a solver this is the
# Gaussian family with a precision for each row, which model-varying.R learns.

varying_family <- function(choice, noise) {
  if (identical(noise$value, 0)) {
    abort("argument", "A noise that varies needs a {.arg noise_sd} above 0.")
  }
  family <- unstarted_gaussian(choice, noise)
  family$title <- "regression with varying noise"
  family$takes_precision <- FALSE
  structure(family, class = c("bayeskern_varying", class(family)))
}
