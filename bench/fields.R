# The process with neighbours: on rough fields, drill holes and long tables
# beside its peers, and against the exact process.
# nolint start: object_usage_linter. The helpers are in measure.R.

#' Draw a Matern field of variance 1, as a sum of random waves
#'
#' @param x Double matrix of places, in lengthscales.
#' @param nu Number. The smoothness.
#' @param waves Integer.
#' @return Double vector.
matern_field <- function(x, nu, waves = 1000) {
  total <- 0
  for (wave in seq_len(waves)) {
    spread <- if (is.finite(nu)) stats::rchisq(1, 2 * nu) / (2 * nu) else 1
    angles <- x %*% (stats::rnorm(ncol(x)) / sqrt(spread))
    total <- total + cos(c(angles) + stats::runif(1, 0, 2 * pi))
  }
  sqrt(2 / waves) * total
}

#' Make a task
#'
#' @param rows Data frame whose outcome is `z`.
#' @param train Integer vector of rows, or how many to draw.
#' @param ard Logical. Do the inputs need a width each?
#' @return A list of the `train` rows, 2,000 others as the `test`, and `ard`.
field_task <- function(rows, train, ard = FALSE) {
  if (length(train) == 1) train <- sample(nrow(rows), train)
  test <- sample(seq_len(nrow(rows))[-train], 2000)
  list(train = rows[train, ], test = rows[test, ], ard = ard)
}

# The Walker Lake field of Isaaks and Srivastava (1989).
walker_rows <- function() {
  found <- new.env()
  loadNamespace("sp")
  utils::data("walker", package = "gstat", envir = found)
  rows <- as.data.frame(found$walker.exh)
  data.frame(x = rows$X, y = rows$Y, z = rows$V)
}

# Every 25th line of that field is a hole.
walker_holes <- function() {
  rows <- walker_rows()
  field_task(rows, which(rows$x %% 25 == 20))
}

# Vertical holes of 50 samples through layers that dip. The test has others.
deposit <- function(holes) {
  hole <- rep(seq_len(holes + 40), each = 50)
  collar <- function() stats::runif(holes + 40, 0, 400)[hole]
  rows <- data.frame(x = collar(), y = collar(), depth = 2 * 1:50)
  across <- (rows$depth - rows$x / 2) / 15
  field <- matern_field(cbind(rows$x / 120, rows$y / 60, across), 0.5)
  rows$z <- field + stats::rnorm(nrow(rows), sd = 0.4)
  field_task(rows, which(hole <= holes))
}

simulated_field <- function(count, nu, lengthscale, noise_sd, waves = 1000) {
  rows <- data.frame(x = stats::runif(count + 2000))
  rows$y <- stats::runif(nrow(rows))
  rows$z <- matern_field(as.matrix(rows) / lengthscale, nu, waves) +
    stats::rnorm(nrow(rows), sd = noise_sd)
  field_task(rows, count)
}

friedman_field <- function(count, ard) {
  drawn <- mlbench::mlbench.friedman1(count + 2000)
  field_task(data.frame(drawn$x, z = drawn$y), count, ard)
}

as_ore <- function(task, cutoff) {
  for (part in c("train", "test")) task[[part]]$z <- task[[part]]$z > cutoff
  task
}

field_tasks <- alist(
  walker_5000 = field_task(walker_rows(), 5000),
  walker_20000 = field_task(walker_rows(), 20000),
  walker_holes = walker_holes(),
  deposit_10000 = deposit(200),
  matern_5000 = simulated_field(5000, 1.5, 0.1, 0.3),
  smooth_5000 = simulated_field(5000, Inf, 0.15, 0.5),
  nox = with(package_data("robustbase", "NOxEmissions"), field_task(
    data.frame(day = as.double(as.character(julday)), LNOxEm, sqrtWS, z = LNOx),
    6000,
    ard = TRUE
  )),
  walker_ore = as_ore(walker_holes(), 500),
  deposit_ore_10000 = as_ore(deposit(200), 0.85)
)

# Each contender takes a task, and gives the means or chances for its test rows.
# Ours gives their intervals too, and GPBoost and gstat their variances.

field_process <- function(task, kernel = kern_matern(nu = NULL, ard = task$ard),
                          ...) {
  fit <- gaussian_process(z ~ ., task$train, kernel, scale = task$ard, ...)
  if (is.logical(task$train$z)) {
    return(cbind(fit = stats::predict(fit, task$test, "prob")[, 2]))
  }
  found <- predict(fit, task$test, interval = "prediction", se.fit = TRUE)
  cbind(found$fit, se = found$se.fit)
}

# The inputs as matrices, standardised if they need a width each.
field_inputs <- function(task) {
  inputs <- lapply(task[c("train", "test")], function(rows) {
    as.matrix(rows[names(rows) != "z"])
  })
  spread <- if (task$ard) apply(inputs$train, 2, stats::sd) else 1
  lapply(inputs, function(x) t(t(x) / spread))
}

field_gpgp <- function(task) {
  x <- field_inputs(task)
  kernel <- if (task$ard) "matern15_scaledim" else "exponential_isotropic"
  fit <- GpGp::fit_model(task$train$z, x$train, NULL, kernel, silent = TRUE)
  GpGp::predictions(fit, x$test, matrix(1, nrow(x$test)))
}

field_gpboost <- function(task) {
  x <- field_inputs(task)
  classes <- is.logical(task$train$z)
  fit <- gpboost::fitGPModel(
    gp_coords = x$train, y = task$train$z + 0, X = matrix(1, nrow(x$train)),
    likelihood = if (classes) "bernoulli_probit" else "gaussian",
    cov_function = if (task$ard) "matern_ard" else "exponential",
    gp_approx = "vecchia", num_parallel_threads = 1L
  )
  stats::predict(
    fit,
    gp_coords_pred = x$test, X_pred = matrix(1, nrow(x$test)),
    predict_var = !classes
  )$mu
}

field_gstat <- function(task) {
  places <- stats::reformulate(setdiff(names(task$train), "z"))
  cloud <- gstat::variogram(z ~ 1, places, task$train)
  # Its search for the range often ends at a pure nugget, so ranges are tried.
  models <- lapply(max(cloud$dist) * 2^seq(-6, 1, by = 0.5), function(range) {
    start <- gstat::vgm(NA, "Exp", range, nugget = NA)
    suppressWarnings(gstat::fit.variogram(cloud, start, fit.ranges = FALSE))
  })
  model <- models[[which.min(vapply(models, attr, 0, "SSErr"))]]
  gstat::krige(
    z ~ 1, places, task$train, task$test, model,
    nmax = 60, debug.level = 0
  )$var1.pred
}

#' The RMSE, or the log loss, of some predictions for a task
#'
#' @param predicted Double vector, or a matrix whose first column that is.
#' @param task List from `field_task()`.
#' @return A number.
field_loss <- function(predicted, task) {
  predicted <- as.matrix(predicted)[, 1]
  z <- task$test$z
  if (is.logical(z)) {
    -mean(log(ifelse(z, predicted, 1 - predicted)))
  } else {
    sqrt(mean((predicted - z)^2))
  }
}

#' The process beside GpGp, gstat and, if it is installed, GPBoost
#'
#' @return A data frame.
fields_table <- function() {
  table_of(names(field_tasks), function(name) {
    set.seed(1)
    task <- eval(field_tasks[[name]])
    numbers <- is.double(task$train$z)
    peers <- c(GpGp = field_gpgp, GPBoost = field_gpboost, gstat = field_gstat)
    able <- c(
      numbers, requireNamespace("gpboost", quietly = TRUE), numbers && !task$ard
    )
    ours <- race(list(ours = function() field_process(task)), 3, 1)
    theirs <- lapply(peers[able], function(peer) {
      race(list(peer = function() peer(task)), 1, 0)
    })
    by_peer <- function(measure, suffix) {
      values <- vapply(theirs, measure, 0)[names(peers)]
      stats::setNames(as.list(values), paste0(names(peers), suffix))
    }
    seconds <- by_peer(function(run) signif(run$seconds[[1]], 3), ", s")
    quickest <- min(unlist(seconds[1:2]), na.rm = TRUE)
    limits <- ours$results$ours
    c(
      Task = name, Loss = field_loss(limits, task),
      by_peer(function(run) field_loss(run$results$peer, task), ""),
      Cover = if (numbers) {
        mean(limits[, "lwr"] <= task$test$z & task$test$z <= limits[, "upr"])
      } else {
        NA
      },
      "Ours, s" = signif(ours$seconds[[1]], 3), seconds,
      Ratio = signif(ours$seconds[[1]] / quickest, 2)
    )
  })
}

#' The default `rvm()` on the fields, beside the process
#'
#' @return A data frame.
sparse_fields_table <- function() {
  rough <- grep("walker|deposit", names(field_tasks), value = TRUE)
  table_of(rough, function(name) {
    set.seed(1)
    task <- eval(field_tasks[[name]])
    z <- task$test$z
    fit <- suppressMessages(rvm(z ~ ., task$train))
    numbers <- is.double(z)
    found <- if (numbers) {
      predict(fit, task$test, interval = "prediction")
    } else {
      predict(fit, task$test, "prob")[, 2]
    }
    list(
      Task = name, Loss = field_loss(found, task),
      "The process's" = field_loss(field_process(task), task),
      Cover = if (numbers) mean(found[, 2] <= z & z <= found[, 3]) else NA,
      Surprise = if (numbers) NA else mean(z[found < 0.02]),
      Vectors = vector_count(fit)
    )
  })
}

# Each has a task of 3,000 rows, and a kernel.
exact_tasks <- alist(
  "Rough, 2 inputs" =
    list(simulated_field(3000, 0.5, 0.2, 0.3), kern_exponential()),
  "Smooth, 2 inputs" = list(simulated_field(3000, Inf, 0.2, 1), kern_rbf()),
  "Walker Lake's holes" = list(walker_holes(), kern_exponential()),
  "Friedman, one width" = list(friedman_field(3000, FALSE), kern_rbf()),
  "Friedman, ten widths" =
    list(friedman_field(3000, TRUE), kern_rbf(ard = TRUE))
)

#' The default approximation, and neighbours alone, over the exact process
#'
#' @return A data frame.
near_exact_table <- function() {
  table_of(names(exact_tasks), function(name) {
    set.seed(1)
    job <- eval(exact_tasks[[name]])
    scores <- vapply(list(Inf, NULL, 30), function(neighbours) {
      found <- field_process(job[[1]], job[[2]], neighbours = neighbours)
      c(field_loss(found, job[[1]]), mean(found[, "se"]))
    }, c(0, 0))
    ratios <- round(scores / scores[, 1], 3)
    list(
      Task = name, RMSE = ratios[1, 2], "Standard error" = ratios[2, 2],
      "Alone: RMSE" = ratios[1, 3], "Alone: standard error" = ratios[2, 3]
    )
  })
}
# nolint end
