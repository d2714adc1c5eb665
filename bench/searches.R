# The default search for a kernel against the best of many starts.
# nolint start: object_usage_linter. The helpers are in other files.

search_starts <- 20

# Each makes a random function of a matrix of inputs between 0 and 1.
random_terms <- list(
  trend = function(columns) {
    column <- sample(columns, 1)
    function(x) 3 * x[, column]
  },
  wave = function(columns) {
    column <- sample(columns, 1)
    cycles <- exp(runif(1, 0, log(if (columns == 1) 15 else 4)))
    phase <- runif(1)
    function(x) sin(2 * pi * (cycles * x[, column] + phase))
  },
  bump = function(columns) {
    used <- sample(columns, min(columns, 2))
    centre <- runif(length(used), 0.2, 0.8)
    width <- runif(1, 0.03, 0.15) * length(used)
    function(x) {
      2 * exp(-colSums((t(x[, used, drop = FALSE]) - centre)^2) / width^2 / 2)
    }
  },
  twist = function(columns) {
    used <- sample(columns, 2, replace = TRUE)
    function(x) sin(6 * x[, used[1]] * x[, used[2]])
  }
)

# The kernels for one column, and for several. Each is a function of the count.
searched_kernels <- list(
  one = list(
    rbf = function(count) kern_rbf(),
    "rbf + rbf" = function(count) kern_rbf() + kern_rbf(),
    periodic = function(count) kern_periodic(),
    "rbf + periodic" = function(count) kern_rbf() + kern_periodic(),
    "rational quadratic" = function(count) kern_rational_quadratic()
  ),
  several = list(
    matern = function(count) kern_matern(),
    "rbf, ARD" = function(count) kern_rbf(ard = TRUE),
    "matern, ARD" = function(count) kern_matern(ard = TRUE),
    "rbf + linear" = function(count) kern_rbf() + kern_linear(),
    additive = function(count) {
      Reduce(`+`, lapply(seq_len(count), function(k) kern_rbf(columns = k)))
    }
  )
)

#' Draw a problem and a kernel for it
#'
#' @param seed Integer. Seeds take the kernels in turn.
#' @return A task, with a `kernel` and its `name`.
search_task <- function(seed) {
  set.seed(seed)
  kernels <- unlist(unname(searched_kernels))
  place <- 1 + seed %% length(kernels)
  name <- names(kernels)[place]
  columns <- if (place <= length(searched_kernels$one)) 1 else sample(2:8, 1)
  rows <- sample(c(50, 100, 200), 1)
  x <- matrix(runif((rows + 1000) * columns), ncol = columns)
  kinds <- if (name == "periodic") "wave" else sample(4, sample(3, 1))
  if (name == "rbf + periodic") kinds <- union(2, kinds)
  truth <- rowSums(sapply(random_terms[kinds], function(term) {
    exp(runif(1, -1, 1)) * term(columns)(x)
  }))
  noise_sd <- exp(runif(1, log(0.05), log(0.5)))
  y <- c(scale(truth)) + rnorm(nrow(x), sd = noise_sd)
  if (runif(1) < 0.25) y <- factor(y > stats::median(y))
  list(
    name = name, kernel = kernels[[place]](columns),
    x = x[1:rows, , drop = FALSE], y = y[1:rows],
    x_test = x[-(1:rows), , drop = FALSE], y_test = y[-(1:rows)]
  )
}

#' The RMSE or the log loss of a fit on a task's held-out rows
#'
#' @param fit A fit.
#' @param task List from `search_task()`.
#' @return A number.
search_loss <- function(fit, task) {
  if (is.numeric(task$y)) {
    return(sqrt(mean((predict(fit, task$x_test) - task$y_test)^2)))
  }
  chances <- predict(fit, task$x_test, type = "prob")
  -mean(log(chances[cbind(seq_along(task$y_test), task$y_test)]))
}

#' How often the default search comes near the best of many starts
#'
#' @param seeds Integer vector. One for each problem.
#' @return A data frame.
searches_table <- function(seeds = 1:100) {
  results <- do.call(rbind, lapply(seeds, function(seed) {
    task <- search_task(seed)
    processes <- lapply(c(0, search_starts), function(restarts) {
      control <- gp_control(restarts = restarts)
      suppressWarnings(
        gaussian_process(task$x, task$y, task$kernel, control = control)
      )
    })
    fit <- suppressMessages(suppressWarnings(rvm(task$x, task$y, task$kernel)))
    data.frame(
      Kernel = task$name, Problems = 1,
      Process = diff(vapply(processes, log_evidence, 0)) <= 2,
      RVM = search_loss(fit, task) <= 1.2 * search_loss(processes[[2]], task)
    )
  }))
  counts <- rowsum(results[-1] + 0, results$Kernel)
  counts <- rbind(counts, All = colSums(counts))
  cbind(Kernel = rownames(counts), counts)
}
# nolint end
