#' Run code with one of the package's shortcuts switched off
#'
#' @param name String. The internal function that chooses the shortcut.
#' @param answer What it is to return instead.
#' @param code Any expression.
#' @return The value of `code`.
without_shortcut <- function(name, answer, code) {
  original <- utils::getFromNamespace(name, "bayeskern")
  on.exit(utils::assignInNamespace(name, original, "bayeskern"))
  utils::assignInNamespace(name, function(...) answer, "bayeskern")
  code
}
