#' Plot a beta classifier
#'
#' @param x A fit from [beta_classifier()].
#' @param which String. `"density"` is the posterior of the class probability at
#'   `newdata`. `"fit"`, `"observed"`, `"residuals"`, `"error"`, `"effects"`,
#'   `"importance"` and `"relevance"` are as for [any fit][plot.bayeskern_fit];
#'   after MCMC they use 200 of the draws.
#'   `"trace"` shows each chain's draws of up to 12 hyperparameters, and
#'   `"gamma"` the posterior of the kernel's \eqn{\gamma} beside its prior.
#' @param level Number between 0 and 1. The probability within a band, or in
#'   the shaded part of a density.
#' @param ... Arguments for [plot.default()], or for
#'   [the plot of any fit][plot.bayeskern_fit].
#' @param newdata The inputs for `"density"`, as for
#'   [predict()][predict.bayeskern_fit]: up to 7 rows for two classes, and one
#'   for more. Row names label the curves.
#' @param legend Logical. Draw the legend?
#' @return `x`, invisibly.
#' @examples
#' fit <- beta_classifier(type ~ glu + bmi, MASS::Pima.tr)
#' plot(fit)
#' plot(fit, "density", newdata = data.frame(glu = c(100, 180), bmi = 35))
#' @export
plot.bayeskern_beta_classifier <- function(x, which = "fit", level = 0.95, ...,
                                           newdata = NULL, legend = TRUE) {
  fit <- check_fit(x)
  shared <- c(
    "fit", "observed", "residuals", "error", "effects", "importance",
    "relevance"
  )
  if (missing(which) && !is.null(newdata)) which <- "density"
  check_choice(which, c(shared, "density", "trace", "gamma"), "which")
  check_probability(level, "level")
  check_flag(legend, "legend")
  if (is.null(newdata) == (which == "density")) {
    abort("argument", "{.arg newdata} and {.val density} go together.")
  }
  options <- list(level = level, legend = legend, frame = list(...))
  switch(which,
    density = plot_beta_density(fit, newdata, options),
    trace = plot_traces(fit, options),
    gamma = plot_gamma_posterior(fit, options),
    plot.bayeskern_fit(thinned(fit, 200), which, level, ..., legend = legend)
  )
  invisible(x)
}

# The posterior density of the class probabilities at some inputs.
plot_beta_density <- function(fit, newdata, options) {
  curves <- density_curves(fit, newdata, options$level)
  classes <- fit$family$classes
  # A parameter below 1 gives a pole, which must not flatten the other curves.
  heights <- vapply(curves, function(curve) {
    min(max(curve$density), 4 / diff(curve$ends))
  }, 0)
  class <- if (length(classes) == 2) classes[2] else "the class"
  open_frame(
    options, 0:1, c(0, heights),
    xlab = paste("Probability of", class), ylab = "Posterior density"
  )
  draw_densities(curves, options)
}

# Draw a named list of densities with a legend. Each has the points `at` which
# it has its `density`, and the two `ends` of any interval, which is shaded.
draw_densities <- function(curves, options) {
  colours <- plot_colours(length(curves))
  for (k in seq_along(curves)) {
    curve <- curves[[k]]
    inside <- which(curve$at >= curve$ends[1] & curve$at <= curve$ends[2])
    draw_band(curve$at[inside], 0 * inside, curve$density[inside], colours[k])
    graphics::lines(curve$at, curve$density, col = colours[k], lwd = 2, lty = k)
  }
  draw_legend(
    options, c(names(curves), paste0(100 * options$level, "% interval")),
    lty = c(seq_along(curves), NA), lwd = 2, pt.cex = 1.6,
    pch = c(rep(NA, length(curves)), 15), col = c(colours, "grey80")
  )
}

# The posterior densities at new inputs, as `draw_densities()` takes them.
density_curves <- function(fit, newdata, level) {
  rows <- prediction_rows(fit, newdata)
  classes <- fit$family$classes
  binary <- length(classes) == 2
  count <- nrow(rows$x)
  labels <- rows$restore(seq_len(count))
  if (anyNA(labels) || !count %in% seq_len(if (binary) 7 else 1)) {
    abort(
      "argument",
      "{.arg newdata} must have {if (binary) '1 to 7 rows' else 'one row'}.",
      "No input may be missing."
    )
  }
  limits <- latent_prediction(fit, rows$x, "textbook")$limits(level)
  curves <- Map(function(row, class) {
    ends <- c(limits$lwr[row, class], limits$upr[row, class])
    # However narrow a posterior is, it has points of its own.
    near <- ends[1] + diff(ends) * (-100:200) / 100
    at <- sort(c(1:499 / 500, near[near > 1e-3 * ends[2] & near < 1 - 1e-9]))
    shapes <- mixture_at(thinned(fit, 500), take_rows(rows$x, row))
    others <- other_shapes(shapes)[, class]
    density <- function(p) mean(stats::dbeta(p, shapes[, class], others))
    list(at = at, density = vapply(at, density, 0), ends = ends)
  }, seq_len(count), if (binary) 2 else seq_along(classes))
  if (!is.null(names(labels))) labels <- names(labels)
  labels <- sub("^([0-9]+)$", "row \\1", labels)
  stats::setNames(curves, if (binary) labels else classes)
}

# The draws of each hyperparameter in order, in a panel for up to 12.
plot_traces <- function(fit, options) {
  draws <- hyperparameter_draws(fit)
  variables <- utils::head(dimnames(draws)$variable, 12)
  colours <- grDevices::adjustcolor(plot_colours(ncol(draws)), 0.6)
  labels <- c("chain 1", seq_along(colours)[-1])
  with_panels(length(variables), for (name in variables) {
    chains <- matrix(draws[, , name], nrow(draws))
    open_frame(
      options, c(1, nrow(draws)), chains,
      xlab = "Draw", ylab = name, log = if (name == "gamma") "y" else ""
    )
    graphics::matlines(chains, lty = 1, col = colours)
    if (name == variables[1]) {
      draw_legend(options, labels, lwd = 2, col = colours)
    }
  })
}

# The posterior of the kernel's gamma beside its prior, on a log scale.
plot_gamma_posterior <- function(fit, options) {
  require_draws(fit)
  if (!fit$sampled$has_gamma || draw_count(fit) < 2) {
    abort(
      "unsupported", "This fit has no draws of gamma to plot.",
      "Sample them with {.code kernel = kern_rbf()}."
    )
  }
  prior <- fit$control$priors$gamma
  logs <- log(c(fit$draws[, , "gamma"]))
  span <- range(logs, prior[["meanlog"]] + c(-2.5, 2.5) * prior[["sdlog"]])
  if (!is.null(options$frame$xlim)) span <- log(range(options$frame$xlim))
  posterior <- stats::density(logs, from = span[1], to = span[2])
  at <- exp(posterior$x)
  before <- stats::dnorm(posterior$x, prior[["meanlog"]], prior[["sdlog"]])
  open_frame(
    options, at, c(0, posterior$y, before),
    log = "x", xlab = expression(gamma),
    ylab = expression("Density of log" ~ gamma)
  )
  tails <- stats::quantile(logs, c(1 - options$level, 1 + options$level) / 2)
  draw_densities(list(
    posterior = list(at = at, density = posterior$y, ends = exp(tails)),
    prior = list(at = at, density = before)
  ), options)
}
