# Every exported function and method, on each model, at a usual size and with
# ten times the rows, the columns, the levels and the new rows.
# nolint start: object_usage_linter. The helpers are in measure.R.

usual_size <- c(rows = 300, columns = 3, levels = 4, new = 300)

#' Rows of some numbers and a factor, with an outcome of each kind
#'
#' @param count,columns,levels Integers.
#' @return A list of the data frame of `inputs`, and the `outcomes`.
sweep_rows <- function(count, columns, levels) {
  set.seed(1)
  effects <- rnorm(levels, sd = 0.5)
  set.seed(count)
  inputs <- as.data.frame(matrix(rnorm(count * columns), count))
  inputs$group <- factor(sample(rep_len(seq_len(levels), count)))
  f <- sin(2 * inputs$V1) + tanh(inputs$V2) + effects[inputs$group]
  list(inputs = inputs, outcomes = list(
    numbers = f + rnorm(count, sd = 0.3), counts = rpois(count, exp(1 + f)),
    labels = factor(2 * f > rlogis(count)),
    classes = cut(2 * f + rlogis(count), c(-Inf, -1, 1, Inf))
  ))
}

# Each model's function, its kind of outcome, and any more arguments.
sweep_models <- list(
  list("rvm", "numbers"), list("rvm", "labels"), list("rvm", "classes"),
  list("rvm", "counts", family = "poisson"),
  list("gaussian_process", "numbers"), list("gaussian_process", "labels"),
  list("gaussian_process", "classes"),
  list("gaussian_process", "counts", family = "poisson"),
  list("bayes_lm", "numbers"), list("bayes_logit", "labels"),
  list("penalized_lm", "numbers"), list("kernel_ridge", "numbers"),
  list("nadaraya_watson", "numbers"), list("beta_classifier", "labels")
)

# The calls on a `fit` to `train`. `new` has other rows, `x` and `y` are the
# matrix interface's, and `refit()` calls the model again.
sweep_calls <- alist(
  refit(x, y), print(fit), print(summary(fit)), plot(fit),
  plot(fit, "residuals"), plot(fit, "variogram"), predict(fit, new),
  predict(fit, new, se.fit = TRUE),
  predict(fit, new, interval = "prediction"),
  predict(fit, new, "prob", interval = "confidence"),
  predict(fit, new, "quantile", at = 0.9), predict(fit, new, "cdf", at = 1),
  predict(fit, new, "density", at = 1), predict(fit, new, "terms"),
  predict(fit, new, "gradient"), predict(fit, new, "gradient", se.fit = TRUE),
  average_predictions(fit, new, "group"), simulate(fit, 10, newdata = new),
  draw_functions(fit, new, 10), draw_weights(fit, 10),
  posterior_function(fit, new), loo_predictions(fit), rstandard(fit),
  residuals(fit), fitted(fit), input_importance(fit), partial_effects(fit),
  partial_effects(fit, "group", contrast = "difference"),
  cv_fit(fit, train, folds = 2), add_observations(fit, new[1:10, ]),
  strip_fit(fit), coef(fit), confint(fit), vcov(fit), coef_path(fit),
  logLik(fit), compare_evidence(fit, fit), model.matrix(fit), model.frame(fit),
  list(log_evidence(fit), effective_parameters(fit), hyperparameters(fit)),
  list(learned_kernel(fit), converged(fit)), relevance_vectors(fit),
  tidy(fit), glance(fit), augment(fit, newdata = new)
)

#' Time a call, and find what it adds to the memory of the process
#'
#' @param call A call.
#' @param frame Environment in which to evaluate it.
#' @param limit Number of seconds, after which it is stopped.
#' @return A list of its `seconds` and its `megabytes`. They are `NA` if the
#'   package refuses it, as it does what a model cannot answer.
timed_call <- function(call, frame, limit = 120) {
  # Linux then counts the peak anew.
  writeLines("5", "/proc/self/clear_refs")
  before <- peak_gigabytes()
  start <- Sys.time()
  setTimeLimit(elapsed = limit)
  on.exit(setTimeLimit())
  outcome <- tryCatch(
    utils::capture.output(invisible(suppressMessages(eval(call, frame)))),
    error = identity
  )
  seconds <- as.double(Sys.time() - start, units = "secs")
  if (inherits(outcome, "error") && seconds < limit) {
    if (!inherits(outcome, "bayeskern_error")) stop(outcome)
    return(list(seconds = NA, megabytes = NA))
  }
  list(seconds = seconds, megabytes = 1000 * (peak_gigabytes() - before))
}

#' The data of one model at one size
#'
#' @param model An element of `sweep_models`.
#' @param size Named double vector, like `usual_size`.
#' @return An environment, as `sweep_calls` need, but for the `fit`.
sweep_frame <- function(model, size) {
  table <- function(count) {
    rows <- sweep_rows(count, size[["columns"]], size[["levels"]])
    cbind(rows$inputs, y = rows$outcomes[[model[[2]]]])
  }
  train <- table(size[["rows"]])
  list2env(parent = globalenv(), list(
    train = train, new = table(size[["new"]] + 1), y = train$y,
    x = stats::model.matrix(y ~ . - 1, train),
    refit = function(...) do.call(model[[1]], c(list(...), model[-(1:2)]))
  ))
}

#' Time some calls at the usual size, and at each larger one
#'
#' @param name String. What they are called on.
#' @param calls List of calls.
#' @param frame_at Function of a size that gives their environment.
#' @param grown Character vector. The sizes that grow.
#' @return A data frame with a row for each call and size.
sweep_sizes <- function(name, calls, frame_at, grown = names(usual_size)) {
  do.call(rbind, lapply(c("usual", grown), function(part) {
    frame <- frame_at(usual_size * 10^(names(usual_size) == part))
    # Beside the fit, only what reads the new rows is timed with more of them.
    reads <- vapply(calls, function(call) "new" %in% all.vars(call), NA)
    if (part == "new") calls <- calls[reads | seq_along(calls) == 1]
    table_of(calls, function(call) {
      c(
        list(model = name, call = deparse1(call), size = part),
        timed_call(call, frame)
      )
    })
  }))
}

#' Time all the calls on all the models
#'
#' @param models List, like `sweep_models`.
#' @return A data frame from `sweep_sizes()`.
sweep_times <- function(models = sweep_models) {
  grDevices::pdf(NULL)
  on.exit(grDevices::dev.off())
  calls <- c(quote(fit <- refit(y ~ ., train)), sweep_calls)
  do.call(rbind, lapply(models, function(model) {
    name <- paste0(model[[1]], ", ", model[[2]])
    sweep_sizes(name, calls, function(size) sweep_frame(model, size))
  }))
}
# nolint end
