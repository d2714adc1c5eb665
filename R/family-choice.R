#' Families: counts, amounts, ranks, outliers, censoring and uneven noise
#'
#' The `family` of [rvm()] and [gaussian_process()] says how the outcome varies
#' about the latent function \eqn{f}. As for [glm()], give an object, its
#' function, or its name. Without one, numbers have Gaussian noise and a factor
#' is classified.
#'
#' | `family` | Outcome | Mean | Own parameters |
#' |---|---|---|---|
#' | `gaussian()` | numbers | \eqn{f} | `noise_sd` |
#' | `gaussian()` | `cbind(a, b)` | an \eqn{f} each | a `noise_sd` each |
#' | `gaussian()` | `Surv(...)`, censored | \eqn{f} | `noise_sd` |
#' | `family_student()` | numbers with outliers | \eqn{f} | `noise_sd`, `df` |
#' | `family_varying_noise()` | numbers | \eqn{f} | `noise_sd`, a kernel |
#' | `Gamma("log")` | positive numbers | \eqn{e^f} | `shape` |
#' | `family_tweedie()` | amounts or 0 | \eqn{e^f} | `dispersion`, `power` |
#' | `poisson()` | counts | \eqn{e^f} | |
#' | `family_negbin()` | counts that vary more | \eqn{e^f} | `size` |
#' | `binomial()` | `cbind(successes, failures)` | \eqn{F(f)} | |
#' | `binomial()` | two classes, or 0 and 1 | \eqn{F(f)} | |
#' | `family_ordinal()` | an ordered factor | | cut points |
#'
#' \eqn{F} is the logistic function, or for `binomial("probit")` the normal one.
#' [hyperparameters()] reports a family's own parameters. They maximise the
#' evidence unless they are held.
#'
#' @section Counts and trials:
#' An exposure is an [offset][bayeskern-data], `offset(log(exposure))`. Equal
#' counts at equal inputs are separate observations. With trials, predictions,
#' their limits and residuals are proportions, and a row of no trials is left
#' out.
#'
#' @section Overdispersion:
#' Real counts often vary more than `poisson()` or `binomial()` allows, and a
#' kernel would follow that noise. So the model is first fitted with a `size`:
#'
#' * The negative binomial has the variance \eqn{\mu + \mu^2 / size}.
#' * The beta-binomial, `family = "betabinomial"`, has
#'   \eqn{(size + n) / (size + 1)} times the binomial's variance in n trials.
#'
#' If that predicts each row from the others better, by odds of 20 to 1 in all,
#' it is the fit, and a message and [print()] say so. Otherwise the family is
#' the one that was named. Of over 2,000 rows, a sample of that many decides.
#' The textbook's model, and an RVM with only a `basis`, always keep the named
#' family, as [glm()] does, and warn.
#'
#' @section Amounts with zeros:
#' Under `family_tweedie()` an outcome is the sum of a Poisson number of gamma
#' variables, as a year's claims or a day's rain may be. Its variance is
#' `dispersion` times \eqn{\mu^{power}}. A learned `power` is between 1.01 and
#' 1.99. An exposure is an offset.
#'
#' @section Censored outcomes:
#' An outcome from [survival::Surv()] may be censored on the right, on the left
#' or to an interval. The noise is Gaussian, so `Surv(log(time), event)` is a
#' log-normal model of survival, and `1 - predict(type = "cdf")` at log times
#' gives its curves. For readings at a detection limit, give the limit, with
#' `Surv(value, detected, type = "left")`. Predictions and draws are of the
#' outcome as it would be without censoring. A censored row's residual is that
#' of its expected outcome, given its interval, and [plot()][plot.bayeskern_fit]
#' draws it as a triangle at its limit. Censoring must not depend on what the
#' noise hides, and late entry is not offered.
#'
#' @section Outliers:
#' Under `family_student()` the error is `noise_sd` times Student's t, so a far
#' outcome has little pull. A learned `df` is between 1 and 1,000. A narrow peak
#' that only one or two rows show is taken for outliers too.
#'
#' @section Varying noise:
#' The noise has the variance `noise_sd^2` times \eqn{e^{g(x)}}, where \eqn{g}
#' is a Gaussian process with a mean of 0 over the rows. The fit alternates
#' between the model and \eqn{g}, which learns from the model's squared
#' residuals and their leverages. So it takes several times as long. A new
#' outcome has Student's t distribution, which allows for the error of \eqn{g}.
#' The log evidence is that of the model given \eqn{g}, less a charge for the
#' flexibility of \eqn{g}.
#'
#' @section Ordered classes:
#' The chance of level \eqn{k} or less is \eqn{F(c_k - f)}. The cut points
#' \eqn{c_k} are named as in [MASS::polr()]. A level that no row has keeps a
#' probability of 0.
#'
#' @section Several outcomes:
#' Each outcome has its own scale and noise, so their units do not matter. Their
#' errors are independent. Results have a column for each outcome. Each uses the
#' rows that have it, and `na.action` sees only a row that lacks them all.
#'
#' They share a kernel. In a process it maximises the sum of their log
#' evidences. An RVM starts from the narrowest lengthscales that any outcome
#' would choose alone, and widens them while the outcomes gain together. They
#' also tend to share their vectors, because a vector that only one of them uses
#' is charged extra, except in the textbook's model.
#'
#' An outcome that does clearly better under a kernel of its own keeps that.
#' [hyperparameters()] then has values for each, and [learned_kernel()] gives
#' the first outcome's.
#'
#' @section What goes with what:
#' Every family takes `weights`, `neighbours`, `inducing`, a `basis`, and
#' [cv_fit()], [loo_predictions()], [add_observations()], [simulate()] and
#' [compare_evidence()]. What this table does not offer is an error. The first
#' `inference` is the default, but `inducing` alone needs `"variational"`. With
#' neighbours, the default is `"ep"` for any number of classes and for censored
#' outcomes, and otherwise `"variational"`.
#'
#' | Outcome | `inference` | `offset` | `precision` |
#' |---|---|---|---|
#' | Gaussian, one or several | exact | yes | yes |
#' | varying noise | exact | yes | no |
#' | Student | laplace, variational | yes | no |
#' | amounts, counts, trials, ordinal | variational, laplace | yes | no |
#' | two classes, censored | ep, laplace, variational | yes | no |
#' | more classes | laplace, variational | no | no |
#'
#' Several outcomes do not go with [kern_auto()], [kern_space()] or another
#' family.
#' `class_weights` are for factors.
#'
#' @param size,df,power `NULL` or [learn()] to learn it, or a positive number to
#'   hold it: the negative binomial's size, Student's degrees of freedom, and
#'   Tweedie's power, which is between 1 and 2.
#' @param kernel A positive semidefinite [kernel][kernels], for the logarithm of
#'   the noise's variance.
#' @param link String: `"logit"` or `"probit"`.
#' @param object A fit, such as that of [rvm()].
#' @param ... Must be empty.
#' @return An object of class `family`, for [rvm()] and [gaussian_process()]. In
#'   the one from `family(fit)`, a `size`, `df`, `power` or `kernel` is held at
#'   what the fit learned.
#' @examples
#' claims <- gaussian_process(
#'   Claims ~ District + Group + Age + offset(log(Holders)), MASS::Insurance,
#'   family = poisson
#' )
#' predict(claims, MASS::Insurance[1:3, ], interval = "prediction")
#'
#' rvm(Days ~ ., MASS::quine, family = family_negbin())
#' plot(rvm(accel ~ times, MASS::mcycle, family = family_varying_noise()))
#'
#' if (requireNamespace("survival", quietly = TRUE)) {
#'   patients <- survival::veteran
#'   times <- gaussian_process(
#'     survival::Surv(log(time), status) ~ karno + celltype, patients
#'   )
#'   1 - predict(times, patients[1:3, ], "cdf", at = log(c(30, 90, 365)))
#' }
#'
#' ratings <- rvm(
#'   Sat ~ Infl + Type + Cont, MASS::housing,
#'   weights = Freq, family = family_ordinal()
#' )
#' hyperparameters(ratings)
#' @name families
NULL

#' @rdname families
#' @export
family_negbin <- function(size = NULL) {
  as_hyperparameter(size, "size")
  family_choice("negbin", "log", size = size)
}

#' @rdname families
#' @export
family_student <- function(df = NULL) {
  as_hyperparameter(df, "df")
  family_choice("student", "identity", df = df)
}

#' @rdname families
#' @export
family_tweedie <- function(power = NULL) {
  numbers <- as_hyperparameter(power, "power")[c("value", "lower", "upper")]
  check_argument(
    all(abs(unlist(numbers) - 1.5) < 0.5, na.rm = TRUE), power, "power",
    "between 1 and 2"
  )
  family_choice("tweedie", "log", power = power)
}

#' @rdname families
#' @export
family_ordinal <- function(link = "logit") {
  family_choice("ordinal", check_choice(link, class_links, "link"))
}

# A family as the user names it, in plain data. The dots are its settings.
family_choice <- function(name, link, ...) {
  structure(list(family = name, link = link, ...), class = "family")
}

class_links <- c("logit", "probit")

# The families that a user can name, with the links of each, the default first.
# `make` takes a `family_choice()` and a result of `as_noise()`. A new family is
# registered here, and in src/likelihood/families.cpp.
known_families <- function() {
  list(
    gaussian = list(make = unstarted_gaussian, links = "identity"),
    student = list(make = student_family, links = "identity"),
    varying_noise = list(make = varying_family, links = "identity"),
    Gamma = list(make = gamma_family, links = "log"),
    tweedie = list(make = tweedie_family, links = "log"),
    poisson = list(make = poisson_family, links = "log"),
    negbin = list(make = negbin_family, links = "log"),
    binomial = list(make = binomial_family, links = class_links),
    betabinomial = list(make = betabinomial_family, links = class_links),
    ordinal = list(make = ordinal_family, links = class_links),
    multinomial = list(make = unstarted_classes, links = "logit")
  )
}

#' Read the `family` argument
#'
#' @param value The argument's value, of any type.
#' @param link String, if the user gave that argument; or `NULL`.
#' @param noise List from `as_noise()`.
#' @return `NULL`, or a `bayeskern_family` that has seen no rows, with the
#'   user's `choice`.
#' @noRd
as_family <- function(value, link, noise) {
  if (is.null(value)) {
    return(NULL)
  }
  choice <- as_family_choice(value)
  if (!is.null(link) && link != choice$link) {
    abort(
      "argument", "{.arg link} is {.val {link}}, but that of {.arg family} is",
      "{.val {choice$link}}.", "Give it only in the family."
    )
  }
  family <- known_families()[[choice$family]]$make(choice, noise)
  if (is_given(noise) && is.null(noise_level(family))) {
    abort(
      "argument", "The {choice$family} {.arg family} has no {.arg noise_sd}.",
      "Leave it {.code NULL}."
    )
  }
  if (identical(noise$value, 0) && choice$family != "gaussian") {
    abort(
      "argument",
      "The {choice$family} {.arg family} needs a {.arg noise_sd} above 0."
    )
  }
  replace(family, "choice", list(choice))
}

# Bring a family, its function or its name into the form of `family_choice()`.
as_family_choice <- function(value) {
  known <- known_families()
  choice <- value
  if (is.character(value) && length(value) == 1) {
    name <- sub("^family_", "", value)
    # As in `glm()`, the name of R's own family stands for its default link.
    choice <- if (name %in% names(known)) asNamespace("stats")[[name]]
    choice <- choice %||% family_choice(name, known[[name]]$links[1])
  }
  if (is.function(choice)) choice <- tryCatch(choice(), error = identity)
  name <- if (is.list(choice) && inherits(choice, "family")) choice$family[1]
  check_argument(
    is.character(name), value, "family", "a family, such as poisson()"
  )
  links <- known[[name]]$links %||% abort(
    "unsupported", "The {.arg family} {.val {name}} is not offered.",
    "These are: {.val {names(known)}}.",
    "Counts that vary more than Poisson's take {.fn family_negbin}."
  )
  if (!isTRUE(choice$link %in% links)) {
    abort(
      "unsupported", "The {name} {.arg family} is not offered with the link",
      "{.val {choice$link}}. Use {.code {name}(link = \"{links[1]}\")}."
    )
  }
  # R's own families also hold functions, which a fit does not keep.
  if (is.null(choice$linkfun)) choice else family_choice(name, choice$link)
}
