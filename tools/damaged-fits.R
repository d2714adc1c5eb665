#' Damage a fit in every way that changes one part's size or type
#'
#' @param fit A fit.
#' @return A list of fits, named by the damage.
damaged_fits <- function(fit) {
  parts <- setdiff(names(fit), c("format_version", "call"))
  damaged_elements(fit, match(parts, names(fit)))
}

#' Damage each of some elements of a list
#'
#' @param whole List.
#' @param places Integer vector. The elements to damage.
#' @return A named list of copies of `whole`.
damaged_elements <- function(whole, places = seq_along(whole)) {
  labels <- if (is.null(names(whole))) seq_along(whole) else names(whole)
  do.call(c, lapply(places, function(place) {
    value <- .subset2(whole, place)
    if (is.null(value)) {
      return(list())
    }
    changes <- c(list(lost = NULL), damaged_values(value))
    names(changes) <- paste(labels[place], names(changes))
    lapply(changes, function(change) {
      copy <- unclass(whole)
      copy[[place]] <- change
      `oldClass<-`(copy, oldClass(whole))
    })
  }))
}

#' Damage one value
#'
#' @param value Anything.
#' @return A named list of values.
damaged_values <- function(value) {
  if (is.list(value)) {
    damaged_elements(value)
  } else if (!is.atomic(value) || length(value) == 0) {
    list(retyped = 1i)
  } else if (is.matrix(value)) {
    list(
      shorter = value[-1, , drop = FALSE], narrower = value[, -1, drop = FALSE],
      longer = rbind(value, value), wider = cbind(value, value), flat = c(value)
    )
  } else {
    list(shorter = value[-1], longer = c(value, value), retyped = list(value))
  }
}
