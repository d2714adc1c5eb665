#' Evaluate an argument that may mention columns of the data
#'
#' Columns come first, as in `lm()`. Other names are looked up where the
#' argument was written, so that it works from inside the user's functions.
#'
#' @param name String. The argument's name.
#' @param call Call. The model's matched call.
#' @param frame Environment. The model's frame.
#' @param caller Environment from which the model was called.
#' @param data Data frame, named list or `NULL`.
#' @return The argument's value.
#' @noRd
masked_argument <- function(name, call, frame, caller, data) {
  source <- argument_source(name, call, frame, caller)
  code <- source$code
  masked <- is.language(code) && any(all.vars(code) %in% names(data))
  tryCatch(
    if (masked) eval(code, data, source$home) else frame[[name]],
    error = function(error) {
      abort(
        "argument", "Cannot evaluate {.arg {name}}: {conditionMessage(error)}."
      )
    }
  )
}

#' Evaluate the arguments of a method that may mention columns of new data
#'
#' @param names Character vector. The arguments' names.
#' @param data The new data, of any type.
#' @inheritParams masked_argument
#' @return Named list of their values.
#' @noRd
masked_values <- function(names, call, frame, caller, data) {
  lapply(
    stats::setNames(nm = names), masked_argument, call, frame, caller,
    if (is.list(data)) data
  )
}

#' Find an argument's code, and where it was written
#'
#' @inheritParams masked_argument
#' @return A list of the `code` and its `home`, an environment.
#' @noRd
argument_source <- function(name, call, frame, caller) {
  code <- argument_code(name, frame)
  if (is_dots_element(call[[name]])) caller <- dots_origin(code, caller)
  list(code = code, home = caller)
}

#' Recover the code that was written for an argument
#'
#' @param name String. The argument's name.
#' @param frame Environment. The frame of the function that received it.
#' @return A call, a symbol or a value.
#' @noRd
argument_code <- function(name, frame) {
  do.call(substitute, list(as.name(name), frame))
}

#' Is this `..1`, `..2` or the like, which `match.call()` writes for dots?
#'
#' @param code Any object.
#' @return `TRUE` or `FALSE`.
#' @noRd
is_dots_element <- function(code) {
  is.symbol(code) && grepl("^[.][.][0-9]+$", as.character(code))
}

#' Follow an argument up through the dots of wrapper functions
#'
#' @param code Call or symbol. The argument as it was written.
#' @param env Environment that passed it on in its dots.
#' @return The environment in which it was written.
#' @noRd
dots_origin <- function(code, env) {
  if (identical(env, globalenv()) || identical(env, emptyenv())) {
    return(globalenv())
  }
  depth <- Position(function(frame) identical(frame, env), sys.frames())
  if (is.na(depth) || !exists("...", env, inherits = FALSE)) {
    return(dots_origin(code, parent.env(env)))
  }
  parent <- sys.parents()[depth]
  # R numbers a caller that is not on the stack as the frame itself.
  above <- if (parent < depth) {
    sys.frame(parent)
  } else {
    do.call(parent.frame, list(), envir = env)
  }
  written <- any(vapply(sys.call(depth), identical, NA, code))
  if (written) above else dots_origin(code, above)
}

#' Replace `..1` and the like in a call by the code that they stand for
#'
#' @param call Call. The model's matched call.
#' @param frame Environment. The model's frame.
#' @return A call.
#' @noRd
expand_dots <- function(call, frame) {
  for (name in names(call)[vapply(call, is_dots_element, NA)]) {
    if (nzchar(name) && exists(name, frame, inherits = FALSE)) {
      call[name] <- list(argument_code(name, frame))
    }
  }
  call
}

#' Free a call of the environments that `do.call()` puts into it
#'
#' @param call Call.
#' @param formula The formula with its captured environment, or `NULL`.
#' @return A call.
#' @noRd
portable_call <- function(call, formula) {
  if (inherits(call[["formula"]], "formula")) {
    environment(call[["formula"]]) <- environment(formula)
  }
  for (place in which(vapply(call, is.function, NA))) {
    call[[place]] <- function_reference(call[[place]])
  }
  call
}

#' Refer to a function by its name, if a package exports it
#'
#' @param fun Function.
#' @return A call of the form `package::name`, or the function, trimmed.
#' @noRd
function_reference <- function(fun) {
  home <- environment(fun)
  exports <- if (isNamespace(home)) getNamespaceExports(home)
  name <- Find(function(name) identical(home[[name]], fun), exports)
  if (is.null(name)) {
    return(trim_function(fun))
  }
  call("::", as.name(getNamespaceName(home)), as.name(name))
}
