#' Split a formula into its terms
#'
#' @param formula Two-sided formula.
#' @param data Data frame, named list or `NULL`. It gives `.` its meaning.
#' @return A list: `formula` with `.` written out; `expressions`, `terms`,
#'   `inputs` and `intercept` as in `new_recipe()`; and `offset_terms`, a list
#'   of the code within each `offset()`.
#' @noRd
parse_formula <- function(formula, data) {
  mentioned <- all.vars(formula)
  check_unambiguous(
    if ("." %in% mentioned) names(data) else mentioned, names(data), "data"
  )
  parsed <- tryCatch(
    stats::terms(formula, data = without_geometry(data, mentioned)),
    error = function(error) {
      abort("formula", "Cannot read the formula: {conditionMessage(error)}.")
    }
  )
  check_terms(parsed)
  variables <- as.list(attr(parsed, "variables"))[-1]
  # `y ~ . - id` still lists `id`, which must play no part.
  membership <- unname(attr(parsed, "factors")) > 0
  used <- which(rowSums(membership) > 0)
  expressions <- variables[used]
  labels <- vapply(expressions, code_label, "")
  terms <- lapply(seq_len(ncol(membership)), function(term) {
    which(membership[used, term])
  })
  list(
    formula = stats::formula(parsed),
    expressions = stats::setNames(expressions, labels),
    terms = terms,
    inputs = vapply(terms, function(at) paste(labels[at], collapse = ":"), ""),
    intercept = attr(parsed, "intercept") == 1,
    offset_terms = lapply(variables[attr(parsed, "offset")], `[[`, 2)
  )
}

# Refuse a `terms` object that no model can honour.
check_terms <- function(parsed) {
  variables <- attr(parsed, "variables")[-1]
  offsets <- which(vapply(variables, called_name, "") == "offset")
  if (!setequal(offsets, attr(parsed, "offset")) ||
    any(lengths(as.list(variables)[offsets]) != 2)) {
    # R would take `stats::offset(z)` for an input.
    abort("formula", "Write an offset as {.code offset(z)}, and only so.")
  }
  if (length(attr(parsed, "term.labels")) == 0) {
    abort(
      "formula", "The formula has no inputs.",
      "Put at least one on its right, as in {.code y ~ x}."
    )
  }
  if (any(attr(parsed, "factors")[1, ] > 0)) {
    abort(
      "formula",
      "The outcome {.var {code_label(parsed[[2]])}} is an input too.",
      "Remove it from the right of the formula."
    )
  }
}

# The name of the function that some code calls, without its package.
called_name <- function(code) {
  if (is.call(code)) sub(".*::", "", deparse1(code[[1]])) else ""
}

# Refuse a term that has its meaning only in another package's formulas.
check_term <- function(expression, variables, home, label) {
  name <- called_name(expression)
  is_condition <- function(side) {
    is.logical(evaluate_on_rows(side, variables, home, 1L))
  }
  is_bar <- name %in% c("|", "||")
  if (is_bar && !all(vapply(expression[-1], is_condition, NA))) {
    abort(
      "formula", "{.code ({label})} is a random effect, which is not offered.",
      "Make the group a factor, and an ordinary input. In a process, adding",
      "{.code kern_linear(columns = {deparse(all.vars(expression[[3]])[1])})}",
      "gives random intercepts."
    )
  }
  own <- environment(get0(deparse1(expression[[1]]), home, "function") %||% c)
  smooths <- c("s", "te", "ti", "t2", "lo", "gp")
  if (name %in% smooths && (is.null(own) || isNamespace(own))) {
    abort(
      "formula", "{.code {label}} is a smooth term from another package.",
      "Give the input as it is. Kernels add, and a smooth curve in it is",
      "{.code kern_rbf(columns = {deparse(all.vars(expression)[1])})}.",
      "A linear model takes a {.arg basis}, or {.fn splines::ns} terms."
    )
  }
}
