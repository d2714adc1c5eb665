# The families, against mgcv::gam() and against simulated truths.
# nolint start: object_usage_linter. The helpers are in measure.R and tasks.R.

family_models <- c(Process = "gaussian_process", RVM = "rvm")

#' A sine with noise 0.1, in which a twentieth of the rows are gross outliers
#'
#' @param rows,seed Integers.
#' @return A data frame of `x`, the `truth` and `y`.
spoiled_sine <- function(rows, seed) {
  set.seed(seed)
  x <- stats::runif(rows, 0, 10)
  y <- sin(x) + stats::rnorm(rows, sd = 0.1)
  far <- sample(rows, rows / 20)
  y[far] <- y[far] + sample(c(-1, 1), length(far), TRUE) *
    stats::runif(length(far), 3, 10)
  data.frame(x, truth = sin(x), y)
}

#' The data sets on which each family is compared
#'
#' @return A named list. Each has the `data`, our `formula` and `family`, the
#'   `rival` formula and its `own` family for `gam()`, and a function for the
#'   log `density` of some rows under that fit.
family_tasks <- function() {
  mean_of <- function(fit, rows) stats::predict(fit, rows, type = "response")
  housing <- MASS::housing
  housing <- housing[rep(seq_len(nrow(housing)), housing$Freq), ]
  list(
    Insurance = list(
      data = MASS::Insurance, family = poisson(), own = poisson,
      formula = Claims ~ District + Group + Age + offset(log(Holders)),
      density = function(fit, rows) dpois(rows$Claims, mean_of(fit, rows), TRUE)
    ),
    quine = list(
      data = MASS::quine, family = family_negbin(), own = mgcv::nb,
      formula = Days ~ Eth + Sex + Age + Lrn,
      density = function(fit, rows) {
        size <- fit$family$getTheta(TRUE)
        dnbinom(rows$Days, size, mu = mean_of(fit, rows), log = TRUE)
      }
    ),
    menarche = list(
      data = MASS::menarche, family = binomial(), own = binomial,
      formula = cbind(Menarche, Total - Menarche) ~ Age,
      rival = cbind(Menarche, Total - Menarche) ~ s(Age),
      density = function(fit, rows) {
        dbinom(rows$Menarche, rows$Total, mean_of(fit, rows), TRUE)
      }
    ),
    housing = list(
      data = housing, family = family_ordinal(),
      own = function() mgcv::ocat(R = 3), formula = Sat ~ Infl + Type + Cont,
      rival = as.integer(Sat) ~ Infl + Type + Cont,
      density = function(fit, rows) {
        log(mean_of(fit, rows)[cbind(seq_len(nrow(rows)), rows$Sat)])
      }
    ),
    mcycle = list(
      data = MASS::mcycle, family = family_varying_noise(), own = mgcv::gaulss,
      formula = accel ~ times,
      rival = list(accel ~ s(times, k = 20), ~ s(times)),
      density = function(fit, rows) {
        both <- mean_of(fit, rows)
        dnorm(rows$accel, both[, 1], 1 / both[, 2], TRUE)
      }
    ),
    outliers = list(
      data = spoiled_sine(300, 1), family = family_student(), own = mgcv::scat,
      formula = y ~ x, rival = y ~ s(x),
      density = function(fit, rows) {
        own <- fit$family$getTheta(TRUE)
        dt((rows$y - mean_of(fit, rows)) / own[2], own[1], log = TRUE) -
          log(own[2])
      }
    )
  )
}

#' The mean log predictive density of held-out rows, beside that of `gam()`
#'
#' Five rounds of 10-fold cross-validation, with the same folds for all.
#'
#' @return A data frame.
families_table <- function() {
  tasks <- family_tasks()
  table_of(names(tasks), function(name) {
    task <- tasks[[name]]
    scores <- rowMeans(vapply(1:5, family_round, double(5), task))
    gains <- round(scores[-1] - scores[1], 3)
    list(
      Data = name, gam = round(scores[1], 3), "Process - gam" = gains[1],
      "at least" = -0.03, "RVM - gam" = gains[2], "at least" = -0.08,
      "With a line: process" = gains[3], RVM = gains[4]
    )
  })
}

#' One round of that cross-validation
#'
#' @param seed Integer.
#' @param task List from `family_tasks()`.
#' @return Double vector: the scores of `gam()`, of `family_models`, and of
#'   those with a straight line beside their kernel, as `gam()` has.
family_round <- function(seed, task) {
  set.seed(seed)
  data <- task$data
  folds <- sample(rep_len(1:10, nrow(data)))
  theirs <- unlist(lapply(1:10, function(fold) {
    fit <- mgcv::gam(
      task$rival %||% task$formula, task$own(), data[folds != fold, ],
      method = "REML"
    )
    task$density(fit, data[folds == fold, ])
  }))
  ours <- list(
    gaussian_process(task$formula, data, family = task$family),
    rvm(task$formula, data, family = task$family),
    gaussian_process(
      task$formula, data, kern_linear() + kern_rbf(),
      family = task$family
    ),
    rvm(
      task$formula, data, kern_rbf(),
      basis = basis_linear(), family = task$family
    )
  )
  c(mean(theirs), vapply(ours, function(fit) {
    scores <- as.list(cv_fit(fit, data, folds)$scores)
    scores$log_density %||% -scores$log_loss
  }, 0))
}

`%||%` <- function(value, default) if (is.null(value)) default else value

#' The error against a true curve, from 300 rows with outliers, over 20 samples
#'
#' @return A data frame.
outliers_table <- function() {
  grid <- data.frame(x = seq(0, 10, by = 0.02))
  ours <- function(model, family) {
    function(data) get(model)(y ~ x, data, family = family)
  }
  fitters <- list(
    "gam, scat" = function(data) {
      mgcv::gam(y ~ s(x), mgcv::scat(), data, method = "REML")
    },
    "Process, Student" = ours("gaussian_process", family_student()),
    "RVM, Student" = ours("rvm", family_student()),
    "Process, Gaussian" = ours("gaussian_process", NULL),
    "RVM, Gaussian" = ours("rvm", NULL)
  )
  table_of(names(fitters), function(name) {
    errors <- vapply(1:20, function(seed) {
      fit <- fitters[[name]](spoiled_sine(300, seed))
      sqrt(mean((stats::predict(fit, grid) - sin(grid$x))^2))
    }, 0)
    list(
      Fit = name, "Mean RMSE" = round(mean(errors), 3),
      Worst = round(max(errors), 3)
    )
  })
}

#' The coverage of 95% intervals where the noise grows fiftyfold
#'
#' Each figure is the mean over 20 samples.
#'
#' @return A data frame.
uneven_table <- function() {
  draw <- function(rows) {
    x <- stats::runif(rows)
    noise_sd <- 0.02 + 0.98 * x
    data.frame(x, y = sin(8 * x) + stats::rnorm(rows, sd = noise_sd))
  }
  ways <- expand.grid(rows = c(300, 2000), model = names(family_models))
  table_of(seq_len(nrow(ways)), function(k) {
    model <- get(family_models[[ways$model[k]]])
    cover <- rowMeans(vapply(1:20, function(seed) {
      set.seed(seed)
      fit <- model(y ~ x, draw(ways$rows[k]), family = family_varying_noise())
      new <- draw(5000)
      limits <- stats::predict(fit, new, interval = "prediction")
      inside <- limits[, "lwr"] <= new$y & new$y <= limits[, "upr"]
      c(mean(inside[new$x < 0.2]), mean(inside[new$x > 0.8]))
    }, double(2)))
    list(
      Model = as.character(ways$model[k]), Rows = ways$rows[k],
      "Quietest fifth" = round(cover[1], 3),
      "Noisiest fifth" = round(cover[2], 3)
    )
  })
}

#' Three outcomes from one spectrum, together and apart, over five splits
#'
#' @return A data frame.
several_table <- function() {
  meats <- as.data.frame(modeldata::meats)
  x <- meats[1:100]
  y <- as.matrix(meats[c("water", "fat", "protein")])
  table_of(names(family_models), function(name) {
    model <- get(family_models[[name]])
    vectors <- function(fits) {
      rows <- if (name == "RVM") lapply(fits, relevance_vectors)
      length(unique(unlist(lapply(rows, `[[`, "index"))))
    }
    runs <- rowMeans(vapply(1:5, function(seed) {
      set.seed(seed)
      held <- sample(nrow(x), 43)
      rmse <- function(fitted) sqrt(colMeans((fitted - y[held, ])^2))
      joint <- model(x[-held, ], y[-held, ])
      apart <- lapply(1:3, function(k) model(x[-held, ], y[-held, k]))
      c(
        rmse(stats::predict(joint, x[held, ])),
        rmse(vapply(apart, stats::predict, double(43), x[held, ])),
        vectors(list(joint)), vectors(apart)
      )
    }, double(8)))
    c(
      Model = name, as.list(round(runs[1:3] / runs[4:6], 3)),
      "Vectors together" = runs[[7]], Apart = runs[[8]]
    )
  })
}
# nolint end
