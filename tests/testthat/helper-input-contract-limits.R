# nolint start: object_usage_linter. It cannot see testthat or other helpers.

# Cases for the models that take a kernel.
contract_kernel <- list()

contract_kernel[["low-rank kernels take large values"]] <- function(subject) {
  d <- enlarged_data(subject$task)
  test <- enlarged_data(subject$task)
  for (kernel in list(kern_linear(), kern_polynomial(degree = 3))) {
    for (scale in c(TRUE, FALSE)) {
      run <- function() {
        contract_fit_anyhow(subject, y ~ ., d, kernel = kernel, scale = scale)
      }
      if (subject$signed) {
        expect_sound_fit(run(), test)
      } else {
        expect_error(run(), "negative", class = "bayeskern_error_kernel")
      }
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

# The case for the models that take a basis in its place.
contract_basis <- list()

contract_basis[["a cubic basis takes large values"]] <- function(subject) {
  d <- enlarged_data(subject$task)
  for (scale in c(TRUE, FALSE)) {
    fit <- contract_fit_anyhow(
      subject, y ~ ., d,
      basis = basis_polynomial(3), scale = scale
    )
    expect_sound_fit(fit, enlarged_data(subject$task))
  }
}

enlarged_data <- function(task) {
  transform(contract_data(task, 200), a = 1e4 * a, b = 1e4 * b)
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

contract_processes[["a fit can be interrupted"]] <- function(subject) {
  skip_on_os("windows")
  skip_on_cran()
  d <- contract_data(subject$task)
  large <- contract_data(subject$task, 3000)
  run <- function() contract_predict(contract_fit(subject, y ~ ., d), d)
  started <- withr::local_tempfile()
  child <- parallel::mcparallel({
    options(bayeskern.threads = 2)
    threads <- dir("/proc/self/task")
    # Fitting without end, the child is busy whenever the signal comes.
    caught <- tryCatch(
      {
        file.create(started)
        repeat contract_fit(subject, y ~ ., large, with = list())
      },
      interrupt = function(condition) TRUE
    )
    Sys.sleep(0.1) # Linux lists a thread for a moment after it is joined.
    left <- setdiff(dir("/proc/self/task"), threads)
    list(caught = caught, left = left, afterwards = run())
  })
  for (attempt in 1:600) {
    Sys.sleep(0.1)
    if (file.exists(started)) break
  }
  tools::pskill(child$pid, tools::SIGINT)
  expect_equal(
    collect_child(child),
    list(caught = TRUE, left = character(), afterwards = run())
  )
}

# The case for the threads, which all models start in the same way.
contract_threads <- list()

contract_threads[["a fork can fit after threads"]] <- function(subject) {
  skip_on_os("windows")
  withr::local_options(bayeskern.threads = 2)
  d <- contract_data(subject$task, 1000)
  run <- function() contract_predict(contract_fit(subject, y ~ ., d), d)
  expected <- run()
  # The outer fork is only there to be ended if the others hang.
  child <- parallel::mcparallel(
    parallel::mclapply(1:2, function(task) run(), mc.cores = 2)
  )
  expect_equal(collect_child(child), list(expected, expected))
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
