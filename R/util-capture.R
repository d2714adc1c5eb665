# Copy what a list of `code` needs from an environment into a small new one. The
# `bound` variables will come from elsewhere. A formula or a closure points to
# the frame in which it was written. A saved fit would hold all of that frame,
# and none of the global variables that the code needs.
capture_environment <- function(code, from, bound = character()) {
  needs <- if (length(code) > 0) free_names(code, bound)
  captured <- new.env(parent = lasting_parent(from))
  copy_bindings(needs, from, captured, seen = new.env())
  if (length(captured) == 0) parent.env(captured) else captured
}

# Cut a function loose from all that it does not need, so that it is small and
# works in another process. What it reaches only by `get()` or by S3 dispatch
# cannot be seen. `seen` lists the functions so far, so that recursion ends.
trim_function <- function(fun, seen = new.env()) {
  home <- environment(fun)
  if (is.null(home) || isNamespace(home)) {
    return(fun)
  }
  known <- Position(function(other) identical(other, fun), seen$originals)
  if (!is.na(known)) {
    return(seen$trimmed[[known]])
  }
  needs <- free_names(c(as.list(formals(fun)), body(fun)), local_names(fun))
  sourced <- !is.null(attr(fun, "srcref")) && !isS4(fun)
  trimmed <- if (sourced) utils::removeSource(fun) else fun
  environment(trimmed) <- enclosure_for(needs, home)
  seen$originals <- c(seen$originals, list(fun))
  seen$trimmed <- c(seen$trimmed, list(trimmed))
  copy_bindings(needs[needs != "..."], home, environment(trimmed), seen)
  if (inherits(fun, "genericFunction")) {
    list2env(trim_table(home, seen), environment(trimmed))
  }
  trimmed
}

# Copy the tables of methods that an S4 generic keeps in its environment.
trim_table <- function(table, seen) {
  lapply(as.list.environment(table, all.names = TRUE), function(value) {
    if (!is.environment(value)) {
      return(trim_value(value, seen))
    }
    list2env(trim_table(value, seen), parent = emptyenv())
  })
}

# The new environment of a closure: empty, but for any dots that it `needs`.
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

# Find the nearest environment that is saved by name, not by content.
lasting_parent <- function(env) {
  top <- topenv(env, NULL)
  if (isNamespace(top)) top else globalenv()
}

# Copy variables and functions between environments.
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

# Will every R process find this value under this name?
is_built_in <- function(name, value, parent) {
  homes <- c(baseenv(), asNamespace("stats"), if (isNamespace(parent)) parent)
  holds <- function(home) identical(home[[name]], value)
  !is.null(value) && any(vapply(homes, holds, NA))
}

# Trim a function, or the functions in a plain list.
trim_value <- function(value, seen) {
  if (is.function(value)) {
    return(trim_function(value, seen))
  }
  if (is.list(value) && !is.object(value)) {
    value[] <- lapply(value, trim_value, seen)
  }
  value
}

# The `functions` and `variables` that a list of code takes from outside.
global_names <- function(code) {
  fun <- function(...) NULL
  body(fun, envir = baseenv()) <- as.call(c(quote(c), unname(code)))
  codetools::findGlobals(fun, merge = FALSE)
}

# All the names that code may need from its environment, each named by the mode
# to look for. codetools skips quoted code, and takes an assigned name for a
# local one, although `k <- 2 * k` reads it first. So it is shown plain calls.
free_names <- function(code, bound) {
  hiding <- c("<-", "=", "~", "quote", "bquote", "substitute", "expression")
  plain <- stats::setNames(rep(list(quote(c)), length(hiding)), hiding)
  whole <- do.call(substitute, list(as.call(c(quote(c), unname(code))), plain))
  found <- global_names(list(whole))
  dots <- intersect("...", all.names(whole))
  needs <- list(found$functions, setdiff(c(found$variables, dots), bound))
  stats::setNames(unlist(needs), rep(c("function", "any"), lengths(needs)))
}

# List a function's arguments, and the variables that it sets before using.
local_names <- function(fun) {
  own <- names(formals(fun))
  used <- NULL
  for (statement in as.list(body(fun))[inherits(body(fun), "{")]) {
    if (inherits(statement, c("<-", "=")) && is.symbol(statement[[2]])) {
      used <- c(used, all.names(statement[[3]]))
      own <- c(own, setdiff(as.character(statement[[2]]), used))
    }
    used <- c(used, all.names(statement))
  }
  own
}
