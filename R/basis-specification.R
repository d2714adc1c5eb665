#' Make a basis of one part
#'
#' @param type String. The constructor's name after `basis_`.
#' @param settings Named list of its arguments.
#' @param columns The argument as the user gave it.
#' @param takes String or `NULL`, as described in kernel-inputs.R.
#' @return A list of class `bayeskern_basis`.
#' @noRd
new_basis <- function(type, settings, columns, takes = "numbers") {
  part <- list(
    type = type, maker = paste0("basis_", type), settings = settings,
    columns = check_columns(columns), takes = takes
  )
  structure(
    list(parts = list(part)),
    class = c("bayeskern_basis", "bayeskern_specification")
  )
}

# Refuse anything but a basis.
check_is_basis <- function(basis) {
  wanted <- "a basis, such as basis_linear() with its parentheses"
  check_class(basis, "basis", "basis", wanted)
}

# Put two bases side by side, if the user wrote `+` between them.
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

#' Fix a basis's functions on its training inputs
#'
#' @param basis A `bayeskern_basis`, or `NULL`.
#' @param x Double matrix of inputs.
#' @param blueprint List that says how `x` was encoded, or `NULL` if it was not.
#' @return An object like `basis`, with the `names` of its functions. Each part
#'   has its own `labels`, and the `source` that C++ builds but for its inputs.
#' @noRd
prepare_basis <- function(basis, x, blueprint = NULL) {
  if (is.null(basis)) {
    return(NULL)
  }
  basis$parts <- lapply(basis$parts, function(part) {
    part <- locate_inputs(part, x, input_layout(x, blueprint))
    inputs <- selected_inputs(part, x)
    part[c("labels", "source")] <- switch(part$type,
      constant = list("constant", NULL),
      linear = fix_monomials(colnames(inputs), 1, FALSE),
      polynomial = fix_monomials(
        colnames(inputs), part$settings$degree,
        !isFALSE(part$settings$interactions)
      ),
      gaussian = fix_gaussians(part, inputs),
      sigmoid = fix_sigmoids(part, inputs),
      "function" = fix_function(part, inputs)
    )
    part
  })
  basis$names <- make.unique(unlist(lapply(basis$parts, `[[`, "labels")))
  basis
}

# The names of a prepared basis's functions; none for `NULL`.
basis_names <- function(basis) as.character(basis$names)

# Refuse a basis with more functions than a model could use.
check_basis_size <- function(count, remedy) {
  if (count > 1e5) {
    abort(
      "memory",
      "This basis has {signif(count, 3)} functions; the limit is 100,000.",
      remedy
    )
  }
}

# The labels and the source of the products of some `columns`, by rising degree.
fix_monomials <- function(columns, degree, interactions) {
  count <- length(columns)
  if (degree > 1) {
    check_basis_size(
      if (interactions) choose(count + degree, degree) - 1 else count * degree,
      "Use a lower {.arg degree}, or {.fn kern_polynomial}."
    )
  }
  raise <- function(factors) {
    last <- factors[length(factors)]
    lapply(if (interactions) last:count else last, function(k) c(factors, k))
  }
  by_degree <- list(as.list(seq_len(count)))
  for (lower in seq_len(degree - 1)) {
    by_degree[[lower + 1]] <- do.call(c, lapply(by_degree[[lower]], raise))
  }
  factors <- do.call(c, by_degree)
  labels <- vapply(factors, function(places) {
    if (length(places) == 1) {
      return(columns[places])
    }
    runs <- rle(places)
    powers <- ifelse(runs$lengths > 1, paste0("^", runs$lengths), "")
    paste0(columns[runs$values], powers, collapse = ":")
  }, "")
  list(labels, list(type = "monomials", factors = factors))
}

# The same for the columns that a user's function gives.
fix_function <- function(part, inputs) {
  values <- values_for_each(part$settings$f, inputs, part$maker)
  labels <- colnames(values, do.NULL = FALSE, prefix = "f")
  # A function such as sin() passes on the names of what it was given.
  if (identical(labels, colnames(inputs))) labels <- sprintf("f(%s)", labels)
  list(labels, list(type = "monomials", factors = as.list(seq_along(labels))))
}

# The values of each `basis_function()`, which C++ cannot compute.
basis_features <- function(basis, x) {
  new_features(NULL, lapply(basis$parts, function(part) {
    if (part$type == "function") function_values(part, x)
  }))
}

# The matrix that a `basis_function()` gives, which must keep its columns.
function_values <- function(part, x) {
  count <- length(part$labels)
  if (nrow(x) == 0) {
    return(matrix(0, 0, count))
  }
  inputs <- selected_inputs(part, x)
  values <- values_for_each(part$settings$f, inputs, part$maker)
  if (ncol(values) != count) {
    refuse_function(
      part$maker,
      "returned {count} column{?s} in training, but now {ncol(values)}."
    )
  }
  values
}

# Bind a prepared basis to some inputs: a source for each part, as C++ reads it.
bind_basis <- function(basis, x) {
  if (is.null(basis)) {
    return(list())
  }
  features <- attr(x, "features")$basis %||% basis_features(basis, x)
  Map(function(part, values) {
    if (part$type == "constant") {
      return(bind_ones(nrow(x), 1))
    }
    c(part$source, list(x = values %||% selected_inputs(part, x)))
  }, basis$parts, features$parts)
}

# The source of some columns of ones.
bind_ones <- function(rows, columns) {
  list(
    type = "constant", rows = rows, columns = as.integer(columns), variance = 1
  )
}

# The matrix of a prepared basis's values, with named columns.
basis_values <- function(basis, x) {
  check_memory(
    as.double(nrow(x)) * length(basis_names(basis)), "This basis matrix",
    "Use fewer rows or functions."
  )
  values <- call_core(cpp_design_matrix, bind_basis(basis, x))
  colnames(values) <- basis_names(basis)
  values
}
