#' Fit a model under any family
#'
#' @param family A `bayeskern_family` from `choose_family()`.
#' @param training List from `training_data()`.
#' @param settings Named list of the model's own arguments, with its `kernel`.
#' @param steps List of the model's functions:
#'   * `prepare`, of the first three arguments here, gives a `job`: a list of
#'     all that the other steps need.
#'   * `learn`, of a job, gives what it learned.
#'   * `learn_together`, of a list of jobs, gives a list of those.
#'   * `finish`, of a job and what it learned, gives the fit.
#' @return A `bayeskern_fit`.
#' @noRd
fit_with_family <- function(family, training, settings, steps) {
  UseMethod("fit_with_family")
}

#' @export
fit_with_family.bayeskern_family <- function(family, training, settings,
                                             steps) {
  job <- steps$prepare(family, training, settings)
  steps$finish(job, steps$learn(job))
}
