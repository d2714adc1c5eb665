# Every exported function and method, on each model, at a usual size and with
# ten times the rows, the columns, the levels and the new rows.
# nolint start: object_usage_linter. The helpers are in measure.R.

usual_size <- c(rows = 300, columns = 3, levels = 4, new = 200)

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

# Each model's function, its kind of outcome, and any more arguments. An RVM
# fits a process as its reference, so the two divide the other outcomes.
sweep_models <- list(
  list("rvm", "numbers"), list("rvm", "labels"),
  list("rvm", "counts", family = "poisson"),
  list("gaussian_process", "numbers"), list("gaussian_process", "classes"),
  list("bayes_lm", "numbers"), list("bayes_logit", "labels"),
  list("penalized_lm", "numbers"), list("kernel_ridge", "numbers"),
  list("nadaraya_watson", "numbers"), list("beta_classifier", "labels")
)

# The calls on a `fit` to `train`. `new` has other rows, `x` and `y` are the
# matrix interface's, and `refit()` calls the model again.
sweep_calls <- alist(
  refit(x, y), print(fit), print(summary(fit)), plot(fit),
  plot(fit, "residuals"), predict(fit, new), predict(fit, new, se.fit = TRUE),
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

quietly <- function(code) suppressWarnings(suppressMessages(code))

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
    utils::capture.output(invisible(quietly(eval(call, frame)))),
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

# Kernels and bases, on the same `x`, or on `words` and `graphs` that grow
# alike. Each is evaluated between all the rows and 300 of them.
sweep_parts <- alist(
  gram(kern_rbf(1) + kern_exponential(1) * kern_matern(1), x),
  gram(kern_rational_quadratic(1, shape = 1), x),
  gram(kern_periodic(1, period = 2), x), gram(kern_spline(), abs(x)),
  gram(kern_linear() + kern_constant() + kern_sigmoid(1), x),
  gram(kern_normalize(kern_polynomial()), x),
  gram(kern_modulate(kern_warp(kern_rbf(1), tanh), rowSums), x),
  gram(kern_features(basis_polynomial(2) + basis_linear()), x),
  gram(kern_function(tcrossprod, vectorized = TRUE), x),
  gram(kern_mixture(list(dnorm, dlogis)), x[, 1]),
  gram(kern_fisher(score_mixture(0:1)), x[, 1]),
  gram(kern_string(3), words),
  gram(kern_string(2, "subsequence"), words),
  gram(kern_text(), gsub("a", " ", words)),
  gram(kern_set(), strsplit(words, "a")), gram(kern_graph(), graphs),
  gram(do.call(kern_hmm, chain), words),
  gram(kern_fisher(do.call(score_hmm, chain)), words),
  basis_matrix(basis_gaussian() + basis_sigmoid() + basis_constant(), x),
  basis_matrix(basis_function(sin), x),
  check_kernel(kern_rbf(1), head(x, 1000)),
  map <- gaussian_process(x[, 1:2], y, kern_space()), plot(map, "variogram"),
  gaussian_process(tcrossprod(x), y, kern_precomputed()),
  rvm(x, y, kern_rbf(learn(2)), family = family_student()),
  rvm(x, y, kern_rbf(), family = family_varying_noise()),
  rvm(x, round(exp(y)), kern_rbf(), family = family_negbin()),
  rvm(x, pmax(y, 0), kern_rbf(), family = family_tweedie()),
  rvm(x, ordered(round(y)), kern_rbf(), family = family_ordinal()),
  rvm(x, survival::Surv(pmin(y, 1), y < 1), kern_rbf()),
  rvm(x, cbind(a = y, b = y^2)),
  rvm(y ~ ., data_chunks(list(train, new), identity), kern_rbf())
)

#' Add to a `sweep_frame()` what `sweep_parts` need
#'
#' @param size Named double vector, like `usual_size`.
#' @return An environment.
parts_frame <- function(size) {
  frame <- sweep_frame(sweep_models[[1]], size)
  draw <- function(make) replicate(size[["rows"]], make(), simplify = FALSE)
  nodes <- 2 * size[["columns"]]
  list2env(envir = frame, list(
    gram = function(kernel, x) kernel_matrix(kernel, x, head(x, 300)),
    words = unlist(draw(function() {
      paste(sample(letters[1:3], 5 * size[["columns"]], TRUE), collapse = "")
    })),
    graphs = draw(function() (as.matrix(dist(runif(nodes))) < 1 / nodes) + 0),
    chain = list(
      c(0.5, 0.5), diag(0.8, 2) + 0.1, cbind(a = 1:2, b = 2:1, c = 1) / 4
    )
  ))
}

# The calls through other packages. Each is timed if its package can make it.
sweep_bridges <- alist(
  marginaleffects::avg_slopes(fit), marginaleffects::avg_predictions(fit),
  marginaleffects::avg_comparisons(fit),
  marginaleffects::predictions(fit, new),
  caret::train(
    y ~ ., train, caret_model(kernel = kern_rbf()),
    trControl = caret::trainControl("none")
  ),
  parsnip::predict.model_fit(
    parsnip::fit(rvm_spec("regression"), y ~ ., train), new, "pred_int"
  ),
  parsnip::fit(gp_spec("regression"), y ~ ., train),
  mlr3::lrn("regr.bayeskern_rvm")$train(mlr3::as_task_regr(train, "y"))
)

#' Sum up a sweep, with the slowest model of each call at each size
#'
#' @param times Data frame from `sweep_sizes()`.
#' @return A data frame of the seconds, with their growth from the usual size in
#'   brackets, and of the most memory.
slowest_table <- function(times) {
  times <- times[!is.na(times$seconds), ]
  table_of(split(times, factor(times$call, unique(times$call))), function(own) {
    usual <- own[own$size == "usual", ]
    own$growth <- own$seconds / usual$seconds[match(own$model, usual$model)]
    cells <- lapply(stats::setNames(nm = names(usual_size)), function(size) {
      at <- own[own$size == size, ]
      worst <- which.max(at$seconds)
      toString(sprintf("%.2f (%.0f)", at$seconds[worst], at$growth[worst]))
    })
    c(
      Call = sprintf("`%s`", own$call[1]), usual = round(max(usual$seconds), 2),
      cells, MB = round(max(own$megabytes))
    )
  })
}

#' Time all the calls on all the models, and then the kernels and families
#'
#' @return A data frame from `slowest_table()`.
sweep_table <- function() {
  grDevices::pdf(NULL)
  on.exit(grDevices::dev.off())
  calls <- c(quote(fit <- refit(y ~ ., train)), sweep_calls)
  models <- lapply(sweep_models, function(model) {
    name <- paste0(model[[1]], ", ", model[[2]])
    sweep_sizes(name, calls, function(size) sweep_frame(model, size))
  })
  parts <- sweep_sizes("", sweep_parts, parts_frame, c("rows", "columns"))
  slowest_table(do.call(rbind, c(models, list(parts))))
}

#' Time the bridges, beside the fit that they make or use
#'
#' @return A data frame from `slowest_table()`.
bridges_table <- function() {
  usable <- Filter(function(call) {
    wanted <- c("marginaleffects", "caret", "parsnip", "mlr3")
    package <- intersect(all.names(call), wanted)
    # Debian 12 has an older parsnip than the specifications need.
    least <- if (package == "parsnip") "1.2" else "0.0"
    requireNamespace(package, quietly = TRUE) &&
      utils::packageVersion(package) >= least
  }, sweep_bridges)
  calls <- c(quote(fit <- rvm(y ~ ., train)), usable)
  slowest_table(sweep_sizes("", calls, function(size) {
    sweep_frame(sweep_models[[1]], size)
  }))
}
# nolint end
