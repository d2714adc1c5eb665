# What `ard = TRUE` shares between the linear models.

# Learn a precision for each weight, with the solver of the RVM.
learn_relevance <- function(problem, design) {
  control <- rvm_control()
  control$hyperprior <- c(shape = 0, rate = 0)
  solution <- learn_rvm(problem, design, control)$solution
  if (!solution$converged) {
    warn(
      "convergence", "The precisions had not converged.",
      "{.fn rvm} with a {.arg basis} fits this model, and takes a control."
    )
  }
  solution
}

# The precision of every weight as a named hyperparameter, which is infinite
# where the weight was pruned.
relevance_precisions <- function(fit, blocks) {
  alphas <- unlist(lapply(blocks, function(block) {
    replace(rep(Inf, basis_size(fit$design)), block$columns, block$alpha)
  }))
  terms <- rownames(stack_blocks(fit, blocks, "mean"))
  stats::setNames(alphas, paste0("alpha.", terms))
}

# The nats by which choosing `kept` of `offered` weights, and a precision for
# each, has raised the log evidence.
selection_charge <- function(kept, offered) {
  lchoose(offered, kept) + weight_charge * kept
}

# nolint start: object_name_linter, object_length_linter. Methods.
#' @export
evidence_excess.bayeskern_bayes_lm <- function(fit) {
  values <- fit$hyperparameters
  alphas <- values[startsWith(as.character(names(values)), "alpha.")]
  selection_charge(sum(is.finite(alphas)), length(alphas))
}

#' @export
evidence_excess.bayeskern_bayes_logit <- evidence_excess.bayeskern_bayes_lm

#' @export
evidence_excess.bayeskern_rvm <- function(fit) {
  process <- matching_process(fit)
  if (!is.null(process)) {
    return(fit$log_evidence - process$log_evidence)
  }
  centres <- if (is.null(fit$design$kernel)) 0 else fit$candidates[["all"]]
  offered <- fit$family$outputs * (basis_size(fit$design) + centres)
  selection_charge(weight_count(fit), offered)
}
# nolint end
