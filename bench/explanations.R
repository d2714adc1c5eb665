# How often the intervals that explain a fit cover a known truth.

# A smooth term in `a`, a straight one in `b`, and no effect of `c`. The inputs
# `a` and `b` have a correlation of 0.5.
explained_truth <- function(data) 1.5 * sin(1.5 * data$a) + data$b

draw_explained <- function(rows, task) {
  data <- data.frame(a = stats::rnorm(rows), c = stats::rnorm(rows))
  data$b <- 0.5 * data$a + sqrt(0.75) * stats::rnorm(rows)
  truth <- explained_truth(data)
  data$y <- switch(task,
    numbers = stats::rnorm(rows, truth, 0.5),
    classes = factor(stats::runif(rows) < stats::plogis(truth)),
    counts = stats::rpois(rows, exp(truth))
  )
  data
}

explained_cover <- function(model, rows, task) {
  data <- draw_explained(rows, task)
  family <- if (task == "counts") stats::poisson()
  inverses <- c(numbers = identity, classes = stats::plogis, counts = exp)
  covers <- function(answer, truth) {
    mean(abs(answer$fit - truth) < 1.96 * answer$se.fit)
  }
  fit <- model(y ~ a + b + c, data, family = family)
  steps <- c(-1.5, 0, 1.5)
  effects <- partial_effects(
    fit,
    at = list(a = steps, b = steps, c = steps), max_rows = rows
  )
  truth <- mapply(function(input, value) {
    mean(inverses[[task]](explained_truth(replace(data, input, value))))
  }, effects$input, effects$value)
  new <- data[1:30, ]
  slopes <- cbind(2.25 * cos(1.5 * new$a), 1, 0)

  sum <- kern_rbf(columns = "a") + kern_rbf(columns = "b")
  additive <- model(y ~ a + b, data, sum, family = family)
  terms <- scale(cbind(1.5 * sin(1.5 * data$a), data$b), scale = FALSE)[1:30, ]
  c(
    effects = mean(effects$lwr < truth & truth < effects$upr),
    slopes = covers(predict(fit, new, "gradient", se.fit = TRUE), slopes),
    terms = covers(predict(additive, new, "terms", se.fit = TRUE), terms)
  )
}

explanations_table <- function(draws = 12) {
  settings <- expand.grid(
    Rows = c(150, 800), Task = c("numbers", "classes", "counts"),
    Model = c("rvm", "gaussian_process"), stringsAsFactors = FALSE
  )[3:1]
  cover <- Map(function(model, task, rows) {
    set.seed(1)
    count <- if (rows > 500) draws / 2 else draws
    rowMeans(replicate(
      count, suppressWarnings(explained_cover(get(model), rows, task))
    ))
  }, settings$Model, settings$Task, settings$Rows)
  cover <- round(do.call(rbind, unname(cover)), 2)
  cbind(settings, Effects = cover[, 1], Slopes = cover[, 2], Terms = cover[, 3])
}
