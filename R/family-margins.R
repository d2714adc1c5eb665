#' By how much each latent function leads its strongest rival
#'
#' @param family A `bayeskern_family` of classes.
#' @param mean Double matrix of latent values. A lone function's rival is 0.
#' @param rivals `NULL` to find them, or those of an earlier call.
#' @return A list: the double matrix of `margins`; the integer vector of the
#'   `rivals`' places in `mean`; and the family's `link_variance`.
#' @noRd
class_margins <- function(family, mean, rivals = NULL) {
  if (ncol(mean) > 1) {
    best <- function(values) {
      seq_len(nrow(mean)) + nrow(mean) * (max.col(values, "first") - 1)
    }
    if (is.null(rivals)) {
      first <- best(mean)
      second <- best(replace(mean, first, -Inf))
      rivals <- replace(rep(first, ncol(mean)), first, second)
    }
    mean <- mean - mean[rivals]
  }
  list(margins = mean, rivals = rivals, link_variance = link_variance(family))
}

#' The variance of the normal whose distribution function is nearest to a link
#'
#' @param family A `bayeskern_family` of classes.
#' @return A number.
#' @noRd
link_variance <- function(family) if (family$name == "probit") 1 else 8 / pi
