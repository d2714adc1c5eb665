#' Run on several processes or machines
#'
#' The folds of [cv_fit()], the restarts of a Gaussian process, the chains of
#' MCMC and the reading of [data_chunks()] follow the plan that you set with
#' [future::plan()]. That needs the package future.apply here, and bayeskern on
#' every worker. Without a plan they run one after another.
#'
#' * **Results** are those of a serial run. Where the machines' processors
#'   differ, set `options(bayeskern.instructions = )` to what they all have.
#' * **Options** of bayeskern and the kind of random generator go to the workers
#'   with each task.
#' * **Threads** are shared out: with `options(bayeskern.threads = 8)`, each of
#'   4 workers takes 2. By default each takes one.
#' * **A worker that dies** gives an error of class `bayeskern_error_worker`.
#'   The warnings and errors of a fit arrive as they would without workers.
#'
#' @section Workers that another package starts:
#' tune, caret and mlr3 send the fits to their own workers. On those of future,
#' mirai and `parallel::makeCluster()`, a fit takes one thread by default. But
#' your options do not reach them, so each has the default `bayeskern.memory`.
#' Set it there yourself:
#'
#' * for mirai, with `mirai::everywhere(options(bayeskern.memory = 2))`;
#' * for a cluster, with `clusterEvalQ(cluster, options(bayeskern.memory = 2))`;
#' * for future, with `rscript_startup = quote(options(bayeskern.memory = 2))`
#'   in `plan()`.
#'
#' @examplesIf requireNamespace("future.apply", quietly = TRUE)
#' \donttest{
#' fit <- rvm(dist ~ speed, cars)
#' before <- future::plan("multisession", workers = 2)
#' cv_fit(fit, folds = 4)
#' future::plan(before)
#' }
#' @name bayeskern-parallel
NULL

# Apply `run` to independent tasks: folds, restarts, chains or chunks. A worker
# gets copies of the variables that `run` names, and R's generator is left as it
# was. Fewer tasks than `least` run here, whatever the plan.
map_tasks <- function(tasks, run, least = 2) {
  force(tasks)
  keeping_generator({
    workers <- if (length(tasks) >= least) planned_workers() else 0
    if (workers == 0) {
      lapply(tasks, run)
    } else {
      map_on_workers(tasks, run, min(workers, length(tasks)))
    }
  })
}

# A few workers get this many tasks at once between them, to spread the cost of
# starting a future.
least_wave <- 8

# Split many tasks into waves, so that few of their results are held at once.
task_waves <- function(count) {
  workers <- min(planned_workers(), count)
  size <- if (workers == 0) 1 else workers * ceiling(least_wave / workers)
  runs_of(count, size)
}

# The number of workers in the user's plan, or 0 to run in this process.
planned_workers <- function() {
  if (!isNamespaceLoaded("future") || inherits(future::plan(), "sequential")) {
    return(0)
  }
  if (!requireNamespace("future.apply", quietly = TRUE)) {
    warn(
      "worker", "The {.pkg future} plan is ignored, so this runs serially.",
      "Install the package {.pkg future.apply}."
    )
    return(0)
  }
  tryCatch(future::nbrOfWorkers(), error = abort_worker)
}

# Run tasks under the user's plan, on so many `workers` at once.
map_on_workers <- function(tasks, run, workers) {
  run <- trim_function(run)
  settings <- options()[startsWith(names(options()), "bayeskern.")]
  settings$bayeskern.threads <- max(runtime()$threads %/% workers, 1)
  # A task's own error comes back as a value, so any other is the cluster's.
  outcomes <- tryCatch(
    future.apply::future_lapply(
      tasks, run_on_worker,
      run = run, settings = settings, generator = RNGkind(),
      future.globals = FALSE, future.packages = "bayeskern", future.seed = NULL
    ),
    error = abort_worker
  )
  lapply(outcomes, function(outcome) {
    for (condition in outcome$conditions) signal_again(condition)
    outcome$value
  })
}

# Run one task with the user's options and kind of generator, and leave the
# worker as it was. This gives its `value`, and its `conditions` in order.
run_on_worker <- function(task, run, settings, generator) {
  before <- options(settings)
  on.exit(options(before))
  conditions <- list()
  record <- function(condition) {
    conditions <<- c(conditions, list(condition))
    if (inherits(condition, "warning")) tryInvokeRestart("muffleWarning")
    if (inherits(condition, "message")) tryInvokeRestart("muffleMessage")
  }
  value <- keeping_generator({
    suppressWarnings(do.call(RNGkind, as.list(generator)))
    tryCatch(
      withCallingHandlers(run(task), warning = record, message = record),
      error = record
    )
  })
  list(value = value, conditions = conditions)
}

# Signal a condition that was caught.
signal_again <- function(condition) {
  if (inherits(condition, "error")) stop(condition)
  if (inherits(condition, "warning")) warning(condition) else message(condition)
  NULL
}

# Explain a failure of the cluster.
abort_worker <- function(failure) {
  abort(
    "worker", "A worker died, or could not run its task.",
    "It may have run out of memory, or lack the package {.pkg bayeskern}.",
    "Start the workers again with {.fn future::plan}, or do without them:",
    "{.code future::plan(\"sequential\")}.",
    "The report of {.pkg future}: {conditionMessage(failure)}"
  )
}

# Evaluate code, then put R's generator back as it was.
keeping_generator <- function(code) {
  state <- globalenv()$.Random.seed
  kind <- RNGkind()
  on.exit(
    if (is.null(state)) {
      suppressWarnings(do.call(RNGkind, as.list(kind)))
      rm(".Random.seed", envir = globalenv())
    } else {
      assign(".Random.seed", state, globalenv())
    }
  )
  code
}
