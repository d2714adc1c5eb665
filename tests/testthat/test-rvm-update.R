# A held fit to the first rows of a task, with all its rows and test data.
growing_case <- function(task, first, count, ...) {
  withr::local_seed(1)
  x <- case_inputs(count + 2000)
  data <- data.frame(x, y = case_outcome(task, x))
  link <- if (task == "probit") "probit" else "logit"
  fit_rows <- function(rows) {
    rvm(y ~ ., data[rows, ], kern_rbf(0.8), link = link, ...)
  }
  list(
    fit = fit_rows(seq_len(first)), fit_rows = fit_rows,
    data = data[seq_len(count), ], test = data[-seq_len(count), ]
  )
}

# The kernel's columns and the intercept, from the index of each vector alone.
columns_by_index <- function(fit, x, first) {
  x <- scale(x, colMeans(first), apply(first, 2, sd))
  centres <- x[relevance_vectors(fit)$index, , drop = FALSE]
  cbind(1, kernel_matrix(kern_rbf(0.8), x[complete.cases(x), ], centres))
}

test_that("added rows give a fit as good as a new one", {
  for (task in case_tasks) {
    case <- growing_case(task, 600, 900)
    whole <- contract_loss(case$fit_rows(1:900), case$test)
    for (batches in list(list(601:900), split(601:900, gl(6, 50)))) {
      fit <- case$fit
      for (rows in batches) fit <- add_observations(fit, case$data[rows, ])
      expect_equal(nobs(fit), 900)
      expect_true(converged(fit))
      expect_lt(contract_loss(fit, case$test), 1.02 * whole)
    }
  }
})

test_that("a few rows in a new place bring vectors there", {
  case <- growing_case("regression", 700, 700)
  far <- transform(case$data[1:50, ], a = 9 + a / 10, b = b / 10, y = y + 20)
  fit <- add_observations(case$fit, far)
  expect_output(print(fit), "a pool of 50 of the 750")
  expect_true(any(relevance_vectors(fit)$index > 700))
  expect_lt(abs(mean(predict(fit, far) - far$y)), 0.3)
})

test_that("the posterior is that of all the rows, at the vectors' indices", {
  case <- growing_case("regression", 60, 900)
  data <- case$data
  data$a[c(3, 599, 600, 601, 650, 700)] <- NA
  data$y[640:650] <- data$y[640:650] + 5
  fit <- rvm(y ~ ., data[1:600, ], kern_rbf(0.8), subset = 1:590)
  for (rows in list(601:650, integer(), 651:699, 700, 701:900)) {
    fit <- add_observations(fit, data[rows, ])
  }
  expect_gt(max(relevance_vectors(fit)$index), 700)
  data$a[591:600] <- NA
  first <- na.omit(data[1:600, ])
  phi <- columns_by_index(fit, data[1:2], first[1:2])
  y <- na.omit(data)$y
  expect_close(fitted(fit), phi %*% coef(fit))
  alpha <- weight_table(fit)$alpha
  phi <- phi[, is.finite(alpha)]
  prior <- diag(1 / alpha[is.finite(alpha)])
  expect_close(
    log_evidence(fit),
    textbook_regression(phi, y - mean(first$y), prior, sigma(fit))$log_evidence
  )
})

test_that("after a brief search, a classifier is at its mode", {
  case <- growing_case("logit", 600, 650)
  fit <- add_observations(case$fit, case$data[601:650, ])
  phi <- columns_by_index(fit, case$data[1:2], case$data[1:600, 1:2])
  weights <- weight_table(fit)
  kept <- is.finite(weights$alpha)
  slope <- crossprod(phi, (case$data$y == "yes") - plogis(phi %*% coef(fit)))
  expect_close(slope[kept], (weights$alpha * weights$weight)[kept], 1e-5)
})

test_that("the kernel and a held noise stay, and a learned noise moves", {
  case <- growing_case("regression", 60, 200)
  more <- transform(case$data[111:200, ], y = y + 3 * (-1)^(1:90))
  learned <- rvm(y ~ ., case$data[1:110, ])
  fit <- add_observations(learned, more)
  expect_identical(hyperparameters(fit)[1:2], hyperparameters(learned)[1:2])
  expect_gt(sigma(fit), 2 * sigma(learned))
  held <- rvm(y ~ ., case$data[1:60, ], kern_rbf(1), noise_sd = 2)
  expect_equal(sigma(add_observations(held, more)), 2)
})

test_that("an outcome that was constant can start to vary", {
  fit <- rvm(dist ~ speed, transform(cars[c(1, 25, 50), ], dist = 40))
  fit <- add_observations(fit, cars)
  expect_gt(cor(predict(fit, cars), cars$dist), 0.7)
})

test_that("a batch may bring a class, or have only one", {
  data <- transform(iris, Species = as.ordered(Species))
  for (late in levels(data$Species)) {
    first <- data[data$Species != late, ]
    for (given in list(first, droplevels(first))) {
      two <- rvm(Species ~ ., given, kern_rbf(2), class_weights = "balanced")
      fit <- add_observations(two, data[data$Species == late, ])
      expect_lt(mean(as.character(predict(fit, data)) != data$Species), 0.05)
      expect_s3_class(predict(fit), "ordered")
    }
  }
  odd <- transform(iris[1:20, ], Petal.Width = 6, Species = "odd")
  fit <- add_observations(rvm(Species ~ ., iris, kern_rbf(2)), odd)
  expect_identical(as.character(predict(fit, odd)), odd$Species)
  expect_lt(mean(predict(fit, iris) != as.character(iris$Species)), 0.05)
})

test_that("a rejected batch leaves the fit as it was", {
  case <- growing_case("probit", 60, 70)
  before <- serialize(case$fit, NULL)
  add <- function(...) add_observations(case$fit, transform(case$data, ...))
  expect_refusal(add(y = "third"), "probit")
  expect_refusal(add(y = a), "not a class", "type")
  expect_refusal(add(a = Inf), "`a`", "value")
  expect_refusal(add(b = NULL), "`b`", "column")
  expect_identical(serialize(case$fit, NULL), before)
})

test_that("every solver, a basis and a string kernel take more rows", {
  settings <- list(
    list(basis = basis_linear()), list(control = rvm_control(candidates = 30)),
    list(control = rvm_control(candidates = "all")),
    list(control = rvm_control("reestimate"), hyperprior = c(1e-4, 1e-4))
  )
  for (setting in settings) {
    case <- do.call(growing_case, c("regression", 40, 150, setting))
    more <- case$data[41:150, ]
    fit <- add_observations(case$fit, more, weights = rep(2, 110))
    whole <- contract_loss(case$fit_rows(1:150), case$test)
    expect_lt(contract_loss(fit, case$test), 1.1 * whole)
  }
  words <- c(outer(c("ab", "ba", "aa", "cd", "dc", "cc"), letters, paste0))
  y <- grepl("^[ab]", words)
  fit <- rvm(words[1:24], y[1:24], kern_string(1))
  fit <- add_observations(fit, words[-(1:12)], y[-(1:12)])
  expect_identical(unname(predict(fit, words)), factor(y))
})

test_that("a precomputed kernel takes no rows", {
  gram <- kernel_matrix(kern_rbf(5), cars["speed"])
  fit <- rvm(gram, cars$dist, kern_precomputed())
  expect_refusal(add_observations(fit, gram, cars$dist), "again", "unsupported")
})
