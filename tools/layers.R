# Usage: Rscript tools/layers.R, from the checkout's root
#
# Fails if an R file uses a name from a later layer or defines one again, or if
# a C++ folder includes a header from a later layer. The names are those that
# codetools sees, so neither strings, quoted code, nor names that a function
# also has as variables.

# The prefixes of the R files in each layer, the lowest first.
r_layers <- list(
  "RcppExports", "util", c("data", "chunks"), "family", c("kernel", "basis"),
  "linear", c("fit", "explain", "plot"), c("gp", "rvm", "model"), "cv", "bridge"
)

#' Read the top-level code of an R file, without running it
#'
#' @param file String. A path.
#' @return List of expressions, named by what they assign, or `"(top level)"`.
#'   The constants that only carry a help page are left out.
top_level_code <- function(file) {
  code <- Filter(is.language, as.list(parse(file, keep.source = FALSE)))
  assigns <- vapply(code, inherits, NA, c("<-", "="))
  names(code) <- rep("(top level)", length(code))
  names(code)[assigns] <- vapply(code[assigns], function(x) deparse(x[[2]]), "")
  code[assigns] <- lapply(code[assigns], `[[`, 3)
  code
}

#' Find the uses of a later layer in the R files
#'
#' @return Character vector. One line for each fault.
r_faults <- function() {
  files <- dir("R", "\\.[Rr]$", full.names = TRUE)
  code <- lapply(files, top_level_code)
  prefixes <- unlist(r_layers)
  layer <- rep(seq_along(r_layers), lengths(r_layers))[
    match(sub("[-.].*", "", basename(files)), prefixes)
  ]
  defined <- unlist(lapply(code, names))
  homes <- rep(seq_along(files), lengths(code))

  faults <- sprintf(
    "%s: its name starts with none of %s",
    files[is.na(layer) & lengths(code) > 0], toString(prefixes)
  )
  twice <- duplicated(defined) & defined != "(top level)"
  faults <- c(faults, sprintf(
    "%s: %s is already defined", files[homes[twice]], defined[twice]
  ))
  code <- unlist(code, recursive = FALSE)
  for (place in seq_along(code)) {
    used <- codetools::findGlobals(as.function(unname(code[place])))
    later <- defined %in% used & layer[homes] > layer[homes[place]]
    faults <- c(faults, sprintf(
      "%s: %s uses %s, from %s", files[homes[place]], defined[place],
      defined[which(later)], files[homes[which(later)]]
    ))
  }
  faults
}

#' Read the order of the C++ folders from the table in CONTRIBUTING.md
#'
#' @return Character vector of folders, the lowest first.
cpp_layers <- function() {
  lines <- readLines("CONTRIBUTING.md")
  rows <- lines[-seq_len(grep("^\\| `src/`", lines))]
  rows <- rows[cumsum(!startsWith(rows, "|")) == 0]
  cells <- sub("^\\|([^|]*).*", "\\1", rows)
  unlist(regmatches(cells, gregexpr("\\w+(?=/`)", cells, perl = TRUE)))
}

#' Find the includes of a later folder in the C++ core
#'
#' @return Character vector. One line for each fault.
cpp_faults <- function() {
  layers <- cpp_layers()
  files <- Sys.glob(c("src/*/*.cpp", "src/*/*.h"))
  folders <- basename(dirname(files))
  faults <- sprintf(
    "src/%s: absent from the table in CONTRIBUTING.md", setdiff(folders, layers)
  )
  include <- "^\\s*#\\s*include\\s*[\"<](\\.\\./)*([^\">]+).*"
  for (place in seq_along(files)) {
    lines <- grep(include, readLines(files[place]), value = TRUE)
    headers <- sub(include, "\\2", lines)
    later <- match(dirname(headers), layers) > match(folders[place], layers)
    faults <- c(
      faults, sprintf("%s: includes %s", files[place], headers[which(later)])
    )
  }
  faults
}

faults <- c(r_faults(), cpp_faults())
writeLines(c(faults, paste(length(faults), "faults in the layers")))
quit(status = as.integer(length(faults) > 0))
