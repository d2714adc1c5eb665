# As in `lm()`, arguments such as `weights` may mention columns of the data.
# Other names are looked up where the argument was written, which may be several
# wrappers above the model.

# An argument's `code`, and the environment that is its `home`.
argument_source <- function(name, frame) {
  quosure <- eval(as.call(list(rlang::enquo0, as.name(name))), frame)
  list(code = rlang::quo_get_expr(quosure), home = rlang::quo_get_env(quosure))
}

# The value of such an argument. The columns of `data` come first.
source_value <- function(source, name, data) {
  if (!is.language(source$code)) {
    return(source$code)
  }
  tryCatch(
    eval(source$code, if (is.list(data)) data, source$home),
    error = function(error) {
      abort(
        "argument", "Cannot evaluate {.arg {name}}: {conditionMessage(error)}."
      )
    }
  )
}

# The values of such arguments of the function whose `frame` this is, as a list.
masked_values <- function(names, frame, data) {
  sources <- lapply(stats::setNames(nm = names), argument_source, frame)
  Map(source_value, sources, names, list(data))
}

# `match.call()` writes `..1` for what came through dots. Put the code back.
expand_dots <- function(call, frame) {
  written <- function(name) do.call(substitute, list(as.name(name), frame))
  replace(call, -1, lapply(names(call)[-1], written))
}

# Free a call of the environments that `do.call()` puts into it.
portable_call <- function(call, formula) {
  if (inherits(call[["formula"]], "formula")) {
    environment(call[["formula"]]) <- environment(formula)
  }
  for (place in which(vapply(call, is.function, NA))) {
    call[[place]] <- function_reference(call[[place]])
  }
  call
}

# Refer to a function as `package::name`, or else trim it.
function_reference <- function(fun) {
  home <- environment(fun)
  exports <- if (isNamespace(home)) getNamespaceExports(home)
  name <- Find(function(name) identical(home[[name]], fun), exports)
  if (is.null(name)) {
    return(trim_function(fun))
  }
  call("::", as.name(getNamespaceName(home)), as.name(name))
}
