#' Run code with one of the package's shortcuts switched off
#'
#' @param name String. The internal function that chooses the shortcut.
#' @param answer What it is to return instead.
#' @param code Any expression.
#' @return The value of `code`.
without_shortcut <- function(name, answer, code) {
  with_constant(name, function(...) answer, code)
}

#' Run code with another value in the place of one of the package's own
#'
#' @param name String. The internal constant or function.
#' @param value Any object.
#' @inheritParams without_shortcut
#' @return The value of `code`.
with_constant <- function(name, value, code) {
  original <- utils::getFromNamespace(name, "bayeskern")
  on.exit(utils::assignInNamespace(name, original, "bayeskern"))
  utils::assignInNamespace(name, value, "bayeskern")
  code
}

# Under a held kernel, only an RVM's error bars need its reference process.
without_reference <- function(code) {
  with_constant(
    "held_out_ratio", function(...) 1,
    without_shortcut("new_reference", NULL, code)
  )
}
