#' What an interval includes
#'
#' A model learns its hyperparameters, and chooses its columns, from the same
#' rows that it then describes. The textbook's posterior treats those choices as
#' certain, so its intervals can be far too narrow. The default error bars,
#' `variance = "calibrated"`, allow for the choices. They aim at two things, on
#' average over new rows that are like the old: a 95% interval should cover 95%
#' of them, and their predictive density should be higher than the textbook's.
#'
#' [predict()][predict.bayeskern_fit], [plot()][plot.bayeskern_fit],
#' [posterior_function()], [draw_functions()], [simulate()], [cv_fit()],
#' [add_observations()] and the bridges to other packages all use them.
#'
#' @section What no model can know:
#' * **That the future is like the past.** Beyond the data, an interval says how
#'   far a function of the kernel's kind could wander. Under the default kernel
#'   that function returns to the outcome's mean. A lasting trend or a season
#'   must be in the model, as [kern_linear()] or [kern_periodic()]. No interval
#'   allows for a change that the rows do not show. Try a forecast on the last
#'   part of the series before you trust it.
#' * **Detail too fine for the rows.** The model counts it as noise. Prediction
#'   intervals still cover new outcomes. But confidence intervals describe only
#'   the smooth part of the function, so they cover the true mean too seldom
#'   where it is rough or has many dimensions.
#' * **Noise that is uneven, dependent or heavy-tailed.** By default it is taken
#'   as normal, independent, and of one size. Where the size varies, intervals
#'   are right only on average. Describe such noise with a
#'   [precision][bayeskern-data], or with one of the [families].
#'
#' @section Linear models:
#' On few rows, the evidence can peak where the weights or the noise have no
#' variance at all. To prevent that, a learned `alpha` has a weak prior: the
#' ratio of the signal's standard deviation to the noise's is half Cauchy. An
#' intercept has a wide prior of its own.
#'
#' * [bayes_lm()] averages the squared error of its weights over the posterior
#'   of `alpha`. If the noise is learned, its intervals use Student's t.
#' * [bayes_logit()] adds the error that comes from `alpha`, to first order
#'   (Kass and Steffey, 1989).
#' * With `ard = TRUE`, the errors come from a model in which all the dropped
#'   columns share one more precision.
#'
#' Predictions and [draw_weights()] include all of this.
#'
#' @section Coefficients:
#' A learned `alpha` suits the idle columns. It shrinks a lone effect, and hands
#' part of it to any column that is correlated. That helps predictions, which
#' use the shrunken weights of [coef()], but it misstates effects. So
#' [summary()], [tidy()], [confint()] and [vcov()] use wider priors:
#'
#' 1. With at least two rows for each of M weights, the shared prior variance is
#'    multiplied by M, so that any one weight may carry the signal of all. It is
#'    at least the outcome's variance, or 4 for log odds.
#' 2. Each slope then gets a flat prior of its own. With
#'    \eqn{\gamma = 1 - \alpha \Sigma}, its mean is \eqn{\mu / \gamma} and its
#'    variance \eqn{\Sigma / \gamma}.
#'
#' On many rows the results are close to those of [lm()] and [glm()]. A column
#' that `ard = TRUE` dropped keeps an estimate of 0, and its interval is widened
#' to hold that. A held `alpha` is taken at its word. A function that pairs
#' [coef()] with [vcov()], such as [confint.default()], centres its interval on
#' the shrunken weight.
#'
#' @section Gaussian processes:
#' The hyperparameters maximise the evidence times a weak prior: each
#' lengthscale and standard deviation is half Cauchy about a typical value. On
#' few rows, that keeps a fit from being sure that it has no noise or no signal.
#' The prior does not hold back a long lengthscale, or a regression's large
#' variance, if there are at least three rows for each hyperparameter.
#'
#' The variance then grows as if each of the kernel's learned hyperparameters
#' were one more effective parameter. A regression's intervals use Student's t.
#' With k lengthscales or the like and N rows, its variances, the noise's too,
#' are multiplied by \eqn{1 + 2 k / N} (Akaike, 1969).
#'
#' A kernel so narrow that it only mimics the noise is not trusted. It must
#' clearly beat a wide one with hardly any signal.
#'
#' A process with neighbours has the variance of the prediction which those
#' neighbours give. So too few of them widen an interval, and do not make it
#' miss.
#'
#' @section Learned metrics:
#' [kern_auto()] learns much from the training rows, and so fits them better
#' than it will fit new ones. Its effective parameters count among the learned
#' hyperparameters, and in the noise they count twice.
#'
#' @section Relevance vector machines:
#' An RVM's own posterior takes its vectors as certain, and knows nothing of the
#' function where it has none. So its error bars come from a *reference
#' process*: a Gaussian process on the same rows. Where that has the mean
#' \eqn{m} and the covariance \eqn{V}, the error of the RVM's mean \eqn{f} has
#' the second moment
#' \deqn{V + (m - f)(m - f)^T.}
#' That one formula gives the errors of rows, averages, slopes and draws.
#' Prediction intervals add the process's noise, which may be less than
#' [sigma()], since that includes the detail which the vectors miss.
#'
#' * The process has the RVM's kernel. If that has one Gaussian part, the
#'   process learns its smoothness, as `kern_matern(nu = NULL)` does. It takes
#'   that kernel too if the RVM has none, or one that is no covariance.
#' * The lines and polynomials that an RVM keeps from a `basis` are explicit
#'   terms of the process. So is a line, in a regression on up to four columns
#'   where one explains half the variance: a forecast then allows for the trend.
#' * It is exact on a few hundred rows. On more, or for more than two classes,
#'   it has neighbours. With [data_chunks()] it sees only their sample, so its
#'   confidence intervals do not narrow beyond 40,000 rows.
#' * **Under a link**, as for counts and classes, a normal about \eqn{f} has a
#'   tail that the process lacks, and the link would magnify it. So the limits
#'   of a mean or a probability are the process's, widened to hold the RVM's
#'   prediction. A new number has the process's distribution. A mean or a
#'   probability is averaged over the error only as far as brings it nearest to
#'   the process's. Latent values, and means without a link, need only the
#'   vectors.
#' * **Where no process can be had**, the variance of the weights is multiplied
#'   by the one number under which [loo_predictions()] are likeliest, and
#'   [print()] says so. That is for a precomputed kernel, and for one on strings
#'   or lists that is no covariance. Such error bars do not grow away from the
#'   data.
#'
#' The [vcov()], [confint()] and [relevance_vectors()] of an RVM are the
#' textbook's: they take the vectors or basis functions as given. For intervals
#' on coefficients, use [bayes_lm()] or [bayes_logit()] with `ard = TRUE`.
#'
#' @section Other families:
#' Counts, proportions and other numbers are calibrated as a regression is, on
#' the latent scale. An RVM predicts with its reference's `size`, `shape` or
#' `df`.
#'
#' A link such as the exponential turns a large latent variance into a huge
#' mean. So where a reference process differs from an RVM by \eqn{d}, the
#' variance gains at most \eqn{2 |d|} in place of \eqn{d^2}.
#'
#' Beneath a run of zero counts, a smooth function may sink without end. But no
#' data can show that a rate is below 3.7 events in their whole exposure, or in
#' all their trials. So no upper 95% limit of a mean is lower than that.
#'
#' Under Student's t, the variational method gives only
#' \eqn{(df + 1) / (df + 3)} of the true variance, so its variance is divided by
#' that.
#'
#' @section Separable classes:
#' A probability is an average over the latent function's error. Where classes
#' hardly overlap, Laplace's approximation overstates that error, and the
#' probabilities stay too near a half. So two models average over only a share
#' of the latent variance: [bayes_logit()] with a learned `alpha`, and a process
#' for more than two classes with `inference = NULL`. They take the share that
#' best predicts each row from the others. [simulate()] follows those
#' probabilities. Standard errors and [draw_functions()] keep the whole
#' variance.
#'
#' @section The textbook's model:
#' With `textbook = TRUE` none of this applies. The evidence alone is maximised,
#' and the error bars treat the result as certain.
#' In every fit, [log_evidence()] is the marginal likelihood at the reported
#' hyperparameters.
#'
#' @references
#' Akaike, H. (1969). Fitting autoregressive models for prediction. *Annals of
#' the Institute of Statistical Mathematics*, 21, 243-247.
#'
#' Kass, R. E. and Steffey, D. (1989). Approximate Bayesian inference in
#' conditionally independent hierarchical models. *Journal of the American
#' Statistical Association*, 84, 717-726.
#' @examples
#' fit <- rvm(accel ~ times, MASS::mcycle)
#' later <- data.frame(times = c(20, 50, 100))
#' predict(fit, later, interval = "confidence")
#' predict(fit, later, interval = "confidence", variance = "textbook")
#'
#' # Check the coverage on your own data.
#' set.seed(1)
#' cv_fit(fit)
#' @name bayeskern-uncertainty
NULL
