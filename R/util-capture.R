#' Copy what some code needs into a small environment of its own
#'
#' A formula or a closure points to the frame in which it was written. Kept
#' in a fit, that frame would be saved with all that it holds, while the
#' global variables that the code needs would not be saved at all.
#'
#' @param code List of calls and symbols.
#' @param from Environment in which the code was written.
#' @param bound Character vector of variables that will come from elsewhere.
#' @return An environment in which the code can be evaluated.
#' @noRd
capture_environment <- function(code, from, bound = character()) {
  needs <- free_names_in(code, bound)
  captured <- new.env(parent = lasting_parent(from))
  copy_bindings(needs, from, captured, seen = new.env())
  if (length(captured) == 0) parent.env(captured) else captured
}

#' Cut a function loose from all that it does not need
#'
#' What it reaches only by `get()` or by S3 dispatch cannot be seen.
#'
#' @param fun Function. A package's own functions are returned as they are.
#' @param seen Environment that lists the functions already trimmed, so that
#'   recursion ends.
#' @return A function that behaves like `fun`, also in another process.
#' @noRd
trim_function <- function(fun, seen = new.env()) {
  home <- environment(fun)
  if (is.null(home) || isNamespace(home)) {
    return(fun)
  }
  known <- Position(function(other) identical(other, fun), seen$originals)
  if (!is.na(known)) {
    return(seen$trimmed[[known]])
  }
  needs <- free_names(call("function", formals(fun), body(fun)))
  trimmed <- if (is.null(attr(fun, "srcref"))) fun else utils::removeSource(fun)
  environment(trimmed) <- enclosure_for(needs, home)
  seen$originals <- c(seen$originals, list(fun))
  seen$trimmed <- c(seen$trimmed, list(trimmed))
  copy_bindings(needs[needs != "..."], home, environment(trimmed), seen)
  trimmed
}

#' Make the new environment of a closure
#'
#' @param needs Character vector from `free_names()`.
#' @param home Environment. The closure's present one.
#' @return An environment that is empty but for the dots that are needed.
#' @noRd
enclosure_for <- function(needs, home) {
  parent <- lasting_parent(home)
  if (!"..." %in% needs || !exists("...", home)) {
    return(new.env(parent = parent))
  }
  # Only a call can bind dots, and only once forced do they let go of the
  # frame that they came from.
  bind_dots <- function(...) {
    list(...)
    environment()
  }
  environment(bind_dots) <- parent
  do.call(bind_dots, eval(quote(list(...)), home), quote = TRUE)
}

#' Find the nearest environment that is saved by name, not by content
#'
#' @param env Environment.
#' @return A namespace, or the global environment.
#' @noRd
lasting_parent <- function(env) {
  top <- topenv(env, NULL)
  if (isNamespace(top)) top else globalenv()
}

#' Copy variables and functions between environments
#'
#' @param needs Character vector from `free_names()`.
#' @param from,to Environments.
#' @param seen Environment, as in `trim_function()`.
#' @return `NULL`. The copies are assigned in `to`.
#' @noRd
copy_bindings <- function(needs, from, to, seen) {
  for (place in which(!duplicated(paste(names(needs), needs)))) {
    name <- needs[[place]]
    # A name that cannot be found is left to fail if it is ever used.
    found <- tryCatch(
      list(get(name, from, mode = names(needs)[place])),
      error = function(error) NULL
    )
    if (!is.null(found) && !is_built_in(name, found[[1]], parent.env(to))) {
      assign(name, trim_value(found[[1]], seen), envir = to)
    }
  }
}

#' Will every R process find this value under this name?
#'
#' @param name String.
#' @param value Any object.
#' @param parent Environment from `lasting_parent()`.
#' @return `TRUE` or `FALSE`.
#' @noRd
is_built_in <- function(name, value, parent) {
  homes <- c(baseenv(), asNamespace("stats"), if (isNamespace(parent)) parent)
  holds <- function(home) identical(home[[name]], value)
  !is.null(value) && any(vapply(homes, holds, NA))
}

#' Trim a function, or the functions in a plain list
#'
#' @param value Any object.
#' @param seen Environment, as in `trim_function()`.
#' @return An object like `value`.
#' @noRd
trim_value <- function(value, seen) {
  if (is.function(value)) {
    return(trim_function(value, seen))
  }
  if (is.list(value) && !is.object(value)) {
    value[] <- lapply(value, trim_value, seen)
  }
  value
}

#' List the names that code takes from its environment
#'
#' @param code A call, a symbol or a constant.
#' @param bound Character vector of the variables that are local.
#' @return Character vector, possibly `NULL`, whose own names give the mode
#'   to look for: `"function"` or `"any"`.
#' @noRd
free_names <- function(code, bound = character()) {
  if (is.symbol(code)) {
    name <- as.character(code)
    return(if (!name %in% c("", bound)) c(any = name))
  }
  if (!is.call(code)) {
    return(NULL)
  }
  parts <- as.list(code)[-1]
  if (!is.symbol(code[[1]])) {
    return(free_names_in(as.list(code), bound))
  }
  operator <- as.character(code[[1]])
  switch(operator,
    "::" = ,
    ":::" = NULL,
    "$" = ,
    "@" = free_names(parts[[1]], bound),
    "function" = free_names_in(
      c(as.list(parts[[1]]), parts[2]), c(bound, names(parts[[1]]))
    ),
    "for" = c(
      free_names(parts[[2]], bound),
      free_names(parts[[3]], c(bound, as.character(parts[[1]])))
    ),
    "{" = free_names_in_block(parts, bound),
    c("function" = operator, free_names_in(parts, bound))
  )
}

#' List the free names of several pieces of code
#'
#' @param pieces List of calls, symbols and constants.
#' @param bound Character vector of the variables that are local.
#' @return As `free_names()`.
#' @noRd
free_names_in <- function(pieces, bound = character()) {
  unlist(lapply(unname(pieces), free_names, bound))
}

#' List the free names of statements, where an assignment makes a name local
#'
#' @param statements List of calls, symbols and constants, in their order.
#' @param bound Character vector of the variables that are local.
#' @return As `free_names()`.
#' @noRd
free_names_in_block <- function(statements, bound) {
  needs <- NULL
  for (statement in statements) {
    assigns <- inherits(statement, c("<-", "=")) && is.symbol(statement[[2]])
    used <- if (assigns) statement[[3]] else statement
    needs <- c(needs, free_names(used, bound))
    if (assigns) {
      bound <- c(bound, as.character(statement[[2]]))
    }
  }
  needs
}
