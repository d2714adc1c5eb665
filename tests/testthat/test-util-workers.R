seeded_draw <- function(seed) {
  set.seed(seed)
  stats::rnorm(1)
}

test_that("without a plan, tasks run here and leave the generator alone", {
  withr::local_seed(1)
  before <- .Random.seed
  expect_identical(
    map_tasks(c(a = 1, b = 2), function(task) Sys.getpid()),
    list(a = Sys.getpid(), b = Sys.getpid())
  )
  map_tasks(1:2, seeded_draw)
  expect_identical(.Random.seed, before)
  rm(".Random.seed", envir = globalenv())
  map_tasks(1:2, seeded_draw)
  expect_false(exists(".Random.seed", globalenv()))
})

# These tests share one cluster.
if (requireNamespace("future.apply", quietly = TRUE)) local({
  cluster <- local_cluster()

  test_that("tasks run on both workers, and come back in order", {
    offset <- 10
    results <- map_tasks(1:5, function(task) c(task + offset, Sys.getpid()))
    expect_identical(vapply(results, `[`, 0, 1), 1:5 + offset)
    expect_setequal(
      vapply(results, `[`, 0, 2),
      unlist(parallel::clusterCall(cluster, Sys.getpid))
    )
  })

  test_that("workers use the session's kind of generator, not its state", {
    withr::local_seed(1, .rng_kind = "Wichmann-Hill")
    before <- .Random.seed
    results <- map_tasks(1:3, seeded_draw)
    expect_identical(.Random.seed, before)
    expect_identical(results, lapply(1:3, seeded_draw))
  })

  test_that("workers get the options, share the threads, and stay clean", {
    settings <- function(task) c(runtime(), memory = memory_limit())
    threads <- function() vapply(map_tasks(1:2, settings), `[[`, 0L, "threads")
    withr::local_options(bayeskern.threads = NULL)
    expect_identical(threads(), c(1L, 1L))
    withr::with_options(list(mc.cores = 1), expect_equal(runtime()$threads, 1))

    withr::local_options(
      bayeskern.threads = 7, bayeskern.memory = 0.5,
      bayeskern.instructions = "scalar"
    )
    expected <- list(threads = 3L, instructions = "scalar", memory = 0.5)
    expect_identical(map_tasks(1:2, settings), list(expected, expected))
    expect_identical(
      parallel::clusterCall(cluster, getOption, "bayeskern.memory"),
      list(NULL, NULL)
    )
  })

  test_that("a task's conditions arrive with their classes", {
    run <- function(task) {
      if (task == 1) inform("progress", "First.")
      if (task == 2) warn("convergence", "Second.")
      if (task == 3) abort("numerical", "Third.")
      task
    }
    expect_warning(
      expect_message(
        expect_identical(map_tasks(1:2, run), list(1L, 2L)),
        "First", class = "bayeskern_message_progress"
      ),
      "Second", class = "bayeskern_warning_convergence"
    )
    expect_refusal(map_tasks(3:4, run), "Third", "numerical")
  })
})

test_that("cross-validation on a cluster is that of one process", {
  width <- 2
  own_kernel <- kern_function(function(a, b) exp(-sum((a - b)^2) / width))
  fits <- list(
    rvm(dist ~ I(speed / width), datasets::cars),
    kernel_ridge(dist ~ speed, datasets::cars, own_kernel, lambda = 1)
  )
  expect_same_on_cluster(function() lapply(fits, cv_fit, folds = 3))
})

test_that("a Gaussian process restarts on a cluster as in one process", {
  fit <- function(restarts) {
    gaussian_process(
      MASS::mcycle$times, MASS::mcycle$accel,
      kern_periodic(period = learn(5)), control = gp_control(restarts)
    )
  }
  # The result must come from a restart, or the workers would not matter.
  expect_gt(log_evidence(fit(6)), log_evidence(fit(0)) + 1)
  expect_same_on_cluster(function() fit(6))
})

test_that("chains on a cluster are those of one process, within folds too", {
  skip_if_not_installed("posterior")
  sampled <- function() {
    beta_classifier(
      datasets::mtcars$wt, datasets::mtcars$am,
      inference = "mcmc", control = mcmc_control(chains = 2)
    )
  }
  expect_same_on_cluster(sampled)
  fit <- withr::with_seed(1, sampled())
  expect_same_on_cluster(function() cv_fit(fit, datasets::mtcars$wt, 2))
})

test_that("a worker that dies is a clear error, and a new plan recovers", {
  session <- Sys.getpid()
  die <- function(task) {
    if (task == 2 && Sys.getpid() != session) quit("no", runLast = FALSE)
    task
  }
  local({
    local_cluster()
    expect_refusal(suppressWarnings(map_tasks(1:2, die)), "died", "worker")
  })
  expect_identical(map_tasks(1:2, die), list(1L, 2L))
})
