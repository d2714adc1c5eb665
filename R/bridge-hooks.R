#' Tell other packages about ours, now or once they are loaded
#'
#' @param libname,pkgname Strings. Not used.
#' @return `NULL`.
#' @noRd
.onLoad <- function(libname, pkgname) {
  when_loaded("parsnip", register_specs)
  when_loaded("mlr3", register_learners)
  when_loaded("marginaleffects", register_with_marginaleffects)
}

#' @rdname dot-onLoad
#' @param package String.
#' @param register Function without arguments.
#' @noRd
when_loaded <- function(package, register) {
  setHook(packageEvent(package, "onLoad"), function(...) register())
  if (isNamespaceLoaded(package)) register()
}
