# A gap hides what its input would have explained, so a row that has one is
# noisier. In a regression each input's gap adds a variance of its own.

# A column of ones, and the 0/1 indicators of gaps among the encoded inputs `x`.
gap_indicators <- function(blueprint, x) {
  alone <- lengths(blueprint$terms)[blueprint$assign] == 1
  own <- which(alone & endsWith(names(blueprint$centre), gap_label))
  units <- lapply(blueprint[c("centre", "spread")], `[`, own)
  values <- in_data_units(list(units = units), x[, own, drop = FALSE])
  cbind(rep(1, nrow(x)), values > 0.5)
}

# Give a fit those variances as its `gap_noise`, in units of the mean squared
# residual. They maximise the likelihood of the residuals, and of one more of
# typical size without a gap, since there may be few such rows.
with_gap_noise <- function(fit) {
  training <- fit$training
  if (!has_noisy_gaps(fit)) {
    return(fit)
  }
  rows <- which(training$response$weights > 0)
  rows <- rows[private_sample(length(rows), 10 * subsample_size)]
  x <- take_rows(training$x, rows)
  gaps <- gap_indicators(training$blueprint, x)
  if (ncol(gaps) == 1) {
    return(fit)
  }
  response <- response_rows(training$response, rows)
  errors <- net_outcome(response) - latent_prediction(fit, x, "none")$mean[, 1]
  squares <- row_precisions(response) * errors^2
  typical <- stats::weighted.mean(squares, response$weights)
  if (typical == 0) {
    return(fit)
  }
  complete <- as.double(seq_len(ncol(gaps)) == 1)
  gaps <- rbind(gaps, complete)
  squares <- c(squares / typical, 1)
  weights <- c(response$weights, 1)
  loss <- function(parts) {
    variances <- c(gaps %*% parts)
    sum(weights * (log(variances) + squares / variances))
  }
  best <- stats::nlminb(complete, loss, lower = complete / sum(weights))
  replace(fit, "gap_noise", list(best$par))
}

# Did a fit fill gaps, and learn one Gaussian noise for all its rows?
has_noisy_gaps <- function(fit) {
  blueprint <- fit$training$blueprint
  !is.null(blueprint$gaps) && !is_textbook(blueprint) && !is_stripped(fit) &&
    fit$family$takes_precision && isTRUE(unname(fit$family$learned))
}
