# Gaussian process classifiers on the tasks of a published table.
# nolint start: object_usage_linter. The helpers are in measure.R.

#' The four data sets of Kuss and Rasmussen (2005)
#'
#' @return Named list of lists of `x` and `y`.
kuss_datasets <- function() {
  crabs <- MASS::crabs
  list(
    Ionosphere = table_rows("Ionosphere", "mlbench", "Class"),
    Pima = table_rows("PimaIndiansDiabetes", "mlbench", "diabetes"),
    Crabs = list(x = data.matrix(crabs[-2]), y = crabs$sex),
    Sonar = table_rows("Sonar", "mlbench", "Class")
  )
}

#' Cross-validate a probit Gaussian process in ten folds
#'
#' @param rows List of `x` and `y`.
#' @param inference String.
#' @param seed Integer. It deals the folds.
#' @return Double vector: the error in percent, and the information in bits.
kuss_scores <- function(rows, inference, seed) {
  set.seed(seed)
  folds <- sample(rep_len(1:10, length(rows$y)))
  scores <- do.call(rbind, lapply(1:10, function(fold) {
    train <- folds != fold
    fit <- gaussian_process(
      rows$x[train, ], rows$y[train],
      link = "probit", inference = inference, intercept = FALSE
    )
    chances <- stats::predict(fit, rows$x[!train, ], "prob")
    true <- chances[cbind(seq_len(nrow(chances)), rows$y[!train])]
    shares <- proportions(table(rows$y[train]))
    cbind(100 * (true < 0.5), log2(true) - sum(shares * log2(shares)))
  }))
  colMeans(scores)
}

#' The table of Kuss and Rasmussen (2005), beside ours
#'
#' @return A data frame.
kuss_table <- function() {
  published <- list(
    laplace = rbind(c(8.84, 22.77, 2, 15.36), c(0.591, 0.252, 0.682, 0.439)),
    ep = rbind(c(7.99, 22.63, 2, 13.85), c(0.661, 0.253, 0.908, 0.537)),
    variational = matrix(NA, 2, 4)
  )
  datasets <- kuss_datasets()
  cells <- expand.grid(method = 1:3, data = 1:4)
  table_of(asplit(cells, 1), function(cell) {
    inference <- names(published)[cell[1]]
    rows <- datasets[[cell[2]]]
    ours <- rowMeans(sapply(1:3, function(k) kuss_scores(rows, inference, k)))
    theirs <- published[[inference]][, cell[2]]
    list(
      Data = names(datasets)[cell[2]], Inference = inference,
      "Error, %" = round(ours[1], 2), Published = theirs[1],
      "Information, bits" = round(ours[2], 3), Published = theirs[2]
    )
  })
}
# nolint end
