# The contract that every kernel meets.
#
# `inputs` are as the user gives them, and `definition` is k(x, z) for two of
# them in plain R. `valid` says whether the kernel claims to be positive
# semidefinite.
expect_kernel_contract <- function(kernel, inputs, definition, valid = TRUE) {
  gram <- kernel_matrix(kernel, inputs)
  testthat::expect_equal(gram, by_definition(definition, inputs))
  testthat::expect_equal(gram, t(gram), tolerance = 1e-12)
  if (valid) testthat::expect_true(check_kernel(kernel, inputs)$valid)

  file <- withr::local_tempfile()
  saveRDS(kernel, file)
  testthat::expect_identical(kernel_matrix(readRDS(file), inputs), gram)

  given <- given_inputs(list(x = inputs), input_readers(kernel))
  design <- new_design(kernel, NULL, given$sets[[1]], given$blueprint)
  expect_consistent_blocks(design$kernel, design$centres, gram)
  expect_kernel_gradient(design$kernel, design$centres)
}

by_definition <- function(definition, inputs) {
  each <- if (is.null(dim(inputs))) {
    as.list(inputs)
  } else {
    lapply(seq_len(nrow(inputs)), function(row) inputs[row, ])
  }
  pair <- Vectorize(function(i, j) definition(each[[i]], each[[j]]))
  unname(outer(seq_along(each), seq_along(each), pair))
}

# The diagonal, and any block, are those of the whole, whatever the threads and
# instructions. The block is large enough to be split both ways.
expect_consistent_blocks <- function(kernel, x, gram) {
  diagonal <- feature_diagonal(kernel, features_of(kernel, x))
  testthat::expect_equal(diagonal, diag(gram), tolerance = 1e-12)

  rows <- rep_len(rev(seq_len(nrow(x))), 261)
  columns <- rep_len(c(3, 1, 4), 50)
  block <- function(rows, columns, ...) {
    withr::local_options(list(...))
    kernel_values(kernel, take_rows(x, rows), take_rows(x, columns))
  }
  threaded <- block(rows, columns, bayeskern.threads = 2)
  testthat::expect_equal(threaded, gram[rows, columns], tolerance = 1e-12)
  testthat::expect_identical(
    block(rows, columns, bayeskern.threads = 1), threaded
  )
  testthat::expect_equal(
    block(1:3, 2:4, bayeskern.instructions = "scalar"), gram[1:3, 2:4]
  )
  testthat::expect_identical(dim(block(integer(), 1:2)), c(0L, 2L))
  testthat::expect_identical(dim(block(1:2, integer())), c(2L, 0L))
}

# The gradient by log hyperparameter matches central differences.
expect_kernel_gradient <- function(kernel, x) {
  left <- take_rows(x, -1)
  right <- take_rows(x, c(4, 1, 2))
  sensitivity <- matrix(cos(seq_len(3 * nrow(left))), nrow(left))
  values <- kernel_parameters(kernel)$value
  testthat::expect_identical(anyDuplicated(names(values)), 0L)

  moved <- function(place, step) {
    values[place] <- values[place] * exp(step)
    sum(
      sensitivity * kernel_values(with_parameters(kernel, values), left, right)
    )
  }
  differences <- vapply(seq_along(values), function(place) {
    (moved(place, 1e-5) - moved(place, -1e-5)) / 2e-5
  }, 0)
  sources <- as_sources(list(bind_kernel(kernel, left, right)))
  gradient <- call_core(cpp_design_gradient, sources, sensitivity)
  testthat::expect_equal(gradient, differences, tolerance = 1e-6)
}

# Nine points in three columns, two of them equal.
kernel_points <- function() {
  x <- matrix(1.5 * sin(seq_len(27)^2), 9, dimnames = list(NULL, letters[1:3]))
  x[9, ] <- x[2, ]
  x
}

plain_rbf <- function(x, z, lengthscale) {
  exp(-sum(((x - z) / lengthscale)^2) / 2)
}

# A definition divided by the root of its two diagonal values.
normalized <- function(definition) {
  function(x, z) {
    size <- sqrt(definition(x, x) * definition(z, z))
    if (size > 0) definition(x, z) / size else 0
  }
}

coin_model <- function() {
  list(
    initial = c(0.3, 0.7), transition = rbind(c(0.9, 0.1), c(0.2, 0.8)),
    emission = cbind(H = c(0.5, 0.85), T = c(0.5, 0.15))
  )
}

# The probability that one path emits all the strings, summed over every path.
over_all_paths <- function(model, strings) {
  symbols <- do.call(rbind, strsplit(strings, ""))
  paths <- expand.grid(rep(list(seq_along(model$initial)), ncol(symbols)))
  sum(apply(paths, 1, function(path) {
    emitted <- cbind(
      path[col(symbols)], match(symbols, colnames(model$emission))
    )
    moves <- cbind(path[-length(path)], path[-1])
    prod(
      model$initial[path[1]], model$transition[moves], model$emission[emitted]
    )
  }))
}
