# Fields with a known truth, and the nearest-neighbour process in plain R.

# A draw from a Matern process of variance 1, by random Fourier features.
random_field <- function(x, lengthscale, nu = Inf, waves = 500) {
  frequencies <- matrix(rnorm(ncol(x) * waves), ncol(x)) / lengthscale
  if (is.finite(nu)) {
    spread <- sqrt(rchisq(waves, 2 * nu) / (2 * nu))
    frequencies <- frequencies / rep(spread, each = ncol(x))
  }
  angles <- t(x %*% frequencies) + runif(waves, 0, 2 * pi)
  sqrt(2 / waves) * colSums(cos(angles))
}

# Training rows and 1,000 new ones, with the `truth` and a noisy outcome.
field_case <- function(count, truth, noise_sd, inputs = 2, seed = 1) {
  withr::local_seed(seed)
  x <- matrix(runif((count + 1000) * inputs), ncol = inputs)
  truth <- truth(x)
  y <- truth + rnorm(nrow(x), sd = noise_sd)
  own <- seq_len(count)
  list(
    x = x[own, , drop = FALSE], y = y[own], truth = truth[own],
    new_x = x[-own, , drop = FALSE], new_y = y[-own], new_truth = truth[-own]
  )
}

held_out_rmse <- function(fit, case) {
  sqrt(mean((predict(fit, case$new_x) - case$new_y)^2))
}

share_within <- function(limits, values) {
  mean(limits[, "lwr"] <= values & values <= limits[, "upr"])
}

# The job of a process with neighbours, at its starting values.
neighbour_job <- function(x, y, kernel, ..., sample_size = NROW(x)) {
  job <- NULL
  keep <- function(process, problem, ...) {
    job <<- list(process = process, problem = problem)
    abort("argument", "Only the job was wanted.")
  }
  original <- learn_process
  withr::defer(assignInNamespace("learn_process", original, "bayeskern"))
  assignInNamespace("learn_process", keep, "bayeskern")
  tryCatch(gaussian_process(x, y, kernel, ...), bayeskern_error = identity)
  problem <- replace(with_places(job$problem), "sample_size", sample_size)
  values <- search_space(job$process, problem)$start
  list(process = process_at(job$process, values, problem), problem = problem)
}

# The rows that each query was given, the nearest first.
found_rows <- function(found) {
  lapply(order(found$queries), function(set) {
    rev(found$members[utils::head(found$sets[, set], -1)])
  })
}

# The covariance that Vecchia's approximation makes of another.
vecchia_covariance <- function(covariance, sets) {
  factor <- 0 * covariance
  for (set in asplit(sets, 2)) {
    set <- set[set > 0]
    last <- length(set)
    precision <- solve(covariance[set, set, drop = FALSE])
    factor[set[last], set] <- precision[last, ] / sqrt(precision[last, last])
  }
  solve(crossprod(factor))
}
