# Tell other packages about ours, now or once they are loaded.
.onLoad <- function(libname, pkgname) {
  when_loaded("parsnip", register_specs)
  when_loaded("mlr3", register_learners)
  when_loaded("marginaleffects", register_with_marginaleffects)
}

# Call `register()` now if the package is loaded, and whenever it is loaded.
when_loaded <- function(package, register) {
  setHook(packageEvent(package, "onLoad"), function(...) register())
  if (isNamespaceLoaded(package)) register()
}
