# Sampling the hierarchical beta classifier. Its fit has `sampled`, the distinct
# rows sorted by class, and `draws`, an array by iteration, chain and variable.

# Was a beta classifier fitted by MCMC?
is_sampled <- function(fit) fit$inference == "mcmc"

# Sample the hierarchical model, for a fit whose kernel has starting values.
sample_beta <- function(fit, problem, control) {
  require_package("posterior")
  count <- as.double(length(problem$rows))
  check_memory(
    3 * count * (count + as.double(control$chains) * control$draws), "MCMC",
    "Use fewer rows or draws, or {.code inference = \"conjugate\"}."
  )
  fit$sampled <- sampled_rows(fit, problem)
  fit$control <- with_gamma_prior(control, fit)
  seeds <- sample.int(.Machine$integer.max, control$chains)
  chains <- run_chains(new_hierarchy(fit), fit$control, seeds)
  fit$draws <- stack_chains(fit, chains)
  fit$divergences <- sum(vapply(chains, `[[`, 0L, "divergences"))
  if (fit$sampled$has_gamma) {
    lengthscale <- (2 * stats::median(fit$draws[, , "gamma"]))^-0.5
    fit$design$kernel$parameters$lengthscale$value <- lengthscale
  }
  diagnose_chains(fit)
}

# The rows as the sampler sees them. It says whether the model `has_gamma`, and
# has for each distinct row, in order of class:
#
# * `rows`, `labels`: its place among the training rows, and its class.
# * `counts`, `powers`: its weight in the sums, and in the pseudo-likelihood.
# * `own_shares`: the share of it that stays when it is left out.
sampled_rows <- function(fit, problem) {
  kernel <- fit$design$kernel
  has_gamma <- is_learned(kernel)
  if (has_gamma && (kernel$type != "rbf" || kernel$ard)) {
    abort(
      "kernel", "MCMC learns only the one lengthscale of {.fn kern_rbf}.",
      "Give any other {.arg kernel} a number for each hyperparameter."
    )
  }
  multipliers <- class_multipliers(fit)[problem$labels]
  variance <- if (has_gamma) kernel$parameters$variance$value else 1
  average <- stats::weighted.mean(multipliers, problem$learning_weights)
  by_row <- list(
    rows = problem$rows, labels = problem$labels,
    counts = problem$weights * multipliers * variance,
    powers = problem$learning_weights * multipliers / average,
    own_shares = problem$kept / problem$weights
  )
  c(lapply(by_row, `[`, order(problem$labels)), has_gamma = has_gamma)
}

# Centre the prior of gamma on the kernel's starting width, unless it is given.
# A held kernel k is exp(-gamma * -log(k)), with gamma fixed at 1.
with_gamma_prior <- function(control, fit) {
  prior <- control$priors$gamma
  if (!fit$sampled$has_gamma) {
    if (!identical(prior, mcmc_control()$priors$gamma)) {
      abort(
        "argument", "{.arg priors} has one for gamma, but the kernel is held.",
        "Use {.code kern_rbf()} to sample gamma, or leave its prior out."
      )
    }
    prior[] <- 0
  } else if (is.na(prior[["meanlog"]])) {
    lengthscale <- fit$design$kernel$parameters$lengthscale$value
    prior[["meanlog"]] <- -log(2) - 2 * log(lengthscale)
  }
  control$priors$gamma <- prior
  control
}

# The sampled rows as seen from some inputs, in the form that C++ reads. The
# kernel is exp(-gamma * distances). `own` has a sampled row to leave out for
# each input, or none.
new_neighbourhood <- function(fit, x, own) {
  sampled <- fit$sampled
  kernel <- fit$design$kernel
  centres <- take_rows(fit$training$x, sampled$rows)
  if (sampled$has_gamma) {
    centres <- t(selected_inputs(kernel, centres))
    distances <- apply(selected_inputs(kernel, x), 1, function(input) {
      pmin(colSums((centres - input)^2), 1e300)
    })
  } else {
    values <- t(kernel_values(kernel, x, centres))
    refuse_negative(values)
    distances <- -log(values)
  }
  list(
    distances = distances, labels = sampled$labels, own_rows = own,
    own_shares = sampled$own_shares[own]
  )
}

# The hierarchical model, in the form that C++ reads.
new_hierarchy <- function(fit) {
  rows <- fit$sampled$rows
  c(
    new_neighbourhood(fit, take_rows(fit$training$x, rows), seq_along(rows)),
    fit$sampled[c("counts", "powers")],
    list(class_prior = fit$class_prior, priors = unlist(fit$control$priors))
  )
}

# Run the chains, each from its own seed alone. Each gives its `parameters`,
# with a column for each draw, and its count of `divergences`.
run_chains <- function(hierarchy, control, seeds) {
  total <- as.double(control$warmup) + control$draws
  map_tasks(seq_along(seeds), function(chain) {
    report <- new_reporter(control$verbose)
    on_iteration <- function(done) {
      if (!is.null(report) && done %in% ceiling(total * 1:10 / 10)) {
        report(sprintf(
          "Chain %d of %d: iteration %.0f of %.0f%s", chain, control$chains,
          done, total, if (done <= control$warmup) " (warm-up)" else ""
        ))
      }
    }
    set.seed(seeds[chain], "Mersenne-Twister", "Inversion")
    call_core(
      cpp_beta_chain, hierarchy, control$warmup, control$draws, on_iteration
    )
  })
}

# Joins the results of `run_chains()` in one array of draws.
stack_chains <- function(fit, chains) {
  classes <- fit$family$classes
  variables <- c(
    "gamma", sprintf("mu[%s]", classes), sprintf("sigma[%s]", classes),
    sprintf("weight[%d]", fit$sampled$rows)
  )
  parameters <- do.call(cbind, lapply(chains, `[[`, "parameters"))
  draws <- draws_array(t(parameters), fit$control, variables)
  if (fit$sampled$has_gamma) draws else draws[, , -1, drop = FALSE]
}

# Give a fit the `diagnostics` of how well its chains mixed, with a row for each
# hyperparameter, and warn if they mixed badly.
diagnose_chains <- function(fit) {
  draws <- hyperparameter_draws(fit)
  # posterior warns when it caps a sample size that is too good.
  fit$diagnostics <- suppressWarnings(t(apply(draws, 3, function(chains) {
    c(
      rhat = posterior::rhat(chains), ess_bulk = posterior::ess_bulk(chains),
      ess_tail = posterior::ess_tail(chains)
    )
  })))
  mixed <- isTRUE(
    max(fit$diagnostics[, "rhat"]) <= 1.01 && min(fit$diagnostics[, -1]) >= 400
  )
  smooth <- fit$divergences <= 0.01 * draw_count(fit)
  fit$converged <- mixed && smooth
  if (!fit$converged) {
    warn(
      "convergence", "The chains cannot be trusted: {describe_mixing(fit)}.",
      if (!mixed) "Raise {.arg warmup} and {.arg draws} in {.fn mcmc_control}.",
      if (!smooth) "For the divergences, give it narrower {.arg priors}."
    )
  }
  fit
}

# The worst of a fit's diagnostics, in words.
describe_mixing <- function(fit) {
  sprintf(
    "R-hat up to %.3f, effective draws from %.0f, %s",
    max(fit$diagnostics[, "rhat"]), min(fit$diagnostics[, -1]),
    count_of(fit$divergences, "divergence")
  )
}
