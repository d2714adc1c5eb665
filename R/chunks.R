#' Fit more rows than one machine holds
#'
#' `data_chunks()` stands for the rows of `read(sources[[1]])`,
#' `read(sources[[2]])` and so on, one below another. Give it to [rvm()] or
#' [bayes_lm()] as `data`, with a formula. Each process then holds one chunk at
#' a time.
#'
#' @section How a model is fitted:
#' The chunks are read several times. The first pass counts the rows, finds the
#' levels, and draws a sample of about 40,000 rows from all the chunks. So the
#' chunks may be sorted, and a level or a class may occur in one only. The
#' second finds the means and standard deviations. Later ones return only sums.
#'
#' * [bayes_lm()] takes one more pass, and equals the fit to all rows at once.
#' * [rvm()] learns its kernel and first vectors on the sample. In up to eight
#'   more passes, its solver chooses vectors and weights for all the rows.
#'
#' These are fixed on the sample: the kernel, the centres of a basis, terms such
#' as `poly()` and `ns()`, and a family's own parameters other than Gaussian
#' noise. Repeated rows all count as observations. If the chunks have at most
#' 40,000 rows in all, they are simply gathered and fitted in the usual way.
#'
#' The result is a [stripped][strip_fit] fit. An RVM's error bars come from a
#' process on the sample, so it keeps those rows, unless you strip it again with
#' `intervals = FALSE`. The `index` of a relevance vector counts the rows of all
#' the chunks, in order.
#'
#' @section Files:
#' ```r
#' holes <- data_chunks(Sys.glob("holes/*.csv"), read.csv)
#' fit <- rvm(ore ~ east + north + depth, holes)
#' ```
#' Chunks of 100,000 to a million rows work well. Parsing text can take longer
#' than the arithmetic, so a quick reader pays: `readRDS`, or
#' `data.table::fread`. To set its options, wrap it in a function:
#' ```r
#' data_chunks(files, function(file) read.csv(file, na.strings = "-999"))
#' ```
#'
#' @section A cluster:
#' `read` runs wherever the [future plan][bayeskern-parallel] puts it, and the
#' fit does not depend on that plan. Every worker needs bayeskern, and must be
#' able to read every source, as on a shared file system.
#' ```r
#' future::plan("multisession", workers = 8) # This machine, or:
#' future::plan("cluster", workers = c("node1", "node2", "node3"))
#' files <- Sys.glob("/archive/holes/*.rds")
#' fit <- rvm(ore ~ east + north + depth, data_chunks(files, readRDS))
#' ```
#' The variables and functions that `read` names go with it. A connection
#' cannot, so open and close it within `read`.
#'
#' A long job reports its passes: on a status line, or in a script by a message
#' every half minute. `verbose` in [rvm_control()] changes that. Ctrl-C stops
#' the job, though a worker first finishes the few chunks that it was given.
#'
#' @section What is refused:
#' A chunk without rows is skipped, and so, with a warning, is one that loses
#' them all to missing values. Columns that the formula does not use may differ.
#' A chunk that cannot be read, differs in the other columns or their types, or
#' changes between passes is an error of class `bayeskern_error_chunk` that
#' names it. These are errors too:
#'
#' * `weights`, `precision`, `offset` or `subset` that are not computed from the
#'   chunks' columns, row by row.
#' * A term that depends on other rows and cannot be fixed, such as
#'   `I(x - mean(x))`. An `na.action` that fills rows in.
#' * Several outcomes, [family_varying_noise()], structured inputs,
#'   `repeats = "once"`, re-estimation, and `candidates = "all"`.
#' * More than 2,147,483,647 rows, or a column with over 40,000 levels.
#'
#' @param sources Vector or list with an element for each chunk, such as the
#'   names of files.
#' @param read Function of one source that returns a data frame. It is called
#'   several times for each, and must give the same rows every time.
#' @param x The result of `data_chunks()`.
#' @param ... Not used.
#' @return A list of class `bayeskern_chunks`. Nothing has been read yet.
#' @examples
#' files <- replicate(3, tempfile(fileext = ".csv"))
#' for (k in 1:3) {
#'   write.csv(split(iris, iris$Species)[[k]], files[k], row.names = FALSE)
#' }
#' flowers <- data_chunks(files, read.csv)
#' coef(bayes_lm(Petal.Width ~ Petal.Length + Species, flowers))
#' rvm(Species ~ ., flowers)
#' unlink(files)
#' @export
data_chunks <- function(sources, read) {
  check_argument(
    (is.atomic(sources) || is.list(sources)) && is.null(dim(sources)), sources,
    "sources", "a vector or a list"
  )
  if (length(sources) == 0) {
    abort(
      "argument", "{.arg sources} is empty, so there are no chunks.",
      "If they are files, check their folder and the pattern of their names."
    )
  }
  check_argument(is.function(read), read, "read", "a function")
  structure(list(sources = sources, read = read), class = "bayeskern_chunks")
}

#' @rdname data_chunks
#' @export
print.bayeskern_chunks <- function(x, ...) {
  shown <- chunk_labels(x$sources)
  if (length(shown) > 5) shown <- c(shown[1:3], "...", shown[length(shown)])
  writeLines(c(
    sprintf("Data in %s:", count_of(length(x$sources), "chunk")),
    paste0("  ", shown)
  ))
  invisible(x)
}

# Is this the result of `data_chunks()`?
is_chunks <- function(value) inherits(value, "bayeskern_chunks")

# Name chunks for messages, by their place and any name or short source.
chunk_labels <- function(sources) {
  vapply(seq_along(sources), function(place) {
    source <- sources[[place]]
    name <- names(sources)[place]
    if (all(is_blank(name)) && is.atomic(source) && length(source) == 1) {
      name <- as.character(source)
    }
    if (all(is_blank(name)) || name == place) {
      return(as.character(place))
    }
    sprintf("%d (%s)", place, encodeString(name, quote = "\""))
  }, "")
}

# Refuse something that does not go with chunks.
refuse_with_chunks <- function(what, ...) {
  abort(
    "unsupported", paste(what, "does not go with {.fn data_chunks}."), ...,
    env = parent.frame()
  )
}
