#' Your own kernel
#'
#' `kern_function()` is `variance` times \eqn{f(x, z)}, `kern_features()` times
#' \eqn{\phi(x)^\top \phi(z)} for a basis \eqn{\phi}, and `kern_precomputed()`
#' times a matrix that you made. Test one with [check_kernel()].
#'
#' @section Functions:
#' `f` is given two inputs and returns a number. Each is a numeric vector,
#' standardised unless the model has `scale = FALSE`, or an element of the one
#' character vector or list that the kernel reads. With `vectorized = TRUE` it
#' is given two sets of inputs, as matrices, character vectors or lists, and
#' returns the matrix of all pairs, which is far faster. kernlab's kernel
#' objects work as they are.
#'
#' R has one thread, so a model with such a kernel uses one. The kernel keeps a
#' copy of `f` and of the variables that it mentions.
#'
#' @section Precomputed matrices:
#' Give the square matrix of the training rows as `x`, or as a matrix column of
#' the data. To predict, give a matrix with a row for each new input and the
#' same columns: one for every training row, also those that `subset` or
#' `na.action` dropped. Only the columns in `relevance_vectors(fit)$index` are
#' read, so the others may be 0. The matrix is never standardised, and a row
#' that is wholly `NA` is missing.
#'
#' @inheritParams kernels
#' @param f A function of two inputs, or a kernel object of kernlab.
#' @param vectorized Logical. Does `f` take two sets of inputs?
#' @param basis A [basis][bases].
#' @return An object of class `bayeskern_kernel`.
#' @references Bishop, C. M. (2006). *Pattern Recognition and Machine
#'   Learning*, section 6.2. Springer.
#' @examples
#' cauchy <- kern_function(function(x, z) 1 / (1 + sum((x - z)^2)))
#' rvm(dist ~ speed, cars, kernel = cauchy)
#'
#' kernel_matrix(kern_features(basis_polynomial(3)), c(-1, 0.5, 1))
#'
#' gram <- exp(-outer(cars$speed, cars$speed, "-")^2 / 200)
#' fit <- rvm(gram, cars$dist, kernel = kern_precomputed())
#' predict(fit, exp(-outer(c(10, 20), cars$speed, "-")^2 / 200))
#' @name custom-kernels
#' @order 1
NULL

#' @rdname custom-kernels
#' @export
kern_function <- function(f, vectorized = FALSE, variance = NULL,
                          columns = NULL) {
  settings <- list(
    f = as_stored_function(f, "f"),
    vectorized = if (check_flag(vectorized, "vectorized")) TRUE
  )
  new_kernel("function", variance, columns, list(), settings, "anything")
}

#' @rdname custom-kernels
#' @export
kern_features <- function(basis, variance = NULL) {
  settings <- list(basis = check_is_basis(basis))
  new_kernel("features", variance, settings = settings, takes = NULL)
}

#' @rdname custom-kernels
#' @export
kern_precomputed <- function(variance = NULL, columns = NULL) {
  new_kernel("precomputed", variance, columns, takes = "a kernel matrix")
}

# The columns of a precomputed matrix that belong to some of its rows.
training_places <- function(items) {
  places <- lapply(items, attr, "place")
  if (any(lengths(places) == 0)) {
    abort(
      "unsupported",
      "{.fn kern_precomputed} has no values between new inputs.",
      "Normalising needs them, and so do a Gaussian process's variances.",
      "Normalise the matrix itself, or give the kernel by {.fn kern_function}."
    )
  }
  as.integer(places)
}

# The function of row and column numbers through which C++ evaluates a
# `kern_function()`.
block_function <- function(bound) {
  all_pairs <- if (isTRUE(bound$vectorized)) bound$f else on_all_pairs(bound$f)
  function(rows, columns) {
    values <- call_user(
      all_pairs, "kern_function",
      take_rows(bound$left, rows), take_rows(bound$right, columns)
    )
    if (is.logical(values)) values <- values + 0
    size <- c(length(rows), length(columns))
    if (!is_finite_numbers(values) || length(values) != prod(size) ||
      (is.matrix(values) && any(dim(values) != size))) {
      refuse_function(
        "kern_function", "must return one finite number for each pair."
      )
    }
    array(as.double(values), size)
  }
}

# Turn a function of two inputs into one of two sets. That gives the values for
# all pairs, with the first set varying fastest, or `NULL` unless they are one
# each.
on_all_pairs <- function(f) {
  # kernlab's matrix method for its tanh kernel fails on two sets of inputs.
  from_kernlab <- identical(attr(class(f), "package"), "kernlab") &&
    class(f) != "tanhkernel"
  each_input <- function(x) {
    if (is.matrix(x)) lapply(seq_len(nrow(x)), function(i) x[i, ]) else x
  }
  function(left, right) {
    if (from_kernlab && is.matrix(left)) {
      return(kernlab::kernelMatrix(f, left, right))
    }
    left <- each_input(left)
    right <- each_input(right)
    pairs <- list(rep(left, length(right)), rep(right, each = length(left)))
    values <- .mapply(f, lapply(pairs, unname), NULL)
    if (all(lengths(values) == 1)) unlist(values)
  }
}

# Check a function that a kernel or basis is to keep, and trim its environment.
as_stored_function <- function(f, name) {
  trim_function(check_argument(is.function(f), f, name, "a function"))
}

# Call a user's function, and if it fails, name the `maker` that it was given
# to.
call_user <- function(.f, maker, ...) {
  withCallingHandlers(.f(...), error = function(failure) {
    refuse_function(maker, "failed: {conditionMessage(failure)}")
  })
}

# Check that a user's function gave finite numbers for each of `count` inputs,
# and make them a matrix.
as_input_values <- function(values, count, maker) {
  if (is.data.frame(values)) values <- as.matrix(values)
  if (is.logical(values)) values <- values + 0
  # Subsetting a matrix of one row drops it to a vector.
  if (count == 1 && is_bare_vector(values)) values <- t(values)
  if (!is.numeric(values) || length(values) == 0 || NROW(values) != count) {
    refuse_function(
      maker, "must return numbers for each of its {count} input{?s}, not",
      "{describe(values)}. It gets all at once, and gives a vector or matrix."
    )
  }
  if (!all(is.finite(values))) {
    refuse_function(
      maker, "gave a missing or infinite value.",
      "If it needs inputs that are not standardised, use {.code scale = FALSE}."
    )
  }
  labels <- if (is.matrix(values)) colnames(values)
  matrix(
    as.double(values), count,
    dimnames = if (are_usable_names(labels)) list(NULL, labels)
  )
}

# Apply a user's function that gives one or more numbers for each input.
values_for_each <- function(f, inputs, maker) {
  as_input_values(call_user(f, maker, inputs), NROW(inputs), maker)
}

# The same for a function that gives one number for each.
one_value_each <- function(f, inputs, maker) {
  values <- values_for_each(f, inputs, maker)
  if (ncol(values) != 1) {
    refuse_function(
      maker, "must return one number for each input, not {ncol(values)}."
    )
  }
  as.vector(values)
}

# Refuse what a user's function did. The first of the dots completes a sentence.
refuse_function <- function(maker, ...) {
  subject <- sprintf("The function given to {.fn %s}", maker)
  abort("function", subject, ..., env = parent.frame())
}
