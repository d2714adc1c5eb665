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
    auto = format_call(
      x$maker, c(x["columns"], x$settings), format_learned(x)
    ),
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

# Write what follows a kernel's map, if it has learned one.
format_learned <- function(kernel) {
  if (is.null(kernel$map)) {
    return(NULL)
  }
  text <- format(joint_leaf(kernel))
  if (length(own_leaves(kernel)) > 0) {
    scale <- format_value(leaves(kernel)[[1]]$parameters$variance$value)
    text <- sprintf("%s * (%s + own effects)", scale, text)
  }
  sprintf("<%s>", text)
}

# Write a kernel on one line, or a sum with a term on each.
format_in_lines <- function(kernel) {
  if (kernel$type != "sum") {
    return(format(kernel))
  }
  paste(vapply(kernel$parts, format_part, "", "sum"), collapse = " +\n")
}

# Write a kernel as a part of one of the type `within`, in parentheses where R's
# precedence needs them.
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

# The arguments that say something about a kernel, in a named list.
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

# Write a call to `maker`, with the code in `first` and then the named
# `arguments` that are not `NULL`.
format_call <- function(maker, arguments, first = character()) {
  values <- vapply(Filter(Negate(is.null), arguments), format_value, "")
  named <- sprintf("%s = %s", names(values), values)
  sprintf("%s(%s)", maker, toString(c(first, named)))
}

# Write an argument's value, or say what it is if that would be long.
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
