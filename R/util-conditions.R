#' Signal a classed error, warning or message
#'
#' @param kind String. The subclass: `"argument"` gives
#'   `bayeskern_error_argument`. There may be several.
#' @param ... Strings in cli's inline markup: the cause, then the way out.
#'   One that ends a sentence ends a line too.
#' @param env Environment in which the markup is evaluated.
#' @return `abort()` never returns; the others return `NULL`.
#' @noRd
abort <- function(kind, ..., env = parent.frame()) {
  stop(new_condition("error", kind, c(...), env))
}

warn <- function(kind, ..., env = parent.frame()) {
  warning(new_condition("warning", kind, c(...), env))
  invisible()
}

inform <- function(kind, ..., env = parent.frame()) {
  condition <- new_condition("message", kind, c(...), env)
  condition$message <- paste0(condition$message, "\n")
  message(condition)
}

new_condition <- function(type, kind, lines, env) {
  text <- vapply(lines, cli::format_inline, "", .envir = env)
  gaps <- c("", ifelse(grepl("[.?:]$", text), "\n", " "))[seq_along(text)]
  family <- paste0("bayeskern_", type)
  structure(
    list(message = paste0(gaps, text, collapse = ""), call = NULL),
    class = c(paste0(family, "_", kind), family, type, "condition")
  )
}

# The value of some code, or `NULL` if its arithmetic fails.
unless_failed <- function(code) {
  tryCatch(code, bayeskern_error_numerical = function(failure) NULL)
}

# The value of a request, or `otherwise` if the model does not support it.
unless_refused <- function(request, otherwise) {
  tryCatch(request, bayeskern_error_unsupported = function(refusal) otherwise)
}
