#' Read the arguments that all models share
#'
#' A model calls this before it assigns to any of its arguments, because their
#' values are kept for `cv_fit()`.
#'
#' @param call Call. The model's matched call.
#' @param frame Environment that holds the arguments which `call` names.
#' @param caller Environment from which the model was called.
#' @param na_action,repeats,scale,intercept,textbook,class_weights The values of
#'   the model's arguments, of any type.
#' @return A list of these, with the arguments in `call` named by their roles;
#'   of `formula` and `data`, or `x` and `y`; and of
#'   * `sources`: list from `argument_source()`, for each of `masked_arguments`
#'     that was given.
#'   * `settings`: the values of the given arguments that do not concern rows.
#' @noRd
model_arguments <- function(call, frame, caller, na_action, repeats, scale,
                            intercept, textbook, class_weights = NULL) {
  roles <- argument_roles(names(call), frame)
  arguments <- stats::setNames(mget(roles, frame), names(roles))
  if ("formula" %in% names(roles)) {
    arguments$formula <- as_model_formula(arguments$formula, caller)
    arguments$data <- as_model_data(arguments$data)
  }
  masked <- stats::setNames(nm = intersect(masked_arguments, names(call)))
  call <- expand_dots(call, frame)
  call <- call[!names(call) %in% setdiff(data_arguments, roles)]
  names(call)[match(roles, names(call))] <- names(roles)
  c(arguments, list(
    call = call, frame = frame, caller = caller,
    sources = lapply(masked, argument_source, frame),
    settings = mget(setdiff(names(call)[-1], row_arguments), frame),
    na_action = as_na_action(na_action, caller),
    repeats = check_choice(repeats, repeat_policies, "repeats"),
    scale = check_flag(scale, "scale"),
    intercept = check_flag(intercept, "intercept"),
    textbook = check_textbook(textbook, scale, intercept),
    class_weights = class_weights
  ))
}

# Check the `textbook` argument, which may be `NULL`.
check_textbook <- function(textbook, scale, intercept) {
  if (!is.null(textbook) && check_flag(textbook, "textbook") &&
    (scale || intercept)) {
    abort(
      "argument",
      "{.code textbook = TRUE} neither scales inputs nor adds an intercept.",
      "Leave out {.arg scale} and {.arg intercept}.",
      "For a bias, add {.fn basis_constant} or {.fn kern_constant}."
    )
  }
  textbook
}

repeat_policies <- c("auto", "count", "once")
data_arguments <- c("formula", "x", "y", "data")
masked_arguments <- c("weights", "precision", "offset", "subset")
row_arguments <- c(data_arguments, masked_arguments, "na.action")

# Tell which interface a call uses. This gives the `supplied` arguments that
# hold data, named by their roles: `x` and `y`, or `formula` and perhaps `data`.
# A formula and its data that are given by position arrive as `x` and `y`.
argument_roles <- function(supplied, frame) {
  # A wrapper may pass on an argument that it was not given itself.
  supplied <- Filter(
    function(name) !eval(call("missing", as.name(name)), frame),
    data_arguments[data_arguments %in% supplied]
  )
  formula <- Find(
    function(name) name == "formula" || is_formula(frame[[name]]), supplied
  )
  others <- supplied[!supplied %in% formula]
  chunked <- any(vapply(mget(others, frame), is_chunks, NA))
  if (is.null(formula) && identical(others, c("x", "y")) && !chunked) {
    return(c(x = "x", y = "y"))
  }
  if (is.null(formula) || length(others) > 1) {
    abort(
      "argument",
      "Give a {.arg formula} and its {.arg data}, or {.arg x} and {.arg y}.",
      if (chunked) "{.fn data_chunks} needs a formula.",
      "Give every other argument by name."
    )
  }
  c(formula = formula, data = others)
}

# Is this a formula, or the text of one?
is_formula <- function(value) {
  inherits(value, "formula") || (rlang::is_string(value) && grepl("~", value))
}

# Check the `formula` argument.
as_model_formula <- function(formula, caller) {
  check_argument(is_formula(formula), formula, "formula", "a formula")
  formula <- stats::as.formula(formula, caller)
  if (length(formula) != 3) {
    abort(
      "formula", "The formula has no outcome.",
      "Put one on its left, as in {.code y ~ x}."
    )
  }
  if (is.null(environment(formula))) environment(formula) <- caller
  formula
}

# Check the `data` argument: a data frame, a named list, chunks or `NULL`.
as_model_data <- function(data) {
  data <- as_dense(data)
  if (is.matrix(data)) {
    return(as.data.frame(data))
  }
  check_argument(
    is.null(data) || is.data.frame(data) || is_chunks(data) ||
      (is.list(data) && !is.object(data) && !is.null(names(data))),
    data, "data", "a data frame"
  )
}

# Check the `na.action` argument.
as_na_action <- function(action, caller) {
  found <- action %||% stats::na.pass
  if (rlang::is_string(found)) found <- get0(found, caller, mode = "function")
  check_argument(is.function(found), action, "na.action", "a function")
  found
}
