#' @rdname kernels
#' @param x A kernel.
#' @param ... Not used.
#' @export
format.bayeskern_kernel <- function(x, ...) {
  parts <- vapply(x$parts, format_part, "", x$type)
  switch(x$type,
    sum = paste(parts, collapse = " + "),
    product = paste(parts, collapse = " * "),
    power = paste0(parts, "^", x$settings$degree),
    exp = paste0("exp(", parts, ")"),
    auto = format_auto(x, parts),
    format_call(x$maker, shown_arguments(x), parts)
  )
}

#' @rdname kernels
#' @export
print.bayeskern_kernel <- function(x, ...) {
  writeLines(gsub("\n", "\n  ", format_in_lines(x), fixed = TRUE))
  chosen <- map_fields(x)
  writeLines(sprintf("%s: %s", names(chosen), chosen))
  parameters <- kernel_parameters(hold_scale(x))
  bounds <- sprintf(" (%.4g to %.4g)", parameters$lower, parameters$upper)
  bounds[parameters$lower == 0 & parameters$upper == Inf] <- ""
  learned <- paste0(names(parameters$value), bounds)[parameters$learned]
  if (any(learns_smoothness(x))) learned <- c(learned, "nu")
  if (length(learned) > 0) {
    writeLines(strwrap(paste("Learned:", toString(learned)), exdent = 2))
  }
  invisible(x)
}

#' Write `kern_auto()`, with the kernel that it chose if it has
#'
#' @param kernel A `bayeskern_kernel` of that type.
#' @param part String. Its part, as written.
#' @return String.
#' @noRd
format_auto <- function(kernel, part) {
  chosen <- if (!is.null(kernel$map)) sprintf("<%s>", part)
  format_call(kernel$maker, list(columns = kernel$columns), chosen)
}

#' Write a kernel as a part of another
#'
#' @param kernel A `bayeskern_kernel`.
#' @param within String. The type of the kernel that it is part of.
#' @return String, in parentheses where R's precedence needs them.
#' @noRd
format_part <- function(kernel, within) {
  operators <- c("sum", "product", "power")
  variance <- kernel$parameters$variance
  if (kernel$type == "constant" && !variance$learned &&
    within %in% c("sum", "product")) {
    return(format_value(variance$value))
  }
  looser <- match(kernel$type, operators) <= match(within, operators)
  sprintf(if (isTRUE(looser)) "(%s)" else "%s", format(kernel))
}

#' The arguments that say something about a kernel
#'
#' @param kernel A `bayeskern_kernel`.
#' @return Named list.
#' @noRd
shown_arguments <- function(kernel) {
  values <- Filter(Negate(anyNA), lapply(kernel$parameters, `[[`, "value"))
  if (identical(values$variance, 1)) values$variance <- NULL
  if (isTRUE(kernel$learns_nu) && is.null(kernel$settings$nu)) {
    kernel$settings$nu <- as.name("NULL")
  }
  c(
    kernel$settings, values,
    if (kernel$ard && length(values$lengthscale) < 2) list(ard = TRUE),
    list(columns = kernel$columns)
  )
}

#' Write the call that makes a kernel or basis
#'
#' @param maker String. The function's name.
#' @param arguments Named list. Those that are `NULL` are left out.
#' @param first Character vector of code for arguments without names.
#' @return String.
#' @noRd
format_call <- function(maker, arguments, first = character()) {
  values <- vapply(Filter(Negate(is.null), arguments), format_value, "")
  named <- sprintf("%s = %s", names(values), values)
  sprintf("%s(%s)", maker, toString(c(first, named)))
}

#' Write an argument's value, or say what it is if that would be long
#'
#' @param value Any object.
#' @return String.
#' @noRd
format_value <- function(value) {
  if (inherits(value, "bayeskern_specification")) {
    format(value)
  } else if (is.function(value)) {
    "<function>"
  } else if (is.matrix(value)) {
    sprintf("<%d x %d>", nrow(value), ncol(value))
  } else if (is.list(value) || length(value) > 3) {
    sprintf("<%s>", count_of(length(value), "value"))
  } else {
    deparse1(unname(if (is.numeric(value)) signif(value + 0, 4) else value))
  }
}
