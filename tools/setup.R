# Installs the package from a checkout, with whatever it lacks. This needs only
# R with its tools for building packages, and no administrator's rights.

#' Install a checkout, and first the packages that it needs
#'
#' @param root String. The checkout's directory.
#' @param suggested Character vector. Which of its Suggests to install too.
#' @param flags Character vector. Options of `R CMD INSTALL` for the checkout.
#' @return `NULL`, invisibly.
set_up <- function(root, suggested, flags = character()) {
  # install.packages() offers a personal library and a mirror only at a prompt.
  if (file.access(.libPaths()[1], mode = 2) != 0) {
    personal <- strsplit(Sys.getenv("R_LIBS_USER"), .Platform$path.sep)[[1]][1]
    dir.create(personal, recursive = TRUE, showWarnings = FALSE)
    .libPaths(c(personal, .libPaths()))
  }
  if ("@CRAN@" %in% getOption("repos")) {
    utils::chooseCRANmirror(ind = 1, local.only = TRUE)
  }
  # Each compiler may take most of a gigabyte, hence the cap.
  jobs <- min(parallel::detectCores(), 4, na.rm = TRUE)
  Sys.setenv(
    MAKEFLAGS = Sys.getenv("MAKEFLAGS", paste0("-s -j", jobs)),
    R_MAKEVARS_SITE = file.path(root, "tools", "flags.mk")
  )
  install_missing(c(dependencies(root, "strong"), suggested))
  install_checkout(root, flags)
}

#' Read dependencies from the DESCRIPTION file
#'
#' @param root String. The checkout's directory.
#' @param which String. A field, or `"strong"` for all that installing needs.
#' @return Character vector of packages.
dependencies <- function(root, which) {
  fields <- c("Package", "Depends", "Imports", "LinkingTo", "Suggests")
  description <- read.dcf(file.path(root, "DESCRIPTION"), fields)
  tools::package_dependencies("bayeskern", description, which)[[1]]
}

#' Install the packages that are absent
#'
#' @param packages Character vector.
#' @return `NULL`, invisibly.
install_missing <- function(packages) {
  absent <- function() setdiff(packages, .packages(all.available = TRUE))
  if ("testthat" %in% absent()) avoid_system_libuv()
  if (length(absent()) > 0) utils::install.packages(absent())
  if (length(absent()) > 0) {
    stop("Could not install ", toString(absent()), ".", call. = FALSE)
  }
}

#' Let fs, which testthat needs, build on a system without libuv
#'
#' From version 2, fs builds its own copy of libuv only on request, and only
#' with CMake. Version 1 needs neither, but does not compile on R 4.6.
#'
#' @return `NULL`, invisibly.
avoid_system_libuv <- function() {
  if (.Platform$pkgType != "source" || nzchar(system.file(package = "fs"))) {
    return(invisible())
  }
  if (nzchar(Sys.which("cmake"))) {
    Sys.setenv(USE_BUNDLED_LIBUV = "true")
  } else {
    # If this fails, the current version may still find a libuv.
    sources <- utils::contrib.url(getOption("repos")["CRAN"], "source")
    try(utils::install.packages(
      paste0(sources, "/Archive/fs/fs_1.6.3.tar.gz"),
      lib = .libPaths()[1], repos = NULL
    ))
  }
  invisible()
}

#' Install from a copy that keeps its object files for the next time
#'
#' Each checkout has its own copy, in a hidden folder of the library.
#'
#' @param root String. The checkout's directory.
#' @param flags Character vector. Options of `R CMD INSTALL`.
#' @return `NULL`, invisibly.
install_checkout <- function(root, flags) {
  copy <- file.path(.libPaths()[1], ".bayeskern-build", make.names(root))
  update_copy(root, copy)
  # With HEADERS empty, an object depends only on the headers that it includes.
  writeLines(
    c(
      "override HEADERS =", readLines(file.path(root, "src", "Makevars")),
      readLines(file.path(root, "tools", "incremental.mk"))
    ),
    file.path(copy, "src", "Makevars")
  )
  linked <- lapply(dependencies(root, "LinkingTo"), utils::packageVersion)
  Sys.setenv(R_AND_LINKED_VERSIONS = toString(
    c(R.version.string, vapply(linked, format, ""))
  ))

  message("Compiling what has changed. The first time takes a few minutes.")
  status <- tools::Rcmd(
    c("INSTALL", flags, "-l", shQuote(c(.libPaths()[1], copy))),
    stdout = FALSE
  )
  if (status != 0) stop("Could not install bayeskern.", call. = FALSE)
}

#' Make a copy's sources match the checkout's
#'
#' Only the files whose contents differ are written, so that `make` finds just
#' those newer than their objects, whatever the dates in the checkout.
#'
#' @param root,copy Strings. The two directories.
#' @return `NULL`, invisibly.
update_copy <- function(root, copy) {
  sources <- function(directory) {
    files <- dir(directory, recursive = TRUE)
    parts <- "^(DESCRIPTION$|LICENSE$|NAMESPACE$|(R|data|inst|man|src)/)"
    files[grepl(parts, files) & !grepl("\\.(o|d|so|dll|stamp)$", files)]
  }
  files <- sources(root)
  unlink(file.path(copy, setdiff(sources(copy), files)))
  from <- file.path(root, files)
  to <- file.path(copy, files)
  for (folder in unique(dirname(to))) {
    dir.create(folder, recursive = TRUE, showWarnings = FALSE)
  }
  stale <- !file.exists(to) | tools::md5sum(from) != tools::md5sum(to)
  stopifnot(
    file.copy(from[stale], to[stale], overwrite = TRUE, copy.mode = FALSE)
  )
}
