# What a report asks for: how often its intervals hold a simulated truth, and
# how long they take.

kernel_models <- list(
  RVM = rvm, Process = gaussian_process,
  Neighbours = function(...) gaussian_process(..., neighbours = 30)
)

# A field of variance 1 and range 0.15 on the unit square, as a function of a
# data frame, by random Fourier features.
report_field <- function(nu = 0.5, waves = 1000) {
  spread <- sqrt(stats::rchisq(waves, 2 * nu) / (2 * nu))
  frequencies <- matrix(stats::rnorm(2 * waves), waves) / spread / 0.15
  phases <- stats::runif(waves, 0, 2 * pi)
  function(rows) {
    angles <- frequencies %*% rbind(rows$x, rows$y) + phases
    sqrt(2 / waves) * colSums(cos(angles))
  }
}

# Random samples of such a `field`, with its `truth` and a noisy `z`.
field_samples <- function(field, count) {
  rows <- data.frame(x = stats::runif(count), y = stats::runif(count))
  rows$truth <- field(rows)
  rows$z <- rows$truth + stats::rnorm(count, sd = 0.3)
  rows
}

# A grid of `side` by `side` points, in square blocks of `size` points a side.
block_grid <- function(side, size) {
  cells <- expand.grid(x = seq_len(side), y = seq_len(side))
  block <- (cells$x - 1) %/% size + side * ((cells$y - 1) %/% size)
  cbind((cells - 0.5) / side, block)
}

held_share <- function(limits, truth) {
  mean(limits[, "lwr"] <= truth & truth <= limits[, "upr"])
}

# Rows of a table, whose `truth` bends in `a`, and ignores `c` and `d`.
arm_rows <- function(count, effect = 0.5) {
  rows <- as.data.frame(matrix(stats::rnorm(4 * count), count))
  names(rows) <- c("a", "b", "c", "d")
  rows$arm <- factor(stats::rbinom(count, 1, stats::plogis(rows$b)))
  rows$truth <- sin(1.5 * rows$a) + rows$b / 2 + effect * (rows$arm == 1)
  rows$z <- rows$truth + stats::rnorm(count)
  rows
}

# Amounts with these means, a dispersion of 2 and a power of 1.5.
tweedie_amounts <- function(mean) {
  events <- stats::rpois(length(mean), sqrt(mean))
  stats::rgamma(length(mean), events, scale = sqrt(mean))
}

# The cover of the new rows that are `complete`, or are not. The inputs explain
# most of the outcome, and `b` has gaps only in the new rows.
gap_cover <- function(model, complete) {
  rows <- arm_rows(800)
  rows$z <- rows$truth + stats::rnorm(800, sd = 0.3)
  rows$a[stats::runif(800) < 0.2] <- NA
  rows$arm[rows$b > 1] <- NA
  fit <- model(z ~ a + b + c + arm, rows[1:300, ], na.action = stats::na.pass)
  new <- rows[301:800, ]
  new$b[1:40] <- NA
  new <- new[stats::complete.cases(new) == complete, ]
  held_share(predict(fit, new, interval = "prediction"), new$z)
}

# Each gives the share of its 95% intervals that hold, for a model on one draw.
report_questions <- list(
  "Mean of a block" = function(model) {
    field <- report_field()
    grid <- block_grid(30, 5)
    fit <- model(z ~ x + y, field_samples(field, 300), kern_space())
    truth <- tapply(field(grid), grid$block, mean)
    held_share(average_predictions(fit, grid, "block"), truth)
  },
  "Chance of ore in a block" = function(model) {
    field <- report_field()
    grid <- block_grid(30, 5)
    rows <- field_samples(field, 300)
    rows$ore <- stats::runif(300) < stats::plogis(2 * rows$truth - 1)
    truth <- tapply(stats::plogis(2 * field(grid) - 1), grid$block, mean)
    fit <- model(ore ~ x + y, rows, kern_space())
    held_share(average_predictions(fit, grid, "block"), truth)
  },
  "Share above a cut-off" = function(model) {
    field <- report_field()
    grid <- block_grid(30, 10)
    fit <- model(z ~ x + y, field_samples(field, 300), kern_space())
    above <- function(values) rowsum((values > 0) / 100, grid$block)
    draws <- above(as.matrix(simulate(fit, 400, newdata = grid)))
    limits <- t(apply(draws, 1, stats::quantile, c(0.025, 0.975)))
    colnames(limits) <- c("lwr", "upr")
    held_share(limits, above(field(grid) + stats::rnorm(900, sd = 0.3)))
  },
  "Difference of two arms" = function(model) {
    effect <- stats::runif(1, 0, 0.8)
    fit <- model(z ~ a + b + c + d + arm, arm_rows(200, effect))
    found <- partial_effects(fit, "arm", contrast = "difference")
    held_share(found[2, ], effect)
  },
  "Ratio of two arms' counts" = function(model) {
    effect <- stats::runif(1, 0, 0.6)
    rows <- arm_rows(200, effect)
    rows$z <- stats::rpois(200, exp(rows$truth))
    fit <- model(z ~ a + b + c + d + arm, rows, family = stats::poisson())
    found <- partial_effects(fit, "arm", contrast = "ratio")
    held_share(found[2, ], exp(effect))
  },
  "Censored: the mean" = function(model) {
    rows <- arm_rows(300)
    rows$end <- stats::rnorm(300, 0.5)
    fit <- model(survival::Surv(pmin(z, end), z < end) ~ a + b + c + arm, rows)
    new <- arm_rows(200)
    held_share(predict(fit, new, interval = "confidence"), new$truth)
  },
  "Censored: quantiles" = function(model) {
    new <- arm_rows(200)
    fit <- model(
      survival::Surv(pmax(z, 0), z > 0, type = "left") ~ a + b + c + arm,
      arm_rows(300)
    )
    limits <- predict(fit, new, "quantile", at = c(0.025, 0.975))
    held_share(`colnames<-`(limits, c("lwr", "upr")), new$z)
  },
  "Tweedie: the mean" = function(model) {
    rows <- arm_rows(400)
    rows$z <- tweedie_amounts(exp(rows$truth))
    fit <- model(z ~ a + b + c + arm, rows, family = family_tweedie())
    new <- arm_rows(200)
    held_share(predict(fit, new, interval = "confidence"), exp(new$truth))
  },
  "Gaps: new outcomes with one" = function(model) gap_cover(model, FALSE),
  "Gaps: those without" = function(model) gap_cover(model, TRUE)
)

#' The cover of each question's 95% intervals
#'
#' @param draws Integer. The number of draws. A question with only one interval
#'   in each takes ten times as many.
#' @param questions Character vector.
#' @return A data frame.
reports_table <- function(draws = 15, questions = names(report_questions)) {
  table_of(questions, function(question) {
    seeds <- seq_len(draws * if (grepl("arms", question)) 10 else 1)
    c(Question = question, lapply(kernel_models, function(model) {
      round(mean(vapply(seeds, function(seed) {
        set.seed(seed)
        suppressWarnings(suppressMessages(report_questions[[question]](model)))
      }, 0)), 3)
    }))
  })
}

#' Twenty draws, and 1,000 block means, at 100,000 points, beside gstat's
#'
#' gstat has the true variogram, and 30 neighbours in its draws.
#'
#' @return A data frame.
report_times_table <- function() {
  set.seed(1)
  field <- report_field()
  grid <- block_grid(316, 10)
  centres <- stats::aggregate(cbind(x, y) ~ block, grid, mean)
  points <- expand.grid(x = -4.5:4.5 / 316, y = -4.5:4.5 / 316)
  table_of(c(500, 20000), function(count) {
    rows <- field_samples(field, count)
    fit <- gaussian_process(z ~ x + y, rows, kern_space())
    krige <- function(...) {
      model <- gstat::vgm(1, "Exp", 0.15, 0.09)
      gstat::krige(z ~ 1, ~ x + y, rows, ..., model = model, debug.level = 0)
    }
    seconds <- race(rounds = 1, at_least = 0, list(
      Draws = function() simulate(fit, 20, newdata = grid),
      "gstat's draws" = function() krige(grid, nsim = 20, nmax = 30, beta = 0),
      Blocks = function() average_predictions(fit, grid, "block"),
      "gstat's blocks" = function() krige(centres, block = points, nmax = 90)
    ))$seconds
    memory <- in_own_process(function(fit, grid) {
      stats::simulate(fit, 20, newdata = grid)
      peak_gigabytes()
    }, fit, grid)
    c(Rows = count, as.list(signif(c(seconds, "Draws, GB" = memory), 2)))
  })
}

# Ways to draw amounts: each gives a data frame of inputs and a `z`.
amount_tables <- list(
  "Tweedie, 35% zeros" = function() {
    rows <- arm_rows(3000)
    transform(rows[1:5], z = tweedie_amounts(exp(rows$truth)))
  },
  "Claims, 90% zeros" = function() {
    rows <- arm_rows(6000)
    claims <- stats::rpois(6000, exp(rows$truth / 2 - 2.5))
    transform(rows[1:5], z = stats::rgamma(6000, 1.2 * claims, 1 / 1500))
  },
  "Log-normal claims" = function() {
    rows <- arm_rows(4000)
    claimed <- stats::runif(4000) < stats::plogis(rows$truth - 1.5)
    transform(rows[1:5], z = claimed * stats::rlnorm(4000, 7))
  },
  "Rain on a map" = function() {
    rows <- field_samples(report_field(2.5), 2000)
    data.frame(rows[c("x", "y")], z = tweedie_amounts(exp(rows$truth)))
  },
  "Walker Lake" = function() {
    utils::data("walker", package = "gstat", envir = environment())
    rows <- as.data.frame(get("walker.exh"))[sample(78000, 2000), ]
    data.frame(x = rows$X, y = rows$Y, z = rows$V)
  }
)

#' The held-out log density of `family_tweedie()`, less that of mgcv's `tw()`
#'
#' Each model is fitted to a third of the rows. mgcv has a smooth of each input,
#' or of both coordinates.
#'
#' @param draws Integer.
#' @param tables Character vector.
#' @return A data frame.
tweedie_table <- function(draws = 4, tables = names(amount_tables)) {
  # That family looks for its helpers on the search path.
  suppressMessages(library(mgcv))
  table_of(tables, function(name) {
    gains <- vapply(seq_len(draws), function(seed) {
      set.seed(seed)
      rows <- amount_tables[[name]]()
      train <- seq_len(nrow(rows)) %% 3 == 0
      new <- rows[!train, ]
      smooths <- z ~ s(a) + s(b) + s(c) + s(d) + arm
      if (is.null(rows$arm)) smooths <- z ~ s(x, y, k = 100)
      theirs <- mgcv::gam(smooths, mgcv::tw(), rows[train, ], method = "REML")
      density <- mgcv::ldTweedie(
        new$z, stats::predict(theirs, new, "response"),
        theirs$family$getTheta(TRUE), theirs$scale
      )[, 1]
      vapply(kernel_models[1:2], function(model) {
        fit <- model(z ~ ., rows[train, ], family = family_tweedie())
        allowed <- fit$training$blueprint$levels
        own <- bayeskern:::held_out_predictions(
          fit, new, allowed, list(y = new$z), 0.95
        )
        mean(own$log_density - density)
      }, 0)
    }, double(2))
    c(Amounts = name, as.list(round(rowMeans(gains), 4)))
  })
}
