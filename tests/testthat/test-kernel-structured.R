count_product <- function(x, z) sum(outer(x, z, "=="))

# Each subsequence of a string, with the number of characters that it spans.
subsequences <- function(string, size) {
  characters <- strsplit(string, "")[[1]]
  if (length(characters) < size) {
    return(list(text = character(), span = integer()))
  }
  places <- utils::combn(length(characters), size)
  list(
    text = apply(places, 2, function(at) paste(characters[at], collapse = "")),
    span = places[size, ] - places[1, ] + 1
  )
}

strings <- c(
  "abracadabra", "cadabra", "", "ab", "na\u00efve caf\u00e9", "na\u00eeve",
  "\u65e5\u672c\U0001f600\u65e5\u672c\U0001f600"
)

test_that("the set kernel meets the contract", {
  sets <- list(1:3, c(3, 2, 2, 1e5), character(), c("a", "1"), 100000L)
  members <- function(set) format(set, scientific = FALSE, trim = TRUE)
  shared <- function(x, z) {
    2^length(intersect(trimws(members(x)), trimws(members(z))))
  }
  expect_kernel_contract(kern_set(FALSE), sets, shared)
  expect_kernel_contract(kern_set(), sets, normalized(shared))
})

test_that("the normalised set kernel does not overflow", {
  gram <- kernel_matrix(kern_set(), list(1:5000, 3:5002))
  expect_identical(gram, rbind(c(1, 0.25), c(0.25, 1)))
})

test_that("the string kernels meet the contract, on UTF-8", {
  for (size in c(1, 3)) {
    spectrum <- function(x, z) {
      runs <- lapply(list(x, z), function(string) {
        with(subsequences(string, size), text[span == size])
      })
      count_product(runs[[1]], runs[[2]])
    }
    gapped <- function(x, z) {
      x <- subsequences(x, size)
      z <- subsequences(z, size)
      sum(outer(x$text, z$text, "==") * 0.6^outer(x$span, z$span, "+"))
    }
    plain <- kern_string(size, normalize = FALSE, variance = 2)
    expect_kernel_contract(plain, strings, function(x, z) 2 * spectrum(x, z))
    expect_kernel_contract(kern_string(size), strings, normalized(spectrum))
    kernel <- function(...) kern_string(size, "subsequence", 0.6, ...)
    expect_kernel_contract(kernel(FALSE), strings, gapped)
    expect_kernel_contract(kernel(TRUE), strings, normalized(gapped))
  }
})

test_that("text matches across encodings, and broken text is refused", {
  cafe <- c("caf\u00e9", iconv("caf\u00e9", "UTF-8", "latin1"))
  expect_equal(kernel_matrix(kern_string(4), cafe), matrix(1, 2, 2))
  expect_equal(kernel_matrix(kern_text(), cafe), matrix(1, 2, 2))
  expect_equal(kernel_matrix(kern_set(), as.list(cafe)), matrix(1, 2, 2))
  Encoding(cafe) <- "UTF-8"
  expect_error(
    kernel_matrix(kern_string(), cafe), class = "bayeskern_error_text"
  )
})

test_that("the text kernel meets the contract", {
  words <- list(
    c("the", "cat", "the", "hat"), c("a", "cat"), character(),
    c("caf\u00e9", "42", "the"), "caf"
  )
  expect_kernel_contract(kern_text(FALSE), words, count_product)
  expect_kernel_contract(kern_text(), words, normalized(count_product))
  documents <- c(
    "The cat, THE hat!", " a\ncat", "...", "Caf\u00e9 42-the", "caf"
  )
  expect_identical(
    kernel_matrix(kern_text(), documents), kernel_matrix(kern_text(), words)
  )
})

path <- rbind(c(0, 1, 0), c(1, 0, 1), c(0, 1, 0))
graphs <- list(
  list(adjacency = path, labels = c("H", "O", "H")),
  list(adjacency = path, labels = c("O", "H", "H")),
  list(adjacency = 1 - diag(4), labels = c("H", "O", "H", "C")),
  list(adjacency = upper.tri(diag(3)), labels = c("H", "O", "H")),
  list(adjacency = matrix(0), labels = "O")
)

test_that("the graph kernel meets the contract", {
  subtrees <- function(graph) {
    all <- labels <- graph$labels
    for (round in 1:2) {
      labels <- vapply(seq_along(labels), function(node) {
        neighbours <- sort(labels[graph$adjacency[node, ] != 0])
        sprintf("%s(%s)", labels[node], toString(neighbours))
      }, "")
      all <- c(all, labels)
    }
    all
  }
  shared <- function(x, z) count_product(subtrees(x), subtrees(z))
  expect_kernel_contract(kern_graph(2, FALSE), graphs, shared)
  expect_kernel_contract(kern_graph(2), graphs, normalized(shared))
})

test_that("the order of a graph's nodes does not matter", {
  gram <- kernel_matrix(kern_graph(), list(path, path[c(2, 3, 1), c(2, 3, 1)]))
  expect_equal(gram, matrix(1, 2, 2))
})

test_that("igraph objects equal their adjacency matrices", {
  skip_if_not_installed("igraph")
  converted <- lapply(graphs, function(graph) {
    mode <- if (isSymmetric(graph$adjacency)) "undirected" else "directed"
    object <- igraph::graph_from_adjacency_matrix(graph$adjacency + 0, mode)
    igraph::set_vertex_attr(object, "label", value = graph$labels)
  })
  expect_identical(
    kernel_matrix(kern_graph(), converted), kernel_matrix(kern_graph(), graphs)
  )
})

test_that("an input or parameter of the wrong kind is named", {
  calls <- alist(
    "takes strings" = kernel_matrix(kern_string(), 1:3),
    "takes a list" = kernel_matrix(kern_set(), c("a", "b")),
    "not 3 columns" = kernel_matrix(kern_graph(), path),
    "is a list" = kernel_matrix(kern_rbf(1), list(1, 2)),
    "Each set" = kernel_matrix(kern_set(), list(c(1, NA))),
    "as a graph" = kernel_matrix(kern_graph(), list(path[-1, ])),
    labels = kernel_matrix(
      kern_graph(), list(list(adjacency = path, labels = 1))
    ),
    length = kern_string(0), method = kern_string(2, "gappy"),
    decay = kern_string(decay = 2), iterations = kern_graph(-1),
    normalize = kern_text(NA)
  )
  for (cause in names(calls)) {
    expect_error(eval(calls[[cause]]), cause, class = "bayeskern_error")
  }
})

test_that("rvm() tells promoters from their sequences", {
  skip_if_not_installed("kernlab")
  utils::data("promotergene", package = "kernlab", envir = environment())
  genes <- get("promotergene")
  sequences <- do.call(paste0, genes[-1])
  kernel <- kern_string(5)
  fold <- rep_len(1:10, nrow(genes))
  errors <- vapply(1:10, function(k) {
    fit <- rvm(sequences, genes$Class, kernel, subset = fold != k)
    sum(predict(fit, sequences[fold == k]) != genes$Class[fold == k])
  }, 0)
  expect_lte(sum(errors) / nrow(genes), 0.15)
})
