# Random models on awkward data. Whatever they are given, they must make sense
# or refuse it with a classed error. tools/sanitize.sh runs many more of these.

#' Choose at random
#'
#' @param ... The choices. Only the chosen one is evaluated.
#' @param odds Double vector of their odds, or `NULL` for equal ones.
#' @return One of them.
#' @noRd
one_of <- function(..., odds = NULL) {
  ...elt(sample.int(...length(), 1, prob = odds))
}

#' Draw inputs of any scale, with ties, copies and collinear columns
#'
#' @param count Integer. The number of rows.
#' @return Double matrix.
#' @noRd
random_inputs <- function(count) {
  base <- stats::rnorm(count)
  x <- replicate(one_of(1, 2, 3, 12, odds = c(3, 4, 2, 1)), {
    column <- one_of(
      stats::rnorm(count), stats::rcauchy(count), round(stats::runif(count)),
      base, base + 1e-9 * stats::rnorm(count), rep(1, count),
      odds = c(8, 1, 2, 1, 1, 1)
    )
    random_units(column)
  })
  copied <- sample.int(ceiling(count / 3), count, replace = TRUE)
  x[one_of(seq_len(count), copied, odds = c(3, 1)), , drop = FALSE]
}

#' Give numbers a random origin and unit
#'
#' @param values Double vector.
#' @return Double vector.
#' @noRd
random_units <- function(values) {
  power <- one_of(0, 9, 170, odds = c(35, 14, 1)) * stats::runif(1, -1, 1)
  10^power * (values + one_of(0, 1e9, odds = c(9, 1)))
}

#' Draw a kernel on numbers
#'
#' @param learns Logical. May it have anything to learn but its variance?
#' @return A kernel.
#' @noRd
random_kernel <- function(learns) {
  width <- if (!learns) 10^stats::rnorm(1, sd = one_of(0.3, 3))
  part <- function() random_kernel(FALSE)
  one_of(
    kern_rbf(width), kern_exponential(width, ard = TRUE),
    kern_matern(width, nu = one_of(1.5, 2.5)),
    kern_rational_quadratic(width, shape = 2), kern_periodic(width, period = 2),
    kern_linear(), kern_polynomial(one_of(2, 5)), kern_sigmoid(width),
    kern_spline(), kern_constant(), kern_features(random_basis()),
    part() + part(), part() * part(), part()^2, exp(part()),
    kern_normalize(part()), kern_warp(part(), tanh),
    kern_modulate(part(), function(x) cos(x[, 1]), columns = 1),
    kern_function(function(x, z) exp(-sum(abs(x - z)))),
    if (learns) kern_auto() else kern_rbf(width),
    if (learns) kern_space() else kern_exponential(width),
    odds = c(10, rep(1, 17), 0.2, 20, 10)
  )
}

#' Draw a basis
#'
#' @return A basis.
#' @noRd
random_basis <- function() {
  one_of(
    basis_linear(), basis_polynomial(2), basis_sigmoid(3),
    basis_gaussian(4, normalize = one_of(TRUE, FALSE)) + basis_constant()
  )
}

#' Draw structured inputs, some of them empty, and a kernel that reads them
#'
#' @param count Integer. The number of rows.
#' @return A list of `x` and a `kernel`.
#' @noRd
random_structures <- function(count) {
  symbols <- lapply(stats::rpois(count, 4), sample.int, n = 3, replace = TRUE)
  words <- vapply(symbols, function(s) paste(letters[s], collapse = ""), "")
  graph <- function(s) (outer(s, s, "+") %% 2)
  even <- function(rows, columns) matrix(1 / columns, rows, columns)
  normalize <- one_of(TRUE, FALSE)
  one_of(
    list(x = words, kernel = kern_string(2, normalize = normalize)),
    list(x = words, kernel = kern_string(2, "subsequence", 0.5, normalize)),
    list(x = gsub("a", " ", words), kernel = kern_text(normalize)),
    list(x = symbols, kernel = kern_set(normalize)),
    list(x = lapply(symbols, graph), kernel = kern_graph(2, normalize)),
    list(x = symbols, kernel = kern_hmm(c(0.3, 0.7), even(2, 2), even(2, 3)))
  )
}

#' Draw a model, its arguments and its data
#'
#' @param seed Integer.
#' @param large Logical. Should it have enough rows to be shared among threads?
#' @return A list: the `model`, its `arguments`, `new` inputs, `options` and the
#'   `seed`.
#' @noRd
random_case <- function(seed, large = FALSE) {
  withr::local_seed(seed)
  ways <- model_ways(names(model_table)[1 + seed %% length(model_table)])
  way <- ways[[sample.int(length(ways), 1)]]
  count <- one_of(2, 3, 5, 9, 17, 33, odds = c(1, 1, 2, 3, 3, 2))
  if (large) count <- model_table[[way$model]]$many_rows + sample.int(50, 1)
  x <- random_inputs(count + 3)
  signal <- one_of(sin(rank(x[, 1]) / count * 5), 0, odds = c(9, 1)) +
    one_of(0, 0.3, 3) * stats::rnorm(count + 3)
  drawn <- list(
    x = x, kernel = random_kernel(!large && stats::runif(1) < 0.2),
    y = task_outcome(random_units(signal[1:count]), way$task),
    weights = one_of(
      NULL, stats::rpois(count, 2), 10^stats::rnorm(count, sd = 2),
      odds = c(4, 1, 1)
    ),
    scale = stats::runif(1) < 0.7, intercept = stats::runif(1) < 0.8
  )
  taken <- names(formals(way$model))
  if (!"kernel" %in% taken) {
    drawn$basis <- one_of(NULL, random_basis())
  } else if (is.null(way$arguments$basis) && stats::runif(1) < 0.12) {
    drawn[c("x", "kernel")] <- random_structures(count + 3)
  }
  arguments <- way$arguments
  arguments[intersect(names(drawn), taken)] <- drawn[names(drawn) %in% taken]
  rows <- function(x, at) if (is.matrix(x)) x[at, , drop = FALSE] else x[at]
  arguments$x <- rows(drawn$x, 1:count)
  sets <- bayeskern:::cpp_instruction_sets()
  list(
    model = way$model, arguments = arguments, seed = seed,
    new = rows(drawn$x, count + 0:3),
    options = list(
      bayeskern.threads = if (large) 3 else 1,
      bayeskern.instructions = sets[sample.int(length(sets), 1)]
    )
  )
}

#' Draw a case for `rvm()` or `gaussian_process()` under some family
#'
#' @param seed Integer.
#' @return List like that from `random_case()`.
#' @noRd
random_family_case <- function(seed) {
  model <- c("rvm", "gaussian_process")[1 + seed %% 2]
  place <- match(model, names(model_table)) - 1
  case <- random_case(seed * length(model_table) + place)
  withr::local_seed(seed)
  count <- length(case$arguments$y)
  signal <- sin(rank(as.double(case$arguments$y)) / count * 5)
  mean <- exp(one_of(-4, 1, 16) + one_of(0, 1, 6) * signal)
  trials <- one_of(1, 7, 1e6)
  successes <- stats::rbinom(count, trials, mean / (1 + mean))
  drawn <- one_of(
    list(stats::poisson(), stats::rpois(count, mean)),
    list(family_negbin(), stats::rnbinom(count, 0.5, mu = mean)),
    list(stats::Gamma("log"), mean * stats::rexp(count)^one_of(0, 1, 4)),
    list(stats::binomial("probit"), cbind(successes, trials - successes)),
    list(family_ordinal(), ordered(round(signal + stats::rnorm(count)))),
    list(family_tweedie(), mean * stats::rgamma(count, stats::rpois(count, 1))),
    list(NULL, survival::Surv(
      random_units(signal), stats::runif(count) < one_of(0.05, 0.5, 1),
      type = one_of("left", "right")
    )),
    list(family_student(), mean + stats::rcauchy(count)),
    list(NULL, cbind(mean, random_units(signal)))
  )
  case$arguments[c("family", "y")] <- drawn
  case$arguments[c("link", "inference")] <- NULL
  case$arguments$offset <- one_of(NULL, 0.5, -30)
  case
}

#' Fit a random case, add rows to it, and judge the results
#'
#' @param case List from `random_case()`.
#' @return String: `"sound"`, `"refused"`, or what went wrong.
#' @noRd
case_verdict <- function(case) {
  withr::local_options(case$options)
  withr::local_seed(case$seed)
  tryCatch(
    suppressMessages(suppressWarnings(classes = "bayeskern_warning", {
      fit <- do.call(case$model, case$arguments)
      stop_unless_sound(fit, case$new)
      y <- case$arguments$y
      y <- bayeskern:::take_rows(y, rep_len(seq_len(NROW(y)), 4))
      if_supported(
        stop_unless_sound(add_observations(fit, case$new, y), case$new)
      )
      "sound"
    })),
    # These two would mean that the package had misled its own core.
    bayeskern_error_core = conditionMessage,
    bayeskern_error_damaged = conditionMessage,
    bayeskern_error = function(refusal) "refused",
    error = conditionMessage, warning = conditionMessage
  )
}

#' Is a verdict a fault?
#'
#' @param verdicts Character vector from `case_verdict()`.
#' @return Logical vector.
#' @noRd
is_fault <- function(verdicts) {
  !verdicts %in% c("sound", "refused")
}

#' Stop unless a fit's predictions have the properties that all must have
#'
#' @param fit A fit.
#' @param new Inputs.
#' @return `NULL`, invisibly.
#' @noRd
stop_unless_sound <- function(fit, new) {
  predicted <- predict(fit, new)
  stopifnot(NROW(predicted) == NROW(new), is.finite(predicted))
  type <- if (is.factor(predicted)) "prob" else "response"
  limits <- if_supported(predict(fit, new, type, interval = "confidence"))
  if (is.matrix(limits)) limits <- as.data.frame(limits)
  stopifnot(is.finite(c(0, unlist(limits))), limits$lwr <= limits$upr)
  if (is.factor(predicted)) {
    shares <- predict(fit, new, "prob")
    stopifnot(shares >= 0, abs(rowSums(shares) - 1) < 1e-9)
  } else {
    stopifnot(if_supported(predict(fit, new, se.fit = TRUE))$se.fit >= 0)
  }
  stopifnot(is.finite(c(0, if_supported(log_evidence(fit)))))
  average <- if_supported(average_predictions(fit, new))
  stopifnot(average$se >= 0, average$lwr <= average$upr)
}
