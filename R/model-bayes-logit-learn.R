# Laplace's approximation for a linear classifier, and the choice of its alpha.

# A classifier on all the columns of a design, whose weights share a precision
# alpha. The first column has the further prior variance `extra`, and the
# columns of the `kept` blocks have that of their own `alpha`. It is a list of:
#
# * `problem`, `design` and `blocks`; and for a wide design, the `span` in which
#   it is solved.
# * `own`: for each block, the prior variances that are added to 1 / alpha.
# * `even`: the alpha at which the latent function has its typical size.
dense_classifier <- function(problem, design, extra,
                             kept = empty_blocks(problem$response$family)) {
  model <- list(design = design, even = even_precision(problem, design))
  columns <- seq_len(basis_size(design))
  own <- unlist(lapply(kept, `[[`, "columns"))
  own <- union(seq_len(design$intercept), own)
  if (is_wide(nrow(problem$x), length(columns) - length(own))) {
    x <- design_matrix(design, problem$x)
    model$span <- row_span(x, own)
    problem$x <- structure(in_span(model$span, x), evaluated = TRUE)
    columns <- c(own, integer(ncol(model$span$directions)))
  }
  model$own <- lapply(kept, function(block) {
    variances <- 1 / block$alpha[match(columns, block$columns)]
    pmax(extra * (columns == 1), variances, na.rm = TRUE)
  })
  block <- list(columns = seq_along(columns), mean = 0 * columns)
  c(model, list(problem = problem, blocks = rep(list(block), length(kept))))
}

# The precision at which the latent function varies by its typical size.
even_precision <- function(problem, design) {
  rows <- private_sample(length(problem$rows), subsample_size)
  columns <- design_matrix(design, take_rows(problem$x, rows))
  if (design$intercept) columns <- t(t(columns) - colMeans(columns))
  even <- sum(columns^2) / length(rows) / problem$response$family$unit^2
  if (is_positive(even)) even else 1
}

# Laplace's approximation at the precisions in a model's blocks, from whose
# means the search for the mode starts. The model gains the roots of its blocks,
# its `log_likelihood`, `log_evidence` and `effective_parameters`, and the
# `distortion`, in nats, from precisions that rounding would have swamped.
with_laplace <- function(model, weights = model$problem$weights) {
  response <- replace(model$problem$response, "weights", list(weights))
  sources <- bind_design(model$design, model$problem$x)
  asked <- gather_blocks(model, "alpha")
  posterior <- call_core(cpp_laplace, sources, response, model$blocks)
  root <- posterior$root %||% posterior$blocks[[1]]$root
  model$blocks <- with_roots(posterior$blocks, root)
  # The core raises such precisions, which changes the prior's normaliser.
  used <- gather_blocks(model, "alpha")
  model$log_likelihood <- posterior$log_likelihood
  model$log_evidence <- posterior$log_evidence + sum(log(asked / used)) / 2
  model$distortion <- sum((used - asked) * gather_blocks(model, "mean")^2)
  model$effective_parameters <- sum(pmax(1 - used * rowSums(root^2), 0))
  model
}

# Gives each block its rows of one root for all the weights.
with_roots <- function(blocks, root) {
  owners <- rep(seq_along(blocks), lengths(lapply(blocks, `[[`, "columns")))
  for (k in seq_along(blocks)) {
    blocks[[k]]$root <- root[owners == k, , drop = FALSE]
  }
  blocks
}

# `with_laplace()` for a model from `dense_classifier()`, at a given `alpha`.
at_precision <- function(model, alpha, ...) {
  model$alpha <- alpha
  for (k in seq_along(model$blocks)) {
    model$blocks[[k]]$alpha <- alpha / (1 + alpha * model$own[[k]])
  }
  with_laplace(model, ...)
}

# Solve a classifier at the precision that is held, or learn it. It maximises
# the Laplace evidence, and unless the model is the textbook's, that plus
# `log_signal_prior()`.
learn_precision <- function(model, alpha) {
  if (!alpha$learned) {
    return(at_precision(model, alpha$value))
  }
  problem <- model$problem
  height <- function(log_ratio) {
    precision <- model$even * exp(-2 * log_ratio)
    model <<- at_precision(model, precision, problem$response$weights)
    model$log_evidence + (!problem$textbook) * log_signal_prior(log_ratio)
  }
  # The latent function has from a 3,000th to a million times its typical size.
  best <- stats::optimize(height, c(-8, 14), maximum = TRUE, tol = 0.005)
  at_precision(model, within_limits(model$even * exp(-2 * best$maximum), alpha))
}

# Give a model the means of `fit`, and a root of their squared error that
# includes the error of the learned alpha. The mode moves with log alpha by -S A
# m, for the covariance S and the shared part A of the prior precision (Kass and
# Steffey, 1989). The precision of log alpha is half the sum of the squared
# gammas, plus its prior's 1 / pi^2. With `ard`, alpha is that of the dropped
# columns, and the fit's weights also err by lacking them.
with_alpha_error <- function(model, fit) {
  alphas <- gather_blocks(model, "alpha")
  mode <- gather_blocks(model, "mean")
  root <- do.call(rbind, lapply(model$blocks, `[[`, "root"))
  shares <- alphas / model$alpha
  # The gammas are the eigenvalues of this matrix.
  scaled <- sqrt(shares * alphas) * root
  gammas <- diag(shares, length(shares)) - matrix_product(scaled, t(scaled))
  drift <- root %*% crossprod(root, shares * alphas * mode) /
    sqrt(sum(gammas^2) / 2 + 1 / pi^2)
  for (k in seq_along(model$blocks)) {
    own <- fit$blocks[[k]]
    mean <- replace(double(basis_size(fit$design)), own$columns, own$mean)
    model$blocks[[k]]$mean <- c(in_span(model$span, t(mean)))
  }
  root <- cbind(root, drift, mode - gather_blocks(model, "mean"))
  replace(model, "blocks", list(with_roots(model$blocks, root)))
}

# A model's blocks as a fit keeps them: with the means of all the columns, and
# for a softmax without `ard`, less the part that all the classes share.
reported_blocks <- function(fit, model) {
  blocks <- model$blocks
  for (k in seq_along(blocks)[!is.null(model$span)]) {
    mean <- from_span(model$span, cbind(blocks[[k]]$mean))
    rest <- (seq_along(blocks) == k) / sqrt(model$alpha)
    blocks[k] <- one_block(mean, blocks[[k]]$root, rest)
  }
  parts <- intersect(c("mean", "root", "rest"), names(blocks[[1]]))
  for (part in parts[is_centred(fit)]) {
    shared <- Reduce(`+`, lapply(blocks, `[[`, part)) / length(blocks)
    for (k in seq_along(blocks)) {
      blocks[[k]][[part]] <- blocks[[k]][[part]] - shared
    }
  }
  blocks
}

# Are a classifier's weights reported about their mean over the classes?
is_centred <- function(fit) {
  fit$coupled && "alpha" %in% names(fit$hyperparameters)
}

# The `unshrunk_effects()` of a classifier, from the model of its error bars.
unshrunk_classifier <- function(fit, model) {
  alpha <- wide_precision(fit, model$alpha)
  if (alpha < model$alpha) model <- at_precision(model, alpha)
  # A weight less its mean over the classes has this share of the variance.
  share <- if (is_centred(fit)) 1 - 1 / length(fit$blocks) else 1
  count <- basis_size(fit$design)
  places <- model$span$own %||% seq_len(count)
  priors <- lapply(model$own, function(own) {
    share * (1 / alpha + replace(double(count), places, own[seq_along(places)]))
  })
  unshrunk_effects(fit, reported_blocks(fit, model), priors)
}
