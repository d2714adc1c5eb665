#' New kernels from old
#'
#' Each of these gives a valid kernel if its parts are valid.
#'
#' | Code | Value |
#' |---|---|
#' | `k1 + k2`, `k1 * k2` | \eqn{k_1(x, z) + k_2(x, z)}, and their product |
#' | `c * k`, `c + k` | the same with `kern_constant(c)`, for a positive `c` |
#' | `k^n`, `exp(k)` | \eqn{k(x, z)^n} for a whole `n`; \eqn{\exp k(x, z)} |
#' | `kern_modulate(k, f)` | \eqn{f(x) k(x, z) f(z)} |
#' | `kern_warp(k, f)` | \eqn{k(f(x), f(z))} |
#' | `kern_normalize(k)` | \eqn{k(x, z) / \sqrt{k(x, x) k(z, z)}} |
#'
#' A normalised kernel is 0 where \eqn{k(x, x)} is. Give the parts different
#' `columns` to combine kernels on different inputs, and see [kern_linear()] for
#' \eqn{x^\top A z}.
#'
#' @section Hyperparameters:
#' With several parts, [hyperparameters()] puts each one's type in front, and
#' numbers a type that recurs from left to right: `rbf1.lengthscale`,
#' `rbf2.lengthscale`, `linear.variance`.
#'
#' A variance that cannot be identified is held at 1, unless it is a number. In
#' a product only the first factor's can be, and a multiple counts as the first.
#' [rvm()] learns the variances of a sum's terms relative to the first term's,
#' or to those that are numbers.
#'
#' @param k A kernel.
#' @param f A function that is given many inputs at once and treats each on its
#'   own. They are the rows of a matrix, standardised unless the model has
#'   `scale = FALSE`, or the elements of one character vector or list. For
#'   `kern_modulate()` it returns a number for each. For `kern_warp()` it
#'   returns inputs for `k`: a numeric vector or matrix, a character vector or a
#'   list.
#' @param columns The inputs that `f` is given: `NULL` for all, or their names
#'   or positions.
#' @param e1,e2,x Kernels, or numbers as above. Bases are joined by `+` too.
#' @param ... Not used.
#' @return An object of class `bayeskern_kernel`.
#' @references Bishop, C. M. (2006). *Pattern Recognition and Machine
#'   Learning*, equations 6.13 to 6.22. Springer.
#' @examples
#' seasonal <- kern_rbf(9) * kern_periodic(1, period = 12) + 2 * kern_linear()
#' seasonal
#' kernel_matrix(seasonal, c(0, 6, 12))
#'
#' kernel_matrix(kern_warp(kern_rbf(1), log), c(1, 10, 100))
#' kernel_matrix(kern_normalize((1 + kern_linear())^3), 1:3)
#'
#' additive <- kern_rbf(columns = "wt") + kern_linear(columns = c("hp", "am"))
#' hyperparameters(rvm(mpg ~ wt + hp + am, mtcars, kernel = additive))
#' @name kernel-algebra
#' @order 1
NULL

#' @rdname kernel-algebra
#' @export
kern_modulate <- function(k, f, columns = NULL) {
  parts <- list(check_is_kernel(k, "k"))
  settings <- list(f = as_stored_function(f, "f"))
  new_composite("modulate", parts, settings, columns, "anything")
}

#' @rdname kernel-algebra
#' @export
kern_warp <- function(k, f, columns = NULL) {
  parts <- list(check_is_kernel(k, "k"))
  settings <- list(f = as_stored_function(f, "f"))
  new_composite("warp", parts, settings, columns, "anything")
}

#' @rdname kernel-algebra
#' @export
kern_normalize <- function(k) {
  new_composite("normalize", list(check_is_kernel(k, "k")))
}

#' @rdname kernel-algebra
#' @export
Math.bayeskern_kernel <- function(x, ...) {
  operator <- .Generic # nolint: object_usage_linter.
  if (operator != "exp") abort_operation(operator)
  new_composite("exp", list(x))
}

#' @rdname kernel-algebra
#' @export
Ops.bayeskern_specification <- function(e1, e2) {
  operator <- .Generic # nolint: object_usage_linter.
  operands <- c(list(e1), if (!missing(e2)) list(e2))
  if (any(vapply(operands, inherits, NA, "bayeskern_basis"))) {
    return(join_bases(operator, operands))
  }
  if (missing(e2)) abort_operation(operator)
  switch(operator,
    "+" = join_kernels("sum", operands),
    "*" = join_kernels("product", operands),
    "^" = {
      check_count(e2, "power")
      new_composite("power", list(e1), list(degree = as.integer(e2)))
    },
    abort_operation(operator)
  )
}

# Refuse an operator or function that does not give a kernel.
abort_operation <- function(operator) {
  abort(
    "argument", "This use of {.code {operator}} does not give a kernel.",
    "Kernels take {.code +}, {.code *}, a whole power and {.fn exp}."
  )
}

# The "sum" or the "product" of two kernels, or of a kernel and a number or
# `learn()`. It has no part of its own type.
join_kernels <- function(type, operands) {
  is_kernel <- vapply(operands, inherits, NA, "bayeskern_kernel")
  if (!all(is_kernel)) {
    number <- operands[[which(!is_kernel)]]
    if (!inherits(number, "bayeskern_learn") &&
      !(is_number(number) && number > 0)) {
      abort(
        "argument",
        "A {type} takes kernels and positive numbers, not {describe(number)}."
      )
    }
    operands[[which(!is_kernel)]] <- kern_constant(number)
    if (type == "product") operands <- operands[order(is_kernel)]
  }
  parts <- lapply(operands, function(kernel) {
    if (kernel$type == type) kernel$parts else list(kernel)
  })
  new_composite(type, unlist(parts, recursive = FALSE))
}

# The inputs that the function of `kern_warp()` gives to its part.
warped_inputs <- function(kernel, inputs) {
  values <- call_user(kernel$settings$f, kernel$maker, inputs)
  if (length(values) == NROW(inputs) && !is.matrix(values) &&
    (is.character(values) || is_bare_list(values))) {
    readers <- input_readers(kernel$parts[[1]])
    return(given_inputs(list(f = values), readers)$sets[[1]])
  }
  as_input_values(values, NROW(inputs), kernel$maker)
}

# Complete the binding of `kern_normalize()`. C++ needs 1 / sqrt(k(x, x)) on
# each side, and for their gradient the `part` bound to each side alone.
bind_normalized <- function(bound, part, left, right) {
  sides <- list(left$parts[[1]], right$parts[[1]])
  bound[c("left", "right")] <- lapply(sides, function(features) {
    diagonal <- feature_diagonal(part, features)
    if (!all(is.finite(diagonal) & diagonal >= 0)) {
      abort(
        "numerical",
        "{.fn kern_normalize} needs k(x, x) to be finite and at least 0.",
        "Rescale the inputs, or use the kernel's own {.arg normalize}."
      )
    }
    replace(1 / sqrt(diagonal), diagonal == 0, 0)
  })
  bound$parts[2:3] <- Map(bind_features, list(part), sides, sides)
  bound
}
