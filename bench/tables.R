# Thirty-three public tables, on which accuracy and honesty are judged against a
# tuned SVM. Its scores on the same folds are in svm-scores.csv.
# nolint start: object_usage_linter. The helpers are in other files.

regression_tables <- list(
  boston = dataset("MASS", "Boston", "medv"),
  concrete = dataset("modeldata", "concrete", "compressive_strength"),
  quakes = dataset("datasets", "quakes", "depth"),
  mcycle = dataset("MASS", "mcycle", "accel"),
  servo = dataset("mlbench", "Servo", "Class", transform = as.numeric),
  ozone = dataset("mlbench", "Ozone", "V4", c("V1", "V2", "V3", "V9")),
  meats = dataset("modeldata", "meats", "fat", c("water", "protein")),
  biomass = dataset("modeldata", "biomass", "HHV", c("sample", "dataset")),
  sacramento = dataset(
    "modeldata", "Sacramento", "price", c("city", "zip"), log
  ),
  cpus = dataset("MASS", "cpus", "perf", c("name", "estperf"), log),
  ames = function() {
    ames <- package_data("modeldata", "ames")
    is_rare <- function(v) is.factor(v) && min(table(droplevels(v))) < 25
    with_target(ames, "Sale_Price", names(Filter(is_rare, ames)), log)
  },
  airquality = dataset("datasets", "airquality", "Ozone"),
  friedman = function() {
    set.seed(1)
    rows <- mlbench::mlbench.friedman1(600)
    data.frame(rows$x, target = rows$y)
  },
  carprices = dataset("modeldata", "car_prices", "Price"),
  chicago = function() {
    with_target(package_data("modeldata", "Chicago")[1:49], "ridership")
  }
)

class_tables <- list(
  pima = dataset("mlbench", "PimaIndiansDiabetes", "diabetes"),
  sonar = dataset("mlbench", "Sonar", "Class"),
  ionosphere = dataset("mlbench", "Ionosphere", "Class", "V2"),
  spam = dataset("kernlab", "spam", "type"),
  cells = dataset("modeldata", "cells", "class", "case"),
  churn = dataset("modeldata", "mlc_churn", "churn", "state"),
  credit = dataset("modeldata", "credit_data", "Status", "Marital"),
  musk = dataset("kernlab", "musk", "Class"),
  votes = dataset("mlbench", "HouseVotes84", "Class"),
  biopsy = dataset("MASS", "biopsy", "class", "ID"),
  ad = dataset("modeldata", "ad_data", "Class", "Genotype"),
  vehicle = dataset("mlbench", "Vehicle", "Class"),
  vowel = dataset("mlbench", "Vowel", "Class", "V1"),
  glass = dataset("mlbench", "Glass", "Type"),
  dna = function() {
    dna <- package_data("mlbench", "DNA")
    dna[1:180] <- lapply(dna[1:180], function(column) as.numeric(column) - 1)
    structure(with_target(dna, "Class"), most_rows = 1200)
  },
  satellite = dataset("mlbench", "Satellite", "classes"),
  hpc = dataset("modeldata", "hpc_data", "class"),
  scat = dataset(
    "modeldata", "scat", "Species",
    c("Month", "Year", "Taper", "TI", "Diameter")
  )
)

#' A sample of a table's rows, in which labels are unordered factors
#'
#' @param data A data frame. It may have `most_rows`, in place of 1,500.
#' @return A data frame.
sampled_table <- function(data) {
  rows <- min(nrow(data), c(attr(data, "most_rows"), 1500)[1])
  labels <- !vapply(data, function(v) is.numeric(v) || inherits(v, "Date"), NA)
  data[labels] <- lapply(data[labels], factor, ordered = FALSE)
  set.seed(7)
  droplevels(data[sample(nrow(data), rows), ])
}

#' Score a fit on held-out rows
#'
#' @param fit A fit.
#' @param test A data frame with a `target`.
#' @return Double vector: the squared error or the error rate, the mean negative
#'   log density or probability, and the coverage of 95% prediction intervals.
held_out_scores <- function(fit, test) {
  truth <- test$target
  if (is.factor(truth)) {
    chances <- predict(fit, test, type = "prob")
    own <- pmax(chances[cbind(seq_along(truth), truth)], 1e-6)
    wrong <- max.col(chances, "first") != as.integer(truth)
    return(c(loss = mean(wrong), nll = -mean(log(own)), cover = NA))
  }
  band <- predict(fit, test, interval = "prediction")
  sd <- (band[, "upr"] - band[, "lwr"]) / (2 * qnorm(0.975))
  c(
    loss = mean((truth - band[, "fit"])^2),
    nll = -mean(dnorm(truth, band[, "fit"], sd, log = TRUE)),
    cover = mean(band[, "lwr"] <= truth & truth <= band[, "upr"])
  )
}

#' The mean scores on five folds of a table; above 900 rows, on the first two
#'
#' @param data A data frame from `sampled_table()`.
#' @param score Function of the training and the test rows that returns a named
#'   double vector.
#' @return Named double vector.
fold_means <- function(data, score) {
  # Sampling a table uses the generator, so it must come before the seed.
  count <- nrow(data)
  set.seed(1)
  fold <- sample(rep_len(1:5, count))
  scores <- lapply(if (count > 900) 1:2 else 1:5, function(k) {
    score(data[fold != k, ], data[fold == k, ])
  })
  rowMeans(do.call(cbind, scores))
}

#' How often the tuned SVM is within 1.96 times its cross-validated RMSE
#'
#' @return A data frame.
svm_cover_table <- function() {
  covers <- vapply(regression_tables, function(table) {
    fold_means(sampled_table(table()), function(training, test) {
      inputs <- setdiff(names(test), "target")
      task <- encoded_task(
        list(x = training[inputs], y = training$target, x_test = test[inputs])
      )
      svm <- tuned_svm(task$x, task$y)
      errors <- abs(stats::predict(svm, task$x_test) - test$target)
      limit <- qnorm(0.975) * sqrt(svm$validation_error)
      c(cover = mean(errors <= limit))
    })
  }, 0)
  data.frame(
    Model = "SVM", "Mean cover" = round(mean(covers), 3),
    "Least cover" = round(min(covers), 3), check.names = FALSE
  )
}

#' Score a model on the folds of a table
#'
#' @param data A data frame from `sampled_table()`.
#' @param model A function such as `rvm()`.
#' @return Named double vector: `loss` (the RMSE or the error rate), `nll`,
#'   `cover`, and an RVM's number of `vectors`.
table_scores <- function(data, model) {
  scores <- fold_means(data, function(training, test) {
    fit <- suppressWarnings(model(target ~ ., training))
    vectors <- if (inherits(fit, "bayeskern_rvm")) vector_count(fit) else NA
    c(held_out_scores(fit, test), vectors = vectors)
  })
  if (is.numeric(data$target)) scores[["loss"]] <- sqrt(scores[["loss"]])
  scores
}

#' Set one model's scores beside the SVM's, and sum them up in a last row
#'
#' @param scores Double matrix with a named row from `table_scores()` for each
#'   table.
#' @param classifies Logical.
#' @return A data frame.
against_svm_scores <- function(scores, classifies) {
  svm <- utils::read.csv("svm-scores.csv", row.names = 1)[rownames(scores), ]
  # A point is added to error rates, which can be 0.
  floor <- 0.01 * classifies
  ratios <- cbind(
    (scores[, "loss"] + floor) / (svm$loss + floor),
    if (classifies) scores[, "nll"] / svm$nll,
    if (!anyNA(scores[, "vectors"])) scores[, "vectors"] / svm$vectors
  )
  colnames(ratios) <- utils::head(
    c(if (classifies) c("error", "log loss") else "RMSE", "vectors"),
    ncol(ratios)
  )
  table <- rbind(ratios, Mean = exp(colMeans(log(ratios))))
  if (!classifies) {
    honesty <- cbind(
      "density gain" = svm$nll - scores[, "nll"], cover = scores[, "cover"]
    )
    table <- cbind(table, rbind(honesty, colMeans(honesty)))
  }
  as.data.frame(round(table, 3))
}

known_scores <- new.env()

#' Score a model on some tables, or recall its scores from earlier in this run
#'
#' @param tables `regression_tables` or `class_tables`.
#' @param model String. The name of a model.
#' @param kernel A kernel.
#' @return Double matrix with a named row from `table_scores()` for each table.
model_scores <- function(tables, model, kernel = kern_rbf()) {
  key <- paste(names(tables)[1], model, format(kernel))
  if (is.null(known_scores[[key]])) {
    known_scores[[key]] <- t(sapply(tables, function(read) {
      table_scores(sampled_table(read()), function(...) get(model)(..., kernel))
    }))
  }
  known_scores[[key]]
}

#' The RVM and the process on some tables
#'
#' @inheritParams model_scores
#' @param models Named character vector.
#' @return A data frame. With another kernel than `kern_rbf()`, it has the ratio
#'   of each loss to that model's with `kern_rbf()`.
accuracy_table <- function(tables, kernel = kern_rbf(),
                           models = c(RVM = "rvm", GP = "gaussian_process")) {
  classifies <- identical(names(tables), names(class_tables))
  parts <- lapply(models, function(model) {
    part <- against_svm_scores(model_scores(tables, model, kernel), classifies)
    if (!identical(kernel, kern_rbf())) {
      usual <- against_svm_scores(model_scores(tables, model), classifies)
      part[["/ kern_rbf()"]] <- round(part[[1]] / usual[[1]], 2)
    }
    part
  })
  table <- cbind(Table = rownames(parts$RVM), do.call(cbind, parts))
  stats::setNames(table, sub(".", " ", names(table), fixed = TRUE))
}

#' The time of `kern_auto()` and of tuning an SVM, on every third table
#'
#' Each has four fifths of its rows, as in a fold.
#'
#' @return A data frame.
auto_time_table <- function() {
  tables <- c(regression_tables, class_tables)[c(TRUE, FALSE, FALSE)]
  seconds <- rowSums(sapply(tables, function(read) {
    data <- sampled_table(read())
    data <- data[seq_len(nrow(data)) %% 5 != 0, ]
    fit <- function(model, kernel) {
      suppressWarnings(model(target ~ ., data, kernel))
    }
    x <- fit(rvm, kern_rbf(1e6))$training$x
    race(rounds = 1, at_least = 0, list(
      SVM = function() tuned_svm(x, data$target),
      RVM = function() fit(rvm, kern_auto()),
      Process = function() fit(gaussian_process, kern_auto())
    ))$seconds
  }))
  data.frame(
    Model = names(seconds), Seconds = round(seconds),
    "Of the SVM's" = round(seconds / seconds[["SVM"]], 2),
    "at most" = c(NA, 0.05, 0.1), check.names = FALSE
  )
}
# nolint end
