#' Coming from kernlab, e1071 or scikit-learn
#'
#' The same kernels and models under this package's names. Leave a width out and
#' it is learned, so a search over `gamma` and `cost` has no counterpart here.
#'
#' @section Kernel widths:
#' A `lengthscale` is a distance, so larger is smoother. `sigma` and `gamma` are
#' inverses of one: for the Gaussian kernel they are `1 / (2 * lengthscale^2)`.
#'
#' | kernlab | Here |
#' |---|---|
#' | `rbfdot(sigma)` | `kern_rbf(1 / sqrt(2 * sigma))` |
#' | `laplacedot(sigma)` | `kern_exponential(1 / sigma)` |
#' | `polydot(d, s, offset)` | `kern_polynomial(d, offset / s, s^d)` |
#' | `tanhdot(s, offset)` | `kern_sigmoid(s, offset)` |
#' | `vanilladot()` | `kern_linear()` |
#' | any kernel object `k` | `kern_function(k)` |
#'
#' | e1071, scikit-learn | Here |
#' |---|---|
#' | `"radial"`, `"rbf"` | `kern_rbf(1 / sqrt(2 * gamma))` |
#' | `"polynomial"`, `"poly"` | `kern_polynomial(d, coef0 / gamma, gamma^d)` |
#' | `"sigmoid"` | `kern_sigmoid(gamma, coef0)` |
#' | `"linear"` | `kern_linear()` |
#'
#' Above, `d` is the `degree` and `s` the `scale`. With `p` standardised
#' columns, the default `gamma` of an SVM in both is about `1 / p`, which is a
#' lengthscale of `sqrt(p / 2)`.
#'
#' A polynomial with a negative `coef0` or `offset` is no covariance, and
#' [kern_polynomial()] refuses it. [rvm()] can still use it, as
#' `kern_function(function(x, z) (gamma * sum(x * z) + coef0)^d)`.
#'
#' | scikit-learn's processes | Here |
#' |---|---|
#' | `RBF(l)` | `kern_rbf(l, variance = 1)` |
#' | `Matern(l, nu = nu)` | `kern_matern(l, nu = nu, variance = 1)` |
#' | `RationalQuadratic(l, a)` | `kern_rational_quadratic(l, 1, shape = a)` |
#' | `ExpSineSquared(l, p)`, on one column | `kern_periodic(l, 1, period = p)` |
#' | `DotProduct(sigma_0)` | `kern_polynomial(1, sigma_0^2, variance = 1)` |
#' | `ConstantKernel(c) * RBF(l)` | `kern_rbf(l, variance = c)` |
#' | `+ WhiteKernel(v)` | `noise_sd = sqrt(v)` in the model |
#'
#' There a number is a starting value. Here it is held, and `learn(l)` starts
#' from it. Each kernel above holds its `variance`, the second argument, at 1.
#' Left out, a process would learn it, while scikit-learn has none to learn.
#'
#' @section Scaling:
#' A width means the same only on the same scale. Like this package,
#' `kernlab::ksvm()`, `kernlab::gausspr()` and `e1071::svm()` standardise
#' numeric inputs by default. `kernlab::rvm()` and scikit-learn do not: to match
#' them, use `scale = FALSE`.
#'
#' Here every level of a factor gets a 0/1 column. `e1071::svm()` does that for
#' the first factor only, and drops the first level of each later one, which
#' puts that level nearer to the others. To match it, give the model the columns
#' of `model.matrix(~ . - 1, inputs)`, with only the numeric ones standardised,
#' and `scale = FALSE`.
#'
#' @section Models:
#' Here *plain* stands for `textbook = TRUE`.
#'
#' * `kernlab::rvm(var, var.fix = TRUE)` is a plain [rvm()] with
#'   `noise_sd = sqrt(var)`.
#' * `gausspr(var, scaled = FALSE)` is a plain [gaussian_process()] with
#'   `noise_sd = sqrt(var)`, whose kernel has `variance = 1`.
#' * `GaussianProcessRegressor(alpha)` is a plain [gaussian_process()] with
#'   `noise_sd = sqrt(alpha)`.
#' * `KernelRidge(alpha)` is a plain [kernel_ridge()] with `lambda = alpha`.
#' * `Ridge(alpha)` is [penalized_lm()] with `scale = FALSE` and
#'   `lambda = alpha`. `Lasso(alpha)` on `N` rows also has `penalty = "lasso"`,
#'   and `lambda = N * alpha`.
#' * `LogisticRegression(C, fit_intercept = False)` has the weights of a plain
#'   [bayes_logit()] with `alpha = 1 / C`.
#' * For an SVM, use [rvm()]. It is another model, with no `C`, `cost`,
#'   `epsilon` or `nu`.
#'
#' | There | Here |
#' |---|---|
#' | `prob.model`, `predict_proba()` | `predict(type = "prob")` |
#' | `class.weights`, `class_weight` | `class_weights` |
#' | `sample_weight` | `weights` |
#' | `return_std`, without the noise | `predict(se.fit = TRUE)` |
#' | `cross`, `cross_val_score()` | [cv_fit()] |
#' | `RVindex()`, `support_` | `relevance_vectors(fit)$index` |
#'
#' @section With kernlab attached:
#' Both packages have an `rvm()`, and the one attached later hides the other:
#' write `bayeskern::rvm()` to be sure. A fit prints, plots, predicts and
#' updates in either order.
#'
#' @examples
#' sigma <- 0.2
#' kernel_matrix(kern_rbf(1 / sqrt(2 * sigma)), c(0, 3))
#' exp(-sigma * 3^2)
#' @name bayeskern-translation
NULL
