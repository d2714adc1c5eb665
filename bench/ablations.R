# What gets worse when each of the RVM's rules is switched off. Each rule is
# tried on new draws of a problem of the kind that it is for.
# nolint start: object_usage_linter. The helpers are in other files.

source("../tests/testthat/helper-shortcuts.R")

rmse_of <- function(fit, x, y) sqrt(mean((predict(fit, x) - y)^2))

log_loss_of <- function(fit, x, y) {
  chances <- predict(fit, x, "prob")
  -mean(log(pmax(chances[cbind(seq_along(y), as.integer(factor(y)))], 1e-6)))
}

uniform_inputs <- function(rows, columns) matrix(runif(rows * columns), rows)

# Ten slanted holes through a rough field, and places anywhere in it.
slanted_holes <- function() {
  depth <- rep(1:120 / 120, 10)
  hole <- rep(1:10, each = 120)
  east <- runif(10)[hole] + depth * rnorm(10, 0, 0.1)[hole]
  x <- rbind(cbind(east, depth), uniform_inputs(1000, 2))
  z <- matern_field(x / 0.2, 0.5) + rnorm(2200, sd = 0.2)
  list(x = x[1:1200, ], z = z[1:1200], new = x[-(1:1200), ], at = z[-(1:1200)])
}

# A loss on one of the random problems of searches.R.
random_problem <- function(measure = search_loss) {
  task <- search_task(1000 + sample(1e4, 1))
  measure(rvm(task$x, task$y, task$kernel), task)
}

simulated <- function(score, name, ...) {
  setting <- list(rows = 300, columns = 2, shape = "smooth")
  score(rvm, utils::modifyList(setting, list(...)))[[name]]
}

# A sine in noise, with a factor of 150 levels that adds some `effect`.
many_levels <- function(effect) {
  rows <- data.frame(x = runif(900, -3, 3), g = factor(rep(1:150, 6)))
  truth <- sin(2 * rows$x) + effect[rows$g]
  rmse_of(rvm(rows, truth + rnorm(900, sd = 0.3)), rows, truth)
}

# The log loss of a fit to chunks of nearly separable classes.
chunked_classes <- function(strength = 30) {
  x <- normal_inputs(32000, 2)
  chance <- plogis(strength * sin(2 * x[, 1]) * x[, 2])
  rows <- data.frame(x, y = runif(32000) < chance)
  read <- function(k) rows[(k - 1) * 10000 + 1:10000, ]
  fit <- with_constant(
    "chunk_sample_rows", 1000, rvm(y ~ ., data_chunks(1:3, read))
  )
  log_loss_of(fit, rows[-(1:30000), ], rows$y[-(1:30000)])
}

# The error at the centre of a spot that few of many rows see.
hot_spot_error <- function(outliers = 0) {
  x <- uniform_inputs(6000, 2)
  centre <- runif(2, 0.2, 0.8)
  spot <- 2 * exp(-colSums((t(x) - centre)^2) / (2 * 0.02^2))
  y <- x[, 1] * x[, 2] + spot + rnorm(6000, sd = 0.25)
  fit <- rvm(x, replace(y, seq_len(outliers), 5))
  rmse_of(fit, t(centre), prod(centre) + 2)
}

# Does a fit to a smooth function say that it cannot keep up?
lags <- function(rows, sd) {
  x <- normal_inputs(rows, 2)
  y <- random_truth("smooth", 2)(x) + rnorm(rows, sd = sd)
  tryCatch(is.null(rvm(x, y)), bayeskern_message_sparse = function(...) TRUE)
}

seconds_of <- function(code) system.time(code)[["elapsed"]]

#' Describe a rule
#'
#' @param measure String. What is measured, of which less is better.
#' @param off Named list. What stands for some internal names without the rule.
#' @param code Expression that draws a problem and measures it.
#' @param draws Integer.
#' @return A list of those.
rule <- function(measure, off, code, draws = 6) {
  list(measure = measure, off = off, code = substitute(code), draws = draws)
}

never <- function(...) FALSE
unchanged <- function(value, ...) value

rules <- list(
  "Compare between the rows" = rule(
    "RMSE between holes",
    list(between_rows = function(problem, ...) problem["x"]),
    with(slanted_holes(), rmse_of(rvm(x, z), new, at))
  ),
  "The process learns its smoothness" = rule(
    "Interval score, jagged truth", list(with_free_smoothness = unchanged),
    simulated(
      interval_scores, "Score",
      rows = 900, shape = "jagged", noise = 0.1
    )
  ),
  "On labels it starts with inducing inputs" = rule(
    "Interval score, 800 labels", list(with_first_inducing = unchanged),
    simulated(
      probability_scores, "Score",
      rows = 800, strength = 3, share = 0.2
    )
  ),
  "A narrow kernel must beat no signal" = rule(
    "Interval score, pure noise", list(idle_search = unchanged),
    simulated(interval_scores, "Score", noise = 1)
  ),
  "It has a line for a strong trend" = rule(
    "Misses of a forecast's interval", list(has_trend = never), {
      time <- 1:360
      y <- time / 10 + 2 * random_truth("smooth", 1)(cbind(time / 6)) +
        rnorm(360, sd = 0.2)
      1 - covers(rvm(1:300, y[1:300]), 301:360, y[301:360])
    }, 10
  ),
  "A weight costs agreement" = rule(
    "Vectors, random problems", list(agreement_charge = 0),
    random_problem(function(fit, task) vector_count(fit)), 40
  ),
  "On very few rows it follows the peak" = rule(
    "RMSE, 9 even rows without noise", list(most_peak_rows = 0), {
      truth <- random_truth("smooth", 1)
      x <- cbind(seq(-3, 3, length.out = 9))
      new <- cbind(runif(200, -3, 3))
      rmse_of(rvm(x, truth(x)), new, truth(new))
    }, 30
  ),
  "Weights beyond a third of the rows cost more" = rule(
    "Vectors, 60 rows of 100 columns", list(interpolating_share = 1), {
      x <- normal_inputs(60, 100)
      vector_count(rvm(x, x[, 1] + rnorm(60, sd = 0.5)))
    }
  ),
  "The bias may be held at the mean" = rule(
    "Error of the mean grade, skewed holes",
    list(with_best_bias = function(solve, best, ...) best),
    with(slanted_holes(), {
      abs(mean(predict(rvm(x, exp(1.5 * z)), new) - exp(1.5 * at)))
    }), 10
  ),
  "The start is not too wide" = rule(
    "RMSE, a ripple on a slope, a width for each input",
    list(widest_start = Inf), {
      x <- uniform_inputs(1400, 6)
      truth <- 15 * x[, 3] + cos(10 * x[, 5])
      y <- truth[1:400] + rnorm(400, sd = 0.3)
      fit <- rvm(x[1:400, ], y, kern_rbf(ard = TRUE))
      rmse_of(fit, x[-(1:400), ], truth[-(1:400)])
    }
  ),
  "A kernel widens past a dip" = rule(
    "RMSE, nearly a plane in 12 inputs", list(widening_patience = 1), {
      x <- normal_inputs(2000, 12)
      truth <- drop(x %*% rnorm(12)) + 0.1 * x[, 1]^2
      fit <- rvm(x[1:1000, ], truth[1:1000] + rnorm(1000, sd = 0.15))
      rmse_of(fit, x[-(1:1000), ], truth[-(1:1000)])
    }, 10
  ),
  "The process is exact on few rows" = rule(
    "Misses of the mean's interval, 12 rows",
    list(most_auxiliary_exact_rows = 0), {
      truth <- random_truth("smooth", 2)
      x <- normal_inputs(212, 2)
      fit <- rvm(x[1:12, ], truth(x)[1:12] + rnorm(12, sd = 0.2))
      band <- predict(fit, x[-(1:12), ], interval = "confidence")
      mean(truth(x)[-(1:12)] < band[, 2] | truth(x)[-(1:12)] > band[, 3])
    }, 40
  ),
  "The process is exact only on few rows" = rule(
    "Seconds, 1,500 rows", list(most_auxiliary_exact_rows = 2500), {
      x <- normal_inputs(1500, 2)
      seconds_of(rvm(x, random_truth("smooth", 2)(x) + rnorm(1500, sd = 0.3)))
    }, 2
  ),
  "The bias is tried only after a drift" = rule(
    "Seconds, a smooth function", list(least_drift = 0), {
      x <- normal_inputs(3000, 4)
      seconds_of(rvm(x, random_truth("smooth", 4)(x) + rnorm(3000, sd = 0.2)))
    }, 2
  ),
  "A lag must exceed chance" = rule(
    "Messages, 40 rows of a smooth function",
    list(lagging_rows = 0, lagging_excess = 0), lags(40, 0.3), 20
  ),
  "A lag must matter beside the signal" = rule(
    "Messages, little noise", list(lagging_share = 0), lags(400, 1e-3)
  ),
  "Bumps are sought at ten rows, not one" = rule(
    "Error at a hot spot, with three outliers", list(bump_seeds = 1),
    hot_spot_error(outliers = 3), 3
  ),
  "No narrower kernel beyond 600 weights" = rule(
    "Seconds, a rough field", list(most_narrowed_weights = Inf),
    seconds_of(rvm(z ~ ., simulated_field(6000, 0.5, 0.05, 0.2)$train)), 1
  ),
  "Trials skip small steps" = rule(
    "Seconds, a rough field", list(trial_tolerance = 0.01),
    seconds_of(rvm(z ~ ., simulated_field(4000, 0.5, 0.3, 0.2)$train)), 2
  ),
  "Trials on at most 40,000 rows" = rule(
    "Seconds, 200,000 rows", list(most_trial_rows = Inf),
    seconds_of(rvm(z ~ ., simulated_field(2e5, Inf, 0.15, 0.5, 100)$train)), 1
  ),
  "Bumps" = rule(
    "Error at a hot spot of height 2", list(may_take_bumps = never),
    hot_spot_error(), 4
  ),
  "No outlier is a bump" = rule(
    "RMSE, heavy tails", list(largest_counted_residual = Inf), {
      x <- uniform_inputs(2000, 2)
      rmse_of(rvm(x, x[, 1] + rt(2000, 2) / 5), x, x[, 1])
    }
  ),
  "Refit what may fit noise" = rule(
    "Vectors, a held narrow kernel", list(may_fit_noise = never), {
      x <- normal_inputs(100, 5)
      vector_count(rvm(x, x[, 1] + rnorm(100), kern_rbf(0.7)))
    }
  ),
  "A price for basis functions" = rule(
    "RMSE, 4 of 200 columns", list(basis_price = function(...) 0), {
      x <- normal_inputs(600, 200)
      y <- rowSums(x[, 1:4]) + rnorm(600)
      fit <- rvm(x[1:100, ], y[1:100], basis = basis_linear())
      rmse_of(fit, x[-(1:100), ], y[-(1:100)])
    }
  ),
  "A least noise while choosing" = rule(
    "Vectors, no noise", list(error_share_per_vector = 0), {
      x <- uniform_inputs(3000, 2)
      vector_count(rvm(x, sin(5 * x[, 1]) * exp(x[, 2])))
    }, 3
  ),
  "The bias is never pruned" = rule(
    "Misses of the bias's interval",
    list(with_final_priors = function(problem, design, solution) solution), {
      limits <- confint(rvm(runif(40), rnorm(40, 5), kern_linear()))[1, ]
      findInterval(5, limits) != 1
    }, 30
  ),
  "Class weights are scaled down" = rule(
    "Vectors, balanced weights",
    list(tempered_weights = function(problem) problem$learning_weights), {
      x <- normal_inputs(1000, 4)
      y <- runif(1000) < plogis(x[, 1] - 3.5)
      vector_count(rvm(x, y, class_weights = "balanced"))
    }, 4
  ),
  "Equal widths for labels" = rule(
    "Log loss, 20 equal inputs", list(needs_own_widths = function(...) TRUE), {
      x <- normal_inputs(1120, 20)
      y <- runif(1120) < plogis(rowSums(x) / 2)
      fit <- rvm(x[1:120, ], y[1:120], kern_rbf(ard = TRUE))
      log_loss_of(fit, x[-(1:120), ], y[-(1:120)])
    }, 4
  ),
  "An idle factor is left out" = rule(
    "RMSE, 150 idle levels", list(may_drop_factors = never),
    many_levels(double(150)), 4
  ),
  "The evidence decides for few levels" = rule(
    "RMSE, 2 of 150 levels matter", list(is_misled = never),
    many_levels(c(4, -4, double(148))), 4
  ),
  "Limits under a link are the process's" = rule(
    "Interval score, separable classes", list(takes_reference_limits = never),
    simulated(probability_scores, "Score", strength = 50, share = 0.4)
  ),
  "A mean is averaged only so far" = rule(
    "Log loss, separable classes",
    list(partly_averaged = function(family, latent) {
      latent$reference <- NULL
      list(mean = bayeskern:::outcome_mean(family, latent))
    }),
    simulated(probability_scores, "Log loss", strength = 50, share = 0.4)
  ),
  "Cut points are the process's" = rule(
    "Log loss, ranks", list(with_cut_points = unchanged), {
      x <- normal_inputs(1100, 3)
      y <- 6 * sin(x[, 1]) + 3 * x[, 2] + rlogis(1100)
      y <- cut(y, c(-Inf, -4, 0, 4, Inf), ordered_result = TRUE)
      fit <- rvm(x[1:100, ], y[1:100], family = family_ordinal())
      log_loss_of(fit, x[-(1:100), ], y[-(1:100)])
    }
  ),
  "Outcomes share vectors" = rule(
    "Vectors, three outcomes", list(sharing_prices = 0), {
      x <- uniform_inputs(300, 2)
      y <- sapply(1:3, function(k) sin(5 * x[, 1] + k) * x[, 2])
      vector_count(rvm(x, y + rnorm(900, sd = 0.1)))
    }, 4
  ),
  "A shared kernel widens" = rule(
    "Fits in which an outcome leaves it",
    list(widened_together = function(jobs) {
      solve <- bayeskern:::solve_job
      lapply(jobs, function(job) c(job, list(solution = solve(job))))
    }), {
      x <- uniform_inputs(200, 3)
      y <- sapply(1:3, function(k) sin(3 * x[, 1] + k) * x[, 2] + x[, 3]^k)
      fit <- rvm(x, y + rnorm(600, sd = 0.05))
      !"lengthscale" %in% names(hyperparameters(fit))
    }, 10
  ),
  "A small step is brief" = rule(
    "Seconds, 50 rows added to 4,000", list(small_step_share = 0), {
      x <- normal_inputs(4050, 3)
      y <- sin(x[, 1]) * x[, 2] + rnorm(4050, sd = 0.3)
      fit <- rvm(x[1:4000, ], y[1:4000])
      seconds_of(add_observations(fit, x[-(1:4000), ], y[-(1:4000)]))
    }, 2
  ),
  "An outcome may keep its own kernel" = rule(
    "RMSE of a line beside a wave", list(needs_own_kernel = never), {
      x <- uniform_inputs(300, 1)
      fit <- rvm(x, cbind(x, sin(40 * x)) + rnorm(600, sd = 0.1))
      sqrt(mean((fitted(fit)[, 1] - x)^2))
    }
  ),
  "Chunks: a least curvature" = rule(
    "Log loss, separable classes",
    list(longest_pull = Inf), chunked_classes(), 3
  ),
  "Chunks: a shorter step after an overshoot" = rule(
    "Log loss, separable classes", list(stiffening = 1), chunked_classes(300), 3
  )
)

#' Each rule's measure with the rule and without, as a mean over its draws
#'
#' @param names Character vector of rules.
#' @return A data frame.
ablations_table <- function(names = base::names(rules)) {
  table_of(names, function(name) {
    rule <- rules[[name]]
    measured <- function(off) {
      if (length(off) > 0) {
        return(with_constant(base::names(off)[1], off[[1]], measured(off[-1])))
      }
      mean(vapply(seq_len(rule$draws), function(draw) {
        set.seed(7000 + draw)
        suppressMessages(suppressWarnings(eval(rule$code)))
      }, 0))
    }
    list(
      Rule = name, Measure = rule$measure, With = signif(measured(NULL), 3),
      Without = signif(measured(rule$off), 3)
    )
  })
}
# nolint end
