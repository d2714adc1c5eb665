# A fit to several outcomes holds the `parts`: a fit to each outcome, without
# the training data that they share. Its methods ask those fits, and join their
# answers.

# Join the fits to several outcomes, which are named by outcome.
new_several_fit <- function(parts, training, family) {
  each <- function(name) lapply(parts, `[[`, name)
  first <- parts[[1]]
  family$parts <- each("family")
  fit <- new_fit(
    model_name(first), training, family,
    parts = lapply(parts, replace, c("call", "training"), NULL),
    design = first$design[names(first$design) != "centres"],
    blocks = if (!is.null(first$blocks)) do.call(c, unname(each("blocks"))),
    centre_rows = sort(unique(unlist(each("centre_rows")))),
    log_evidence = sum(unlist(each("log_evidence"))),
    converged = all(unlist(each("converged"))),
    copies = min(unlist(each("copies")))
  )
  structure(fit, class = c("bayeskern_several_fit", class(fit)))
}

# Does an outcome `gain` clearly, in nats, from a kernel of its own? By chance
# alone, each hyperparameter gains half a nat on average.
needs_own_kernel <- function(gain, kernel) {
  isTRUE(gain > strong_evidence + sum(kernel_parameters(kernel)$learned) / 2)
}

# Do the kernels of all the outcomes differ only in their variances?
shares_kernel <- function(fit) {
  shapes <- lapply(fit$parts, function(part) {
    own <- kernel_parameters(part$design$kernel)
    own$value[own$role != "variance"]
  })
  length(unique(shapes)) == 1
}

# Put the `latent_prediction()` of each of several outcomes side by side.
bind_latents <- function(latents) {
  parts <- stats::setNames(nm = c("mean", "variance", "between"))
  lapply(parts, function(part) {
    do.call(cbind, lapply(latents, `[[`, part))
  })
}

# lintr takes the methods of generics in other files for badly named functions.
# nolint start: object_name_linter, object_length_linter.

#' @export
outcome_fits.bayeskern_several_fit <- function(fit) {
  fit <- check_fit(fit)
  if (length(fit$parts) != fit$family$outputs) refuse_damaged("parts")
  Map(function(part, k) {
    part$training <- outcome_training(fit$training, k)
    part[c("call", "family")] <- list(fit$call, fit$family$parts[[k]])
    part
  }, fit$parts, seq_along(fit$parts))
}

#' @export
fit_with_family.bayeskern_several <- function(family, training, settings,
                                              steps) {
  if (awaits_map(training$settings[["kernel"]])) {
    abort(
      "unsupported", "{.fn kern_auto} and {.fn kern_space} learn from one",
      "outcome. Fit them one at a time, or use {.code kern_rbf(ard = TRUE)}."
    )
  }
  # So several outcomes have another default.
  if (awaits_map(settings$kernel)) settings$kernel <- kern_rbf()
  trainings <- Map(outcome_training, list(training), seq_along(family$parts))
  settings["kernel"] <- list(with_learned_smoothness(
    settings$kernel, Map(new_problem, trainings, family$parts),
    training$blueprint
  ))
  jobs <- Map(steps$prepare, family$parts, trainings, list(settings))
  parts <- Map(steps$finish, jobs, steps$learn_together(jobs))
  new_several_fit(parts, training, family)
}

#' @export
extend_fit.bayeskern_several_fit <- function(fit, before) {
  parts <- outcome_fits(fit)
  befores <- outcome_fits(before)
  for (k in seq_along(parts)) {
    parts[[k]]$shared_rows <- unlist(lapply(parts[-k], `[[`, "centre_rows"))
    parts[[k]] <- extend_fit(parts[[k]], befores[[k]])
  }
  new_several_fit(parts, c(fit$training, fit["call"]), fit$family)
}

#' @export
with_kept_errors.bayeskern_several_fit <- function(fit, intervals) {
  fit$parts <- lapply(fit$parts, with_kept_errors, intervals)
  fit$no_error_bars <- fit$parts[[1]]$no_error_bars
  fit$blocks <- do.call(c, unname(lapply(fit$parts, `[[`, "blocks")))
  fit
}

#' @export
fit_process.bayeskern_several_fit <- function(fit) NULL

#' @export
latent_prediction.bayeskern_several_fit <- function(fit, x, variance) {
  bind_latents(lapply(outcome_fits(fit), latent_prediction, x, variance))
}

#' @export
latent_at.bayeskern_several_fit <- function(fit, rows, variance) {
  bind_latents(lapply(outcome_fits(fit), latent_at, rows, variance))
}

#' @export
latent_roots.bayeskern_several_fit <- function(fit, x, variance) {
  do.call(c, unname(lapply(outcome_fits(fit), latent_roots, x, variance)))
}

#' @export
latent_errors.bayeskern_several_fit <- function(fit, x, count, variance) {
  errors <- lapply(outcome_fits(fit), latent_errors, x, count, variance)
  do.call(c, unname(errors))
}

#' @export
latent_change.bayeskern_several_fit <- function(fit, above, below, variance) {
  bind_latents(lapply(outcome_fits(fit), latent_change, above, below, variance))
}

#' @export
fitted_likelihood.bayeskern_several_fit <- function(fit) {
  sum(unlist(lapply(outcome_fits(fit), fitted_likelihood)))
}

#' @export
outcome_family.bayeskern_several_fit <- function(fit, variance = "calibrated") {
  parts <- lapply(outcome_fits(fit), outcome_family, variance)
  replace(fit$family, "parts", list(parts))
}

#' @export
predictive_draws.bayeskern_several_fit <- function(fit, rows, count) {
  draws <- lapply(outcome_fits(fit), predictive_draws, rows, count)
  lapply(seq_len(count), function(draw) {
    do.call(cbind, lapply(draws, `[[`, draw))
  })
}

#' @export
left_out_latent.bayeskern_several_fit <- function(fit) {
  bind_latents(lapply(outcome_fits(fit), left_out_latent))
}

#' @export
latent_terms.bayeskern_several_fit <- function(fit, x, variance) {
  do.call(c, unname(lapply(outcome_fits(fit), latent_terms, x, variance)))
}

#' @export
effective_parameters.bayeskern_several_fit <- function(fit, ...) {
  sum(vapply(outcome_fits(fit), effective_parameters, 0, ...))
}

#' @export
hyperparameters.bayeskern_several_fit <- function(fit, ...) {
  values <- by_score(lapply(outcome_fits(fit), hyperparameters, ...))
  kernel <- kernel_parameters(fit$design$kernel)
  shared <- which(!(kernel$learned & kernel$role == "variance"))
  if (shares_kernel(fit)) values[shared] <- lapply(values[shared], `[[`, 1)
  unlist(values)
}

#' @export
weight_table.bayeskern_several_fit <- function(fit) {
  tables <- lapply(outcome_fits(fit), weight_table)
  do.call(rbind, lapply(seq_along(tables), function(k) {
    table <- tables[[k]]
    table$term <- sprintf("%s:%s", names(tables)[k], table$term)
    table$block <- rep(k, nrow(table))
    table
  }))
}

#' @export
relevance_vectors.bayeskern_several_fit <- function(fit, ...) {
  tables <- lapply(outcome_fits(fit), relevance_vectors, ...)
  index <- sort(unique(unlist(lapply(tables, `[[`, "index"))))
  columns <- by_outcome(lapply(tables, function(table) {
    table[match(index, table$index), -1]
  }))
  unused <- list(weight = 0, sd = 0, alpha = Inf, gamma = 0)
  columns <- Map(replace, columns, lapply(columns, is.na), unused)
  as_frame(c(list(index = index), columns))
}

# The first outcome shows what all share.
#' @export
fit_fields.bayeskern_several_fit <- function(fit) {
  fields <- fit_fields(outcome_fits(fit)[[1]])
  own <- c(
    describe_data(fit), family_fields(fit$family),
    "Effective parameters" = sprintf("%.1f", effective_parameters(fit)),
    "Log marginal likelihood" = describe_evidence(fit),
    if (!is.null(fit$blocks)) rvm_column_fields(fit)
  )
  fields[names(own)] <- own
  first <- encodeString(fit$family$functions[1])
  if (!shares_kernel(fit)) {
    fields[["Kernel"]] <- paste0(
      fields[["Kernel"]], " for ", first, "; not shared by all the outcomes"
    )
  } else if (is.null(fit$blocks)) {
    fields[["Kernel"]] <- paste0(fields[["Kernel"]], ", as scaled for ", first)
  }
  fields <- fields[!names(fields) %in% c("Solver", "Search")]
  c(fields, Search = if (!fit$converged) "NOT converged")
}

#' @export
plot.bayeskern_several_fit <- function(x, which = "fit", ...) {
  if (isTRUE(which %in% c("effects", "importance"))) {
    return(NextMethod())
  }
  parts <- outcome_fits(x)
  count <- if (identical(which, "residuals")) 1 else length(parts)
  with_panels(count, for (part in parts) plot(part, which, ...))
  invisible(x)
}

#' @export
left_out_prediction.bayeskern_several_fit <- function(fit, variance) {
  bind_latents(lapply(outcome_fits(fit), left_out_prediction, variance))
}

# nolint end
