#' What an interval includes
#'
#' A fit chooses its hyperparameters and its columns from the same rows that it
#' then describes. The textbook's posterior takes those choices as certain, so
#' it can be sure and wrong. The default error bars, `variance = "calibrated"`,
#' pay for them. They are meant to cover as often as they claim, on average over
#' new rows like the old, and to give those rows a higher density.
#'
#' [predict()][predict.bayeskern_fit], [plot()][plot.bayeskern_fit],
#' [posterior_function()], [draw_functions()], [simulate()], [cv_fit()],
#' [add_observations()] and the bridges to other packages all use them.
#'
#' @section What no model can know:
#' * **That the future is like the past.** Beyond the data, an interval says how
#'   far a function of the kernel's kind could wander. Under the default kernel
#'   that function returns to the outcome's mean. A lasting trend or a season
#'   must be in the model, as [kern_linear()] or [kern_periodic()], and a change
#'   that the rows do not show is in no interval. Try a forecast on the last
#'   part of the series before you trust it.
#' * **Detail too fine for the rows.** It counts as noise. Prediction intervals
#'   still cover, but confidence intervals are for the smooth part, and miss the
#'   whole of a rough function, or of one in many dimensions, more often.
#' * **Noise that is uneven, dependent or heavy-tailed.** By default it is taken
#'   as normal, independent, and of one size. Where the size varies, intervals
#'   are right only on average. A [precision][bayeskern-data], or one of the
#'   [families], can say otherwise.
#'
#' @section Linear models:
#' A learned `alpha` has a weak prior: the ratio of the signal's standard
#' deviation to the noise's is half Cauchy. So few rows cannot shrink the
#' weights, or the noise, to certainty. An intercept has a wide prior of its
#' own. [bayes_lm()] averages the squared error of its weights over the
#' posterior of `alpha`, and uses Student's t if the noise is learned.
#' [bayes_logit()] adds the error of `alpha` to first order (Kass and Steffey,
#' 1989). With `ard = TRUE`, the error bars come from a model in which the
#' dropped columns share one more precision, so a weight of 0 has an interval
#' too. [vcov()], [confint()] and [draw_weights()] include all of this.
#'
#' @section Gaussian processes:
#' With over 40 rows for each learned hyperparameter their error is small, and
#' is left out. With fewer, and up to 200 in all, a regression averages its
#' squared error over draws of them, under half Cauchy priors. Beyond 200 rows
#' its variance is raised instead, as if each were two more weights.
#'
#' The fit reports the peak of the evidence. But if the noise vanishes there, on
#' those 200 rows or fewer, it reports the mode under those priors.
#'
#' Labels say less than numbers. So a classifier also counts as having few rows
#' if it beats a constant by under 10 nats for each hyperparameter. On few rows
#' it reports that mode, and its error bars take the mode as known. With a named
#' `inference` it does so only if the signal vanishes at the peak.
#'
#' @section Learned metrics:
#' A fit with [kern_auto()] also pays for what that learned from the same rows.
#'
#' @section Relevance vector machines:
#' Up to 600 rows, a Gaussian process on all of them judges the RVM. It has the
#' same form of kernel, or a Gaussian one if that is not a covariance or there
#' is only a basis. On up to four columns, it adds a line where the rows clearly
#' ask for one. If it has the mean \eqn{m} and the variance \eqn{v}, the
#' RVM's mean \eqn{f} has the expected squared error \eqn{v + (m - f)^2}. Lines
#' and polynomials in a `basis` keep their own variance, and the process models
#' what they leave. A regression with over 0.15 vectors for each row is judged
#' up to 2,000 rows. For more than two classes the limit is on rows times
#' classes. The fit keeps this process, which takes up to a few megabytes, or 32
#' at 2,000 rows. Point predictions do not use it.
#'
#' On more rows, the variance of the weights is raised by rules that were set by
#' simulation. To that is added the variance of a small process which has seen
#' only where the rows are, so that it grows beyond them. An interval then takes
#' the same time however many rows there were. A precomputed kernel allows
#' neither process, so its error bars do not grow away from the data.
#'
#' A classifier's variance is also tightened by the rows that it classifies with
#' certainty, which Laplace's approximation ignores. That keeps rare events from
#' being predicted where none were seen. Its probabilities are no surer than the
#' judge's. Their intervals add a variance for the detail that a sparse function
#' lacks, so they are wider than [draw_functions()] suggests.
#'
#' The [vcov()], [confint()] and [relevance_vectors()] of an RVM are the
#' textbook's: they take the vectors or basis functions as given. For intervals
#' on coefficients, use [bayes_lm()] or [bayes_logit()] with `ard = TRUE`.
#'
#' @section Other families:
#' Counts, proportions and other numbers are calibrated as a regression is, on
#' the latent scale, and so are an RVM's ordered classes. A judged RVM predicts
#' with its judge's `size`, `shape` or `df`. Its variance is tightened as a
#' classifier's is, so a stretch of zeros bounds the rate there.
#'
#' A link magnifies the tail of the latent error. So a difference \eqn{d} from a
#' judge, or from a draw of the hyperparameters, adds at most \eqn{2 |d|} to the
#' variance, and moves the outcome's mean no further than to theirs. The
#' variational bound for Student's t understates the variance by
#' \eqn{(df + 1) / (df + 3)}, which is made up.
#'
#' @section Separable classes:
#' Where classes hardly overlap, Laplace's approximation keeps probabilities too
#' near a half. So [bayes_logit()] with a learned `alpha`, and a process for
#' more than two classes with `inference = NULL`, average them over only a share
#' of the latent variance: the share that best predicts each row from the
#' others. [simulate()] follows those probabilities. Standard errors and
#' [draw_functions()] keep the whole variance.
#'
#' @section The textbook's model:
#' With `scale = FALSE` and `intercept = FALSE` none of this applies. Nothing is
#' charged, averaged or added, and the evidence alone is maximised. In every fit
#' [log_evidence()] is the marginal likelihood at the reported hyperparameters.
#'
#' @references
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
