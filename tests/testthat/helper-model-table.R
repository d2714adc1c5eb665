# Every model, for the tests and tools that must cover them all. Each has the
# `tasks` that it does, and its `variants`: the arguments of each way to fit it.
# Those for only some tasks say which, in `only`. With `many_rows`, its work is
# shared among threads. Only exports are used here.
all_tasks <- c("regression", "binary", "multiclass")

model_table <- list()

model_table$rvm <- list(
  tasks = all_tasks, many_rows = 1100,
  variants = alist(
    default = list(),
    probit = list(link = "probit", only = "binary"),
    reestimate = list(control = rvm_control("reestimate", candidates = 100)),
    basis = list(kernel = kern_rbf(1), basis = basis_polynomial(2)),
    rbf = list(kernel = kern_rbf()),
    space = list(kernel = kern_space(1:2) + kern_linear()),
    student = list(family = family_student(), only = "regression")
  )
)

model_table$bayes_lm <- list(
  tasks = "regression", many_rows = 1100,
  variants = alist(
    default = list(), ard = list(ard = TRUE),
    basis = list(basis = basis_gaussian(4) + basis_sigmoid(2))
  )
)

model_table$bayes_logit <- list(
  tasks = c("binary", "multiclass"), many_rows = 4200,
  variants = alist(
    default = list(), ard = list(ard = TRUE),
    probit = list(link = "probit", class_weights = "balanced", only = "binary")
  )
)

model_table$penalized_lm <- list(
  tasks = "regression", many_rows = 1100,
  variants = alist(
    default = list(), lasso = list(penalty = "lasso"),
    none = list(penalty = "none")
  )
)

model_table$kernel_ridge <- list(
  tasks = "regression", many_rows = 250,
  variants = alist(
    default = list(), auto = list(kernel = kern_auto()),
    composite = list(
      kernel = kern_matern(c(1, 2), columns = 1:2) * kern_linear() +
        kern_periodic(1, period = 3, columns = 1)
    )
  )
)

model_table$nadaraya_watson <- list(
  tasks = all_tasks, many_rows = 600, variants = alist(default = list())
)

model_table$gaussian_process <- list(
  tasks = all_tasks, many_rows = 250,
  variants = alist(
    default = list(),
    ep = list(inference = "ep", link = "probit", only = "binary"),
    variational = list(inference = "variational", only = all_tasks[-1]),
    inducing = list(inducing = 6), rbf = list(kernel = kern_rbf()),
    space = list(kernel = kern_space(1:2) + kern_linear()),
    varying = list(family = family_varying_noise(), only = "regression"),
    neighbours = list(kernel = kern_matern(nu = NULL), neighbours = 5),
    both = list(neighbours = 4, inducing = 3)
  )
)

model_table$beta_classifier <- list(
  tasks = c("binary", "multiclass"), many_rows = 130,
  variants = alist(
    default = list(), balanced = list(class_weights = "balanced", prior = 0.5),
    mcmc = list(inference = "mcmc", control = mcmc_control(2, 10, 10))
  )
)

#' List every way to fit some models
#'
#' @param models Character vector of names in `model_table`.
#' @return A named list. Each way has a `model` and a `task` (strings), and a
#'   list of `arguments`.
#' @noRd
model_ways <- function(models = names(model_table)) {
  ways <- list()
  for (model in models) {
    entry <- model_table[[model]]
    for (variant in names(entry$variants)) {
      arguments <- eval(entry$variants[[variant]])
      tasks <- if (is.null(arguments$only)) entry$tasks else arguments$only
      arguments$only <- NULL
      for (task in tasks) {
        ways[[paste(model, variant, task)]] <-
          list(model = model, task = task, arguments = arguments)
      }
    }
  }
  ways
}

#' Turn numbers into the outcome of a task
#'
#' @param signal Double vector.
#' @param task String, one of `all_tasks`.
#' @return `signal`, or a factor of its halves or thirds.
#' @noRd
task_outcome <- function(signal, task) {
  if (task == "regression") {
    return(signal)
  }
  classes <- c("low", if (task == "multiclass") "mid", "high")
  ranks <- rank(signal, ties.method = "first")
  factor(classes[ceiling(ranks * length(classes) / length(ranks))], classes)
}

#' Fit a model to 30 rows with a category, weights and a missing value
#'
#' @param way List from `model_ways()`.
#' @return A list of the `fit` and its `data`.
#' @noRd
small_fit <- function(way) {
  withr::local_seed(1)
  data <- data.frame(
    a = stats::runif(30, -2, 2), b = stats::runif(30, 1, 9), g = c("p", "q"),
    w = c(1, 1, 2)
  )
  signal <- 2 * sin(data$a) + data$b / 4 + stats::rnorm(30, sd = 0.5)
  data$y <- task_outcome(signal, way$task)
  data$a[4] <- NA
  arguments <- list(
    y ~ a + log(b) + g, quote(data),
    weights = as.name("w"), na.action = "na.exclude"
  )
  fit <- suppressWarnings(
    do.call(way$model, c(arguments, way$arguments)),
    classes = "bayeskern_warning_convergence" # The chains are very short.
  )
  list(fit = fit, data = data)
}

#' What a fit says about some rows, and about itself
#'
#' @param fit A fit.
#' @param newdata Inputs.
#' @return A named list, without the requests that the model does not support.
#' @noRd
fit_answers <- function(fit, newdata) {
  type <- if (is.factor(stats::predict(fit, newdata))) "prob" else "response"
  requests <- alist(
    predicted = predict(fit, newdata), values = predict(fit, newdata, type),
    interval = predict(fit, newdata, type, interval = "confidence"),
    fitted = fitted(fit), coef = coef(fit), log_evidence = log_evidence(fit),
    hyperparameters = hyperparameters(fit)
  )
  if (!is.null(fit$training$stripped)) requests$fitted <- NULL
  frame <- environment()
  answers <- lapply(requests, function(code) if_supported(eval(code, frame)))
  Filter(Negate(is.null), answers)
}

#' Make a request that a model may not support
#'
#' @param request Code.
#' @return Its value, or `NULL`.
#' @noRd
if_supported <- function(request) {
  tryCatch(request, bayeskern_error_unsupported = function(refusal) NULL)
}

# Fits that several test files share. Each is made when it is first used.
delayedAssign("model_fits", every_model())
delayedAssign("cars_rvm", cars_fit())
