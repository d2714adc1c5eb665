# Where bases meet kernels, which know nothing of them.

#' @rdname kernel-algebra
#' @export
Ops.bayeskern_specification <- function(e1, e2) {
  operator <- .Generic # nolint: object_usage_linter.
  operands <- c(list(e1), if (!missing(e2)) list(e2))
  has_basis <- any(vapply(operands, inherits, NA, "bayeskern_basis"))
  (if (has_basis) join_bases else operate_on_kernels)(operator, operands)
}

#' Put two bases side by side
#'
#' @param operator String. The operator that the user wrote.
#' @param operands List of its operands, at least one of them a basis.
#' @return A `bayeskern_basis`.
#' @noRd
join_bases <- function(operator, operands) {
  bases <- Filter(function(value) inherits(value, "bayeskern_basis"), operands)
  if (operator != "+" || length(bases) != 2) {
    abort(
      "argument", "A basis can only be joined to another, with {.code +}.",
      "To use it beside a kernel, give both {.arg kernel} and {.arg basis}."
    )
  }
  basis <- bases[[1]]
  basis$parts <- c(basis$parts, bases[[2]]$parts)
  basis
}

#' @rdname custom-kernels
#' @export
kern_features <- function(basis, variance = NULL) {
  settings <- list(basis = check_is_basis(basis))
  new_kernel("features", variance, settings = settings, takes = NULL)
}

# nolint start: object_name_linter. They are methods.
#' @export
prepare_map.bayeskern_basis <- function(map, x, blueprint) {
  prepare_basis(map, x, blueprint)
}

#' @export
map_values.bayeskern_basis <- function(map, x) basis_values(map, x)
# nolint end
