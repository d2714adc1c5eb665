# nolint start: object_usage_linter. It cannot see testthat or other helpers.

# Cases for the models that take a kernel.
contract_kernel <- list()

contract_kernel[["low-rank kernels take large values"]] <- function(subject) {
  enlarge <- function(data) transform(data, a = 1e4 * a, b = 1e4 * b)
  d <- enlarge(contract_data(subject$task, 400))
  test <- enlarge(contract_data(subject$task, 400))
  for (kernel in list(kern_linear(), kern_polynomial(degree = 3))) {
    for (scale in c(TRUE, FALSE)) {
      fit <- contract_fit_anyhow(
        subject, y ~ ., d,
        kernel = kernel, scale = scale
      )
      expect_sound_fit(fit, test)
    }
  }
}

contract_kernel[["a useless width says which way to go"]] <- function(subject) {
  d <- contract_data(subject$task)
  lengthscales <- c(larger = 1e-5, smaller = 1e7)
  for (advice in names(lengthscales)) {
    kernel <- kern_rbf(lengthscale = lengthscales[[advice]])
    expect_warning(
      contract_fit(subject, y ~ ., d, with = list(kernel = kernel)), advice,
      class = "bayeskern_warning_kernel"
    )
  }
}

# The case for the models that iterate.
contract_capped <- list()

contract_capped[["an iteration cap leaves a usable fit"]] <- function(subject) {
  d <- contract_data(subject$task, 200)
  expect_warning(
    fit <- contract_fit_anyhow(subject, y ~ ., d, with = subject$capped),
    class = "bayeskern_warning_convergence"
  )
  expect_false(converged(fit))
  expect_true(all(is.finite(contract_predict(fit, d))))
}

# The case for the models whose memory can grow with the square of the rows.
contract_oversized <- list()

contract_oversized[["a job beyond memory is refused"]] <- function(subject) {
  d <- contract_data(subject$task, 2e5)
  expect_error(
    contract_fit(subject, y ~ ., d, with = subject$oversized), "[0-9] ?[GT]i?B",
    class = "bayeskern_error_memory"
  )
}

# Cases about other processes, for every model.
contract_processes <- list()

contract_processes[["a fit survives saveRDS()"]] <- function(subject) {
  d <- contract_data(subject$task)
  fit <- contract_fit(subject, y ~ ., d)
  path <- withr::local_tempfile()
  saveRDS(fit, path)
  expect_identical(contract_predict(readRDS(path), d), contract_predict(fit, d))
}

contract_processes[["a fork can fit after threads"]] <- function(subject) {
  skip_on_os("windows")
  withr::local_options(bayeskern.threads = 2)
  d <- contract_data(subject$task, 1000)
  run <- function() contract_predict(contract_fit(subject, y ~ ., d), d)
  expected <- run()
  expect_equal(collect_child(parallel::mcparallel(run())), expected)
}

contract_processes[["a fit can be interrupted"]] <- function(subject) {
  skip_on_os("windows")
  skip_on_cran()
  d <- contract_data(subject$task)
  large <- contract_data(subject$task, 3000)
  run <- function() contract_predict(contract_fit(subject, y ~ ., d), d)
  started <- withr::local_tempfile()
  child <- parallel::mcparallel({
    # Fitting without end, the child is busy whenever the signal comes.
    caught <- tryCatch(
      {
        file.create(started)
        repeat contract_fit(subject, y ~ ., large, with = subject$slow)
      },
      interrupt = function(condition) TRUE
    )
    list(caught = caught, afterwards = run())
  })
  for (attempt in 1:300) {
    Sys.sleep(0.2)
    if (file.exists(started)) break
  }
  tools::pskill(child$pid, tools::SIGINT)
  expect_equal(collect_child(child), list(caught = TRUE, afterwards = run()))
}

#' Wait for a forked child, and end it if it hangs
#'
#' @param child A job from `parallel::mcparallel()`.
#' @return The child's value, or `NULL` if there is none within two minutes.
#' @noRd
collect_child <- function(child) {
  result <- parallel::mccollect(child, wait = FALSE, timeout = 120)
  if (is.null(result)) {
    tools::pskill(child$pid, tools::SIGKILL)
    suppressWarnings(parallel::mccollect(child))
  }
  result[[1]]
}

# nolint end
