# The hierarchical beta classifier for JAGS, with theta integrated out.

jags_model <- "model {
  log_gamma ~ dnorm(prior_gamma[1], pow(prior_gamma[2], -2))
  gamma <- exp(log_gamma)
  for (k in 1:2) {
    mu[k] ~ dnorm(prior_mu[1], pow(prior_mu[2], -2))
    sigma[k] ~ dnorm(0, pow(prior_sigma, -2)) T(0, )
  }
  for (j in 1:last[2]) {
    z[j] ~ dnorm(0, 1)
    s[j] <- exp(mu[class[j]] + sigma[class[j]] * z[j])
  }
  for (i in 1:inputs) {
    for (j in 1:last[2]) {
      K[i, j] <- (i != j) * exp(-gamma * distance[i, j])
    }
    for (k in 1:2) {
      shape[i, k] <- prior[k] +
        inprod(K[i, first[k]:last[k]], s[first[k]:last[k]])
    }
    p[i] <- shape[i, 2] / (shape[i, 1] + shape[i, 2])
  }
  for (i in 1:last[2]) {
    y[i] ~ dbern(p[i])
  }
  for (i in 1:(inputs - last[2])) {
    prob[i] <- p[last[2] + i]
    theta[i] ~ dbeta(shape[last[2] + i, 2], shape[last[2] + i, 1])
  }
}"

#' Compile that model, with seeded chains
#'
#' @param x,new Double matrices: the training inputs, and those to predict at.
#' @param y Factor with two levels.
#' @param priors List with every part of the `priors` of `mcmc_control()`.
#' @param prior Double vector of two. The beta prior.
#' @param chains,warmup Integers. The chains, and the iterations that adapt.
#' @return A model for `rjags::coda.samples()`.
jags_beta <- function(x, y, new, priors, prior = c(1, 1), chains = 2,
                      warmup = 200) {
  class <- sort(as.integer(y))
  last <- cumsum(tabulate(class))
  inputs <- rbind(x[order(y), ], new)
  data <- list(
    distance = as.matrix(stats::dist(inputs))[, seq_along(y)]^2,
    inputs = nrow(inputs), class = class, y = class - 1,
    first = c(1, last[1] + 1), last = last, prior = prior,
    prior_gamma = priors$gamma, prior_mu = priors$mu, prior_sigma = priors$sigma
  )
  seeds <- lapply(seq_len(chains), function(seed) {
    list(.RNG.name = "base::Mersenne-Twister", .RNG.seed = seed)
  })
  text <- textConnection(jags_model)
  on.exit(close(text))
  rjags::jags.model(text, data, seeds, chains, warmup, quiet = TRUE)
}
