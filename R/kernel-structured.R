#' Kernels on sets, strings, text and graphs
#'
#' Each reads one input: `x` itself, or the column that `columns` names. Its
#' value is `variance` times:
#'
#' * `kern_set()`: \eqn{2^{|A \cap B|}}, the number of subsets that two sets
#'   share. The input is a list of vectors, whose order and repeats are ignored.
#'   The empty set is `character()`.
#' * `kern_string()`: \eqn{\sum_u \phi_u(x) \phi_u(z)} over all strings \eqn{u}
#'   of `length` characters. For the `"spectrum"`, \eqn{\phi_u} counts the
#'   places at which \eqn{u} occurs. For the `"subsequence"` kernel it may occur
#'   with gaps, and each occurrence counts as `decay` to the number of
#'   characters that it spans; a pair then takes time in proportion to the
#'   product of their lengths. A character is a Unicode code point.
#' * `kern_text()`: the inner product of word counts. The input is a character
#'   vector of documents, which are put in lower case and split at all but
#'   letters and digits; or a list of character vectors of your own words.
#' * `kern_graph()`: the Weisfeiler-Lehman subtree kernel. In each of
#'   `iterations` rounds a node is relabelled by its own label and its
#'   neighbours', and the kernel is the inner product of the counts of the
#'   labels of all rounds, the given ones included. The input is a list of
#'   graphs. Each is a square adjacency matrix, in which any non-zero `[i, j]`
#'   makes `j` a neighbour of `i`; or `list(adjacency = , labels = )` with a
#'   label for each node; or an igraph object, whose labels are its vertex
#'   attribute `label`.
#'
#' @inheritParams kernels
#' @param normalize Logical. Divide by \eqn{\sqrt{k(x, x) k(z, z)}}, so that
#'   large inputs do not dominate? This never overflows, and gives 0 for an
#'   input with nothing to count.
#' @param columns `NULL` if the model has one input, or the name or position of
#'   the one to read.
#' @param length Whole number. The length of the substrings.
#' @param method String: `"spectrum"` or `"subsequence"`.
#' @param decay Number above 0 and at most 1. It is never learned.
#' @param iterations Whole number, at least 0.
#' @return An object of class `bayeskern_kernel`.
#' @references
#' Bishop, C. M. (2006). *Pattern Recognition and Machine Learning*, equation
#' 6.27. Springer.
#'
#' Leslie, C., Eskin, E. and Noble, W. S. (2002). The spectrum kernel. *Pacific
#' Symposium on Biocomputing 7*, 564-575.
#'
#' Lodhi, H., Saunders, C., Shawe-Taylor, J., Cristianini, N. and Watkins, C.
#' (2002). Text classification using string kernels. *Journal of Machine
#' Learning Research*, 2, 419-444.
#'
#' Shervashidze, N., Schweitzer, P., van Leeuwen, E. J., Mehlhorn, K. and
#' Borgwardt, K. M. (2011). Weisfeiler-Lehman graph kernels. *Journal of Machine
#' Learning Research*, 12, 2539-2561.
#' @examples
#' kernel_matrix(kern_set(normalize = FALSE), list(1:3, 2:5, 9))
#' kernel_matrix(kern_string(2, "subsequence"), c("cat", "cart", "bar"))
#' kernel_matrix(kern_text(), c("The cat sat.", "The dog sat down."))
#'
#' triangle <- 1 - diag(3)
#' path <- rbind(c(0, 1, 0), c(1, 0, 1), c(0, 1, 0))
#' labelled <- list(adjacency = path, labels = c("H", "O", "H"))
#' kernel_matrix(kern_graph(), list(triangle, path, labelled))
#'
#' # Text and a number, side by side.
#' words <- c("good", "bad", "slow", "fresh", "loud", "cosy")
#' meals <- data.frame(
#'   review = replicate(80, toString(sample(words, 3))),
#'   price = runif(80, 5, 50)
#' )
#' meals$tip <- grepl("good", meals$review) + log(meals$price) + rnorm(80) / 10
#' both <- kern_text(columns = "review") + kern_rbf(columns = "price")
#' fit <- rvm(tip ~ review + price, meals, kernel = both)
#' predict(fit, data.frame(review = "Good, fresh, slow.", price = 20))
#' @name structured-kernels
NULL

# A kernel on one input that is not numbers.
new_structured <- function(type, takes, normalize, variance, columns,
                           settings = list()) {
  settings$normalize <- check_flag(normalize, "normalize")
  new_kernel(type, variance, columns, list(), settings, takes)
}

#' @rdname structured-kernels
#' @export
kern_set <- function(normalize = TRUE, variance = NULL, columns = NULL) {
  new_structured("set", "a list", normalize, variance, columns)
}

#' @rdname structured-kernels
#' @export
kern_string <- function(length = 3, method = "spectrum", decay = 0.5,
                        normalize = TRUE, variance = NULL, columns = NULL) {
  check_count(length, "length")
  check_choice(method, c("spectrum", "subsequence"), "method")
  check_argument(
    is_number(decay) && decay > 0 && decay <= 1,
    decay, "decay", "a number above 0 and at most 1"
  )
  settings <- list(length = as.integer(length), method = method)
  if (method == "subsequence") settings$decay <- decay
  new_structured("string", "strings", normalize, variance, columns, settings)
}

#' @rdname structured-kernels
#' @export
kern_text <- function(normalize = TRUE, variance = NULL, columns = NULL) {
  new_structured("text", "strings or a list", normalize, variance, columns)
}

#' @rdname structured-kernels
#' @export
kern_graph <- function(iterations = 3, normalize = TRUE, variance = NULL,
                       columns = NULL) {
  check_argument(
    is_number(iterations) && iterations %in% 0:100,
    iterations, "iterations", "a whole number from 0 to 100"
  )
  settings <- list(iterations = as.integer(iterations))
  new_structured("graph", "a list", normalize, variance, columns, settings)
}

# Write symbols as strings in UTF-8, so that equal ones match whatever their
# type. The `subject` names them in an error.
as_words <- function(symbols, subject) {
  if (!is.atomic(symbols) || anyNA(symbols)) {
    abort(
      "type",
      "{subject} must be a vector without {.code NA}, not {describe(symbols)}."
    )
  }
  if (is.numeric(symbols)) {
    sprintf("%.15g", symbols + 0)
  } else {
    as_utf8(as.character(symbols), subject)
  }
}

# The words of each document, in a list.
document_words <- function(documents) {
  if (is.list(documents)) {
    return(lapply(documents, as_words, "Each document of `kern_text()`"))
  }
  spaced <- gsub("[^\\p{L}\\p{M}\\p{N}]+", " ", tolower(documents), perl = TRUE)
  lapply(strsplit(trimws(spaced), " ", fixed = TRUE), enc2utf8)
}

# A graph as C++ reads it: the `labels` of its nodes, and the nodes that each
# edge runs `from` and `to`.
graph_edges <- function(graph) {
  graph <- if (inherits(graph, "igraph")) {
    read_igraph(graph)
  } else if (is_bare_list(graph)) {
    read_adjacency(graph[["adjacency"]], graph[["labels"]])
  } else {
    read_adjacency(graph, NULL)
  }
  labels <- graph$labels %||% character(graph$size)
  check_argument(
    length(labels) == graph$size, labels, "labels",
    sprintf("a label for each of the graph's %d nodes", graph$size)
  )
  list(
    labels = as_words(labels, "The `labels` of a graph"),
    from = as.integer(graph$edges[, 1]), to = as.integer(graph$edges[, 2])
  )
}

# These two give the `size`, the `labels` and a matrix of the `edges` of a
# graph.
read_adjacency <- function(adjacency, labels) {
  if (inherits(adjacency, "Matrix")) adjacency <- as.matrix(adjacency)
  square <- is.matrix(adjacency) && nrow(adjacency) == ncol(adjacency)
  if (!square || !mode(adjacency) %in% c("numeric", "logical") ||
    anyNA(adjacency)) {
    abort(
      "type",
      "{.fn kern_graph} cannot read {describe(adjacency)} as a graph.",
      "Give a list of square adjacency matrices without {.code NA}, of",
      "{.code list(adjacency = , labels = )}, or of igraph objects."
    )
  }
  edges <- which(adjacency != 0, arr.ind = TRUE)
  list(size = nrow(adjacency), edges = edges, labels = labels)
}

read_igraph <- function(graph) {
  edges <- igraph::as_edgelist(graph, names = FALSE)
  if (!igraph::is_directed(graph)) edges <- rbind(edges, edges[, 2:1])
  list(
    size = igraph::vcount(graph), edges = unique(edges),
    labels = igraph::vertex_attr(graph, "label")
  )
}
