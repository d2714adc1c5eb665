#' How large a problem can be
#'
#' How time and memory grow in each model, and what is refused.
#'
#' @section The memory limit:
#' A job that would hold more than `options(bayeskern.memory = 8)` GB at once is
#' refused before it allocates, with an error of class `bayeskern_error_memory`
#' that names an alternative. The package does not ask how much memory the
#' machine has, so set the option to what can be spared. A job under the limit
#' that finds no memory gives an error too, unless the system ends R first.
#'
#' The limit covers what can grow faster than the data. Besides that, every
#' model holds a few copies of its inputs, as 8 bytes for each row and column.
#' A sparse matrix is made dense, and a factor has a column for each level; both
#' count towards the limit. But in [rvm()] and [gaussian_process()], a factor of
#' over 50 levels takes one column if it is in no interaction and every kernel
#' is [kern_auto()], or a [kern_rbf()] or a relative with one lengthscale.
#'
#' @section Models:
#' There are N distinct rows, K classes, C candidates and D draws. M counts the
#' relevance vectors, the inducing inputs, or the columns of a linear model.
#' Times are for held hyperparameters and a fixed number of inputs; learning
#' repeats the work, usually some tens of times. The last column is for the
#' limit of 8 GB.
#'
#' | Model | Time | Memory | Refused above |
#' |---|---|---|---|
#' | [rvm()] | K N M^2 | K (N + M^2) | M of about 6,800 |
#' | by re-estimation | K C^2 (N + C) | K C^2 | C = 11,900 |
#' | [gaussian_process()] | K N m^3 | N (m + K) | N = 11,000,000, if m = 30 |
#' | with `neighbours = Inf` | N^3 | N^2 | N = 22,300 |
#' | and two classes | N^3 | N^2 | N = 15,800 |
#' | and more | K N^3 | K N^2 | N = 7,600, if K = 3 |
#' | with `inducing` | K N M^2 | N M + K M^2 | N = 1,800,000, if M = 500 |
#' | [kernel_ridge()] | N^3 | N^2 | N = 22,300 |
#' | [bayes_lm()], [penalized_lm()] | N M^2 | M^2 | M = 15,800 |
#' | [bayes_logit()] | K^2 N M^2 | K^2 M^2 | K M = 15,800 |
#' | [nadaraya_watson()] | N for each prediction | K N | no limit |
#' | [beta_classifier()] | N for each prediction | K N | no limit |
#' | by MCMC | D N^2 | N (N + D) | N = 16,300, if D = 4,000 |
#'
#' Regression and two classes have K = 1. In a Gaussian process with m
#' neighbours, N counts the distinct inputs, and inducing inputs add their own
#' time and memory. It chooses no more of those than fit in 540 MB. In an exact
#' regression, N counts the distinct inputs once they are at most half the rows.
#'
#' A linear model with over twice as many columns as rows takes time
#' \eqn{N^2 M} and memory N M, unless it has a `prior_cov`. Only its [vcov()]
#' needs \eqn{M^2}. A [basis][bases] has at most 100,000 functions.
#'
#' An RVM also has the costs of a Gaussian process, its reference.
#' An RVM and [bayes_logit()] also keep up to 512 MB of columns. An RVM cannot
#' know M beforehand, so it stops when its model reaches the limit. A factor
#' that has an effect needs about a vector for each level, so thousands of such
#' levels are slow.
#'
#' [rvm()], [gaussian_process()] and [bayes_logit()] take at most 1,000 classes,
#' ordered or not.
#'
#' With [data_chunks()], the memory of an RVM or of [bayes_lm()] depends on the
#' rows of one chunk, and not on N.
#'
#' @section Predicting:
#' For each new row, a mean takes time in proportion to M and a variance to
#' \eqn{M^2}; an exact Gaussian process has M = N. With neighbours, a row takes
#' \eqn{m^3}, and each call \eqn{N \log N} to index the rows. An RVM's
#' [calibrated][bayeskern-uncertainty] variance costs what its reference process
#' does, and so do its probabilities and its means under a link. Its augmented
#' variance takes \eqn{N M}. [average_predictions()] and draws take time in
#' proportion to the new rows. But [posterior_function()], [kernel_matrix()] and
#' the draws of a process in the textbook's mode hold a value for each pair of
#' them. Those are subject to the limit. So are the numbers of draws, of the
#' points of an effect, of shuffles, and of the values `at` which to predict.
#'
#' @section Stopping:
#' Ctrl-C interrupts a fit, and [setTimeLimit()] ends it with an ordinary error.
#' Neither leaves a thread behind.
#'
#' @examples
#' previous <- options(bayeskern.memory = 0.01)
#' try(kernel_ridge(depth ~ lat + long, quakes))
#' options(previous)
#' @name bayeskern-limits
NULL
