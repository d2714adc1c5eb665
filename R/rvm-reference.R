# The reference process: a Gaussian process on an RVM's own rows. Its evidence
# is smooth, so it learns the kernel. And it has chosen no vectors, so its
# posterior says how far the RVM errs. It is a fit without training data.

# It gets a line if one explains this share of the outcome's variance.
least_trend_share <- 0.5

#' The kernel of a reference process
#'
#' @param kernel A `bayeskern_kernel`, or `NULL`. The RVM's, as it was given.
#' @param x Double matrix of training inputs.
#' @param blueprint List from `new_blueprint()`.
#' @return A prepared `bayeskern_kernel` whose scale is free: the RVM's if that
#'   is a covariance, or else a Gaussian one. `NULL` if neither can be used.
#' @noRd
reference_kernel <- function(kernel, x, blueprint) {
  # A precomputed kernel has no k(x, x) for a new input.
  if ("a kernel matrix" %in% blueprint$claims) {
    return(NULL)
  }
  usable <- function(kernel) {
    if (!has_free_scale(kernel)) kernel <- kern_constant() * kernel
    kernel <- prepare_kernel(hold_scale(kernel, overall = FALSE), x, blueprint)
    sample <- sample_of(x, most_auxiliary_exact_rows)
    check_covariance(kernel, with_kernel_features(kernel, sample))
    kernel
  }
  # A failure of the user's own function, or a time limit within it, is theirs.
  unusable <- function(failure) {
    if (inherits(failure, "bayeskern_error_function")) stop(failure)
  }
  for (choice in c(if (!is.null(kernel)) list(kernel), list(kern_rbf()))) {
    found <- tryCatch(usable(choice), bayeskern_error = unusable)
    if (!is.null(found)) break
  }
  found
}

#' Let a kernel's Gaussian part learn its smoothness, if it has only one
#'
#' Where a smoothness came with a map, it is that part instead.
#'
#' @param kernel A `bayeskern_kernel`.
#' @return An object like `kernel`, with Matern's kernel in that place.
#' @noRd
with_free_smoothness <- function(kernel) {
  matern <- list(
    type = "matern", maker = "kern_matern", settings = list(nu = Inf),
    learns_nu = TRUE
  )
  mapped <- unlist(lapply(kernel_maps(kernel), `[[`, "nu"))
  alone <- is.null(mapped) && sum(leaf_types(kernel) == "rbf") == 1
  free <- function(node) {
    if (!is.null(node$map[["nu"]])) {
      return(with_joint(node, matern))
    }
    if (alone && node$type == "rbf") node[names(matern)] <- matern
    replace(node, "parts", list(lapply(node$parts, free)))
  }
  free(kernel)
}

#' Fit a reference process
#'
#' @param kernel A `bayeskern_kernel` from `reference_kernel()`, or `NULL`.
#' @param training List from `training_data()`.
#' @param family A `bayeskern_family`.
#' @param model A list with an RVM's `design` and `blocks`. The process takes
#'   its `global_columns()` as explicit terms.
#' @param textbook Logical. Maximise the evidence alone, without a prior?
#' @return A `bayeskern_gaussian_process`, or `NULL` if none can be had.
#' @noRd
new_reference <- function(kernel, training, family, model = NULL,
                          textbook = FALSE) {
  if (is.null(kernel)) {
    return(NULL)
  }
  settings <- c(explicit_settings(kernel, training, family, model), list(
    kernel = with_free_smoothness(kernel), auxiliary = TRUE
  ))
  quiet_process(settings, reference_training(training, textbook), family)
}

#' The process with just an RVM's kernel, and the global functions of its basis
#'
#' @param fit A `bayeskern_rvm`.
#' @return A `bayeskern_gaussian_process`, or `NULL` if none can be had.
#' @noRd
matching_process <- function(fit) {
  kernel <- fit$calibration$kernel
  if (!is_same_form(fit$design$kernel, kernel)) {
    return(NULL)
  }
  explicit <- if (length(global_columns(fit)) > 0) {
    explicit_settings(kernel, fit$training, fit$family, fit)
  }
  settings <- c(explicit, list(kernel = kernel))
  process <- quiet_process(
    settings, reference_training(fit$training), fit$family
  )
  noise <- if (!is.null(process)) fit$noise_process
  if (is.null(noise)) process else with_noise_process(process, noise)
}

#' @rdname new_reference
#' @param settings List of arguments, as for `prepare_process()`.
#' @noRd
quiet_process <- function(settings, training, family) {
  settings$control <- gp_control()
  none <- function(failure) NULL
  tryCatch(
    without_training(quietly(
      fit_with_family(unvaried(family), training, settings, process_steps())
    )),
    bayeskern_error_numerical = none, bayeskern_error_rows = none
  )
}

#' The explicit terms of a reference process
#'
#' @inheritParams new_reference
#' @return A list of a `basis` and the `columns` of its design to take; or
#'   `NULL`.
#' @noRd
explicit_settings <- function(kernel, training, family, model) {
  intercept <- training$blueprint$intercept
  columns <- global_columns(model)
  if (length(columns) > 0) {
    list(basis = model$design$basis, columns = c(if (intercept) 1L, columns))
  } else if (has_trend(kernel, training, family)) {
    count <- intercept + ncol(training$x)
    list(basis = basis_linear(), columns = seq_len(count))
  }
}

# Is a regression on a few columns mostly a straight line? A kernel that is
# narrow enough for the detail of such a series forgets its trend just beyond
# the rows, and the process would share the RVM's error.
has_trend <- function(kernel, training, family) {
  x <- training$x
  plain <- all(
    family$conjugate, family$outputs == 1, ncol(x) <= most_grid_columns,
    is.null(attr(x, "items")), !isTRUE(kernel$map$lonlat),
    lengths(lapply(input_readers(kernel), `[[`, "places")) == 0
  )
  squares <- function(columns) {
    weights <- error_weights(training$response)
    line <- stats::lm.wfit(columns, net_outcome(training$response), weights)
    sum((weights * line$residuals^2)[weights > 0])
  }
  plain &&
    squares(cbind(1, x)) < (1 - least_trend_share) * squares(matrix(1, nrow(x)))
}

# A noise that varies has already given the rows their precisions.
unvaried <- function(family) {
  structure(family, class = setdiff(class(family), "bayeskern_varying"))
}

#' Condition a reference process on other rows, under the same hyperparameters
#'
#' @param reference A result of `new_reference()`.
#' @inheritParams new_reference
#' @return An object like `reference`, with that training data.
#' @noRd
with_rows <- function(reference, training) {
  if (is.null(reference)) {
    return(NULL)
  }
  reference$training <- reference_training(training)
  quietly(with_added_rows(reference, reference))
}

# A reference sees only the rows in memory, and has a mode of its own.
reference_training <- function(training, textbook = FALSE) {
  training$blueprint$textbook <- textbook
  replace(training, c("chunks", "archive"), NULL)
}

# Predictions need none of this.
without_training <- function(reference) {
  if (is.null(reference)) {
    return(NULL)
  }
  reference$posterior$sites <- NULL
  replace(reference, c("call", "training", "trace"), NULL)
}

# The basis functions that an RVM has kept, and that reach everywhere. A line or
# a polynomial is a claim about all inputs, which a kernel that decays could not
# make in its place. Nor could it make a bump, so those count.
global_columns <- function(model) {
  parts <- model$design$basis$parts
  by_part <- function(test) {
    sizes <- lengths(lapply(parts, `[[`, "labels"))
    model$design$intercept + which(rep(vapply(parts, test, NA), sizes))
  }
  global <- by_part(function(part) !part$type %in% c("gaussian", "sigmoid"))
  bumps <- by_part(function(part) isTRUE(part$bump))
  c(intersect(global, gather_blocks(model, "columns")), bumps)
}

#' Fit the reference process of a job
#'
#' Labels say so little that the evidence finds a use for a lengthscale on every
#' column. So a classifier's stay equal, unless each pays for itself.
#'
#' @param job List from `prepare_rvm()`.
#' @inheritParams new_reference
#' @return A result of `new_reference()`.
#' @noRd
job_reference <- function(job, model) {
  kernel <- job$reference_kernel
  reference <- new_reference(kernel, job$training, job$family, model)
  widths <- kernel$parameters$lengthscale
  if (is.null(job$family$classes) || job$problem$textbook ||
    !isTRUE(kernel$ard) || !widths$learned) {
    return(reference)
  }
  kernel$ard <- FALSE
  kernel$parameters$lengthscale <- as_hyperparameter(NULL, "lengthscale")
  shared <- new_reference(kernel, job$training, job$family, model)
  if (needs_own_widths(reference, shared)) reference else shared
}

#' @rdname job_reference
#' @param own,shared Results of `new_reference()`, with and without `ard`.
#' @noRd
needs_own_widths <- function(own, shared) {
  count <- sum(learned_widths(own$design$kernel))
  !isTRUE(own$log_evidence - shared$log_evidence < weight_charge * count)
}

# Hold the cut points of ordered classes at those of a reference process. Latent
# values compare only under the same ones.
with_cut_points <- function(problem, reference) {
  if (!is.null(reference$family$classes) && !problem$textbook) {
    problem$response$family$parameters <- reference$family$parameters
    problem$response$family$learned[] <- FALSE
  }
  problem
}

#' What an RVM keeps for its calibrated error bars
#'
#' @param kernel A result of `reference_kernel()`, from which to learn again.
#' @inheritParams with_rows
#' @param rows Number. The rows from which that has learned.
#' @return A list of those three. A fit adds its `gap` from `new_comparison()`,
#'   or without a reference its `held_out_ratio()`.
#' @noRd
new_calibration <- function(kernel, reference, rows) {
  list(kernel = kernel, reference = reference, rows = rows)
}
