write_chunks <- function(tables, frame = parent.frame()) {
  folder <- withr::local_tempdir(.local_envir = frame)
  files <- file.path(folder, sprintf("part {%d}.csv", seq_along(tables)))
  Map(utils::write.csv, tables, files, row.names = FALSE, na = "")
  files
}

# Shrinks the sample until `frame` exits, so that `many` rows are beyond it.
local_small_sample <- function(frame = parent.frame()) {
  set_size <- function(size) {
    utils::assignInNamespace("chunk_sample_rows", size, "bayeskern")
  }
  before <- asNamespace("bayeskern")$chunk_sample_rows
  withr::defer(set_size(before), frame)
  set_size(400)
}
many <- 1000

test_that("chunks are checked, and print without being read", {
  expect_refusal(data_chunks(character(), read.csv), "is empty", "argument")
  expect_refusal(data_chunks(iris, identity), "vector or a list", "argument")
  expect_refusal(data_chunks(1:2, "read.csv"), "a function", "argument")
  printed <- capture.output(data_chunks(c(letters, z = "last"), stop))
  expect_identical(printed[c(1, 2, 6)], c(
    "Data in 27 chunks:", "  1 (\"a\")", "  27 (\"z\")"
  ))
})

test_that("a few rows in files give the stripped fit to all of them", {
  data <- sorted_rows(300)
  data$b[c(7, 250)] <- NA
  tables <- c(list(data[0, ]), split(data, rep(1:3, c(1, 99, 200))))
  tables[[3]] <- rev(tables[[3]])
  chunks <- data_chunks(write_chunks(tables), read.csv)
  data <- do.call(rbind, lapply(chunks$sources, read.csv))
  for (model in c(rvm, bayes_lm)) {
    whole <- model(y ~ splines::ns(a, 3) + b + g, data, weights = w)
    fit <- model(y ~ splines::ns(a, 3) + b + g, chunks, weights = w)
    expect_identical(coef(fit), coef(whole))
    expect_identical(
      predict(fit, data, interval = "prediction"),
      predict(whole, data, interval = "prediction")
    )
    expect_output(print(fit), "2 rows dropped.*4, read in 2 passes.*stripped")
    expect_refusal(fitted(fit), "stripped", "stripped")
  }
})

test_that("a column may be blank in one file, or whole there", {
  data <- data.frame(
    x = c(1:20, 20:1 + 0.5), g = rep(c(NA, "p", "q", "p"), each = 10),
    day = as.Date("2020-01-01") + c(rep(NA, 10), 1:30), y = sin(1:40)
  )
  read <- function(file) {
    rows <- read.csv(file, stringsAsFactors = TRUE)
    if (!all(is.na(rows$day))) rows$day <- as.Date(rows$day)
    rows
  }
  chunks <- data_chunks(write_chunks(split(data, rep(1:4, each = 10))), read)
  expect_warning(fit <- bayes_lm(y ~ ., chunks), "chunk 1.*`g` and `day`")
  expect_equal(coef(fit), coef(bayes_lm(y ~ ., data)), tolerance = 1e-6)
})

test_that("a chunk that is unreadable or unlike the others is named", {
  data <- data.frame(x = 1:9, sex = c("F", "M", "F"), y = sin(1:9))
  fit_with <- function(second, formula = y ~ x + sex) {
    files <- write_chunks(list(data, second))
    bayes_lm(formula, data_chunks(files, read.csv))
  }
  named <- "chunk 2 \\(.*part \\{2\\}.csv.*"
  expect_chunk_error(fit_with(data[-1]), paste0(named, "lacks `x`"))
  expect_chunk_error(
    fit_with(cbind(data, z = 1), y ~ .), paste0(named, "has `z`")
  )
  expect_chunk_error(
    fit_with(transform(data, x = "n/a")), paste0("`x` holds cat.*", named)
  )
  expect_chunk_error(
    fit_with(data[data$sex == "F", ]), paste0("TRUE and FALSE in ", named)
  )
  expect_chunk_error(
    fit_with(transform(data, y = 1 / (x - 4))), paste0(named, "Inf in row 4")
  )
  expect_chunk_error(
    bayes_lm(y ~ x, data_chunks(c(write_chunks(list(data)), "no"), read.csv)) |>
      suppressWarnings(),
    "chunk 2 \\(\"no\"\\): It cannot be read"
  )
  expect_chunk_error(
    bayes_lm(y ~ x, data_chunks(list(data, NULL), identity)),
    "chunk 2: `read` must give a data frame"
  )
  ranked <- function(levels) transform(data, sex = ordered(sex, levels))
  tables <- list(ranked(c("F", "M")), ranked(c("M", "F")))
  expect_chunk_error(
    bayes_lm(y ~ sex, data_chunks(tables, identity)), "levels M, F in chunk 2"
  )
  expect_refusal(
    bayes_lm(y ~ x, data_chunks(list(data[0, ]), identity)), "empty", "rows"
  )
})

test_that("a chunk that changes between passes is named", {
  local_small_sample()
  for (count in c(100, many)) {
    readings <- 0
    read <- function(data) {
      if (data$g[nrow(data)] == "last") {
        readings <<- readings + 1
        data$y[1] <- data$y[1] + 1e-9 * readings
      }
      data
    }
    chunks <- in_chunks(sorted_rows(count), 2, read)
    expect_chunk_error(bayes_lm(y ~ a, chunks), "chunk 2: It has changed")
  }
  unseeded <- function(place) data.frame(x = runif(9), y = runif(9))
  expect_chunk_error(bayes_lm(y ~ x, data_chunks(1:2, unseeded)), "set a seed")
})

test_that("what `read` says arrives once, and the seed is left alone", {
  withr::local_seed(1)
  before <- .Random.seed
  read <- function(place) {
    if (place == 1) warning("odd {line}")
    set.seed(place)
    data.frame(x = runif(9), y = runif(9))
  }
  expect_identical(
    capture_warnings(bayes_lm(y ~ x, data_chunks(1:2, read))),
    "In chunk 1: odd {line}"
  )
  expect_identical(.Random.seed, before)
})

test_that("what cannot be done a chunk at a time is refused", {
  data <- sorted_rows(100)
  chunks <- in_chunks(data)
  refused <- function(code) expect_refusal(code, "data_chunks", "unsupported")
  refused(gaussian_process(y ~ a, chunks))
  refused(rvm(cbind(y, b) ~ a, chunks))
  refused(rvm(y ~ a, chunks, family = family_varying_noise()))
  refused(rvm(y ~ a, chunks, control = rvm_control("reestimate")))
  refused(rvm(y ~ a, chunks, control = rvm_control(candidates = "all")))
  refused(rvm(y ~ a, chunks, repeats = "once"))
  refused(rvm(y ~ g, chunks, kern_string()))
  expect_refusal(rvm(chunks, data$y), "needs a formula", "argument")
  expect_refusal(rvm(y ~ a, chunks, weights = 1:20), "columns", "argument")
  expect_refusal(rvm(y ~ I(a - mean(a)), chunks), "each chunk", "formula")
  expect_refusal(rvm(y ~ a, chunks, weights = w / max(w)), "each", "formula")
  expect_refusal(rvm(y ~ a, chunks, subset = !duplicated(b)), "each", "formula")
  refused(predict(bayes_lm(y ~ a, chunks), chunks))
  expect_refusal(rvm(y ~ depth, chunks), "Cannot find.*depth", "column")

  chunks <- in_chunks(transform(data, a = replace(a, 50, NA)))
  expect_refusal(rvm(y ~ a, chunks, na.action = na.fail), "`a`", "missing")
  fill <- function(table) replace(table, is.na(table), 0)
  refused(rvm(y ~ a, chunks, na.action = fill))
})

test_that("a linear model of chunks equals that of all the rows", {
  local_small_sample()
  data <- sorted_rows(many)
  data$b[c(3, 600)] <- NA
  data$year <- 2000 + ceiling(seq_len(many) / 200)
  data$rare <- replace(double(many), 123, 1)
  new <- data[c(1, 400, many), ]
  calls <- alist(
    bayes_lm(y ~ a + b * g + rare + factor(year)),
    bayes_lm(y ~ a + g, weights = w),
    bayes_lm(y ~ a + g, weights = w, repeats = "count"),
    bayes_lm(y ~ a, weights = (w + 10) / 30, subset = g != "v"),
    bayes_lm(y ~ a + g, precision = w + 1),
    bayes_lm(y ~ a + w, scale = FALSE, intercept = FALSE),
    bayes_lm(y ~ a + b, basis = basis_polynomial(2), alpha = 2, noise_sd = 3),
    bayes_lm(y ~ a, prior_mean = c(1, 2), prior_cov = diag(2) / 1e4)
  )
  for (call in calls) {
    whole <- eval(`$<-`(call, "data", quote(data)))
    fit <- eval(`$<-`(call, "data", quote(in_chunks(data))))
    for (part in c(coef, vcov, logLik, log_evidence, hyperparameters, nobs)) {
      expect_equal(part(fit), part(whole), tolerance = 1e-5)
    }
    limits <- function(fit) {
      suppressWarnings(predict(fit, new, interval = "prediction"))
    }
    expect_equal(limits(fit), limits(whole), tolerance = 1e-6)
  }

  # A term that is fixed on a sample spans the same curves, and a search for the
  # precisions ends within its tolerance.
  formula <- y ~ poly(a, 2) + poly(year, 2) + scale(w)
  for (ard in c(FALSE, TRUE)) {
    expect_equal(
      predict(bayes_lm(formula, in_chunks(data), ard = ard), new),
      predict(bayes_lm(formula, data, ard = ard), new),
      tolerance = 1e-3
    )
  }
})

test_that("terms are fixed on rows from each chunk in proportion to its size", {
  data <- sorted_rows(beyond_sample)
  tables <- split(data, pmin(ceiling(seq_len(beyond_sample) / 200), 50))
  fit <- bayes_lm(y ~ splines::ns(a, 4), data_chunks(tables, identity))
  knots <- fit$training$blueprint$expressions[[1]]$knots
  expect_equal(unname(knots), c(-1.5, 0, 1.5), tolerance = 0.05)
})

test_that("a sample favours rare classes, and stands for all the rows", {
  local_small_sample()
  data <- sorted_rows(10000)
  data$class <- cut(data$a, c(-3, -2.97, 0, 3), c("rare", "low", "high"))
  chunks <- in_chunks(data, 7)
  training <- stub_model(class ~ b + g, chunks, class_weights = "balanced")
  y <- training$response$y
  expect_equal(length(y), 380, tolerance = 0.05)
  expect_gt(sum(y == "rare"), 20)
  expect_identical(y, data$class[training$rows])
  expect_close(tapply(training$chunks$multiples, y, sum), table(data$class))
  whole <- stub_model(class ~ b + g, data, class_weights = "balanced")
  expect_equal(training$class_weights, whole$class_weights)
  expect_equal(training$x, whole$x[training$rows, ], tolerance = 1e-6)

  data$y[5001] <- 1e6
  expect_lt(max(stub_model(y ~ a, in_chunks(data))$response$y), 100)
  few <- stub_model(y ~ a, in_chunks(data), subset = a > 2.9)
  expect_identical(few$rows, which(data$a > 2.9))
  expect_refusal(
    stub_model(y ~ factor(b), in_chunks(data)), "400 levels", "identifier"
  )
})

test_that("code sees a chunk's columns as they are among all the rows", {
  local_small_sample()
  for (count in c(300, 2 * many)) {
    tables <- lapply(split(sorted_rows(count), ~g), transform, g = factor(g))
    tables <- Map(cbind, tables, k = list(1e5, 200000L, 3e5))
    tables$last$w <- NA
    data <- do.call(rbind, tables)
    calls <- alist(
      bayes_lm(y ~ a, subset = as.integer(g) == 2),
      bayes_lm(y ~ a, weights = c(1, 3, 1)[g]),
      bayes_lm(y ~ factor(k), weights = w)
    )
    for (call in calls) {
      whole <- eval(`$<-`(call, "data", quote(data)))
      call$data <- quote(data_chunks(tables, identity))
      warning <- if ("w" %in% all.vars(call)) "missing values in `w`" else NA
      expect_warning(fit <- eval(call), warning)
      expect_equal(coef(fit), coef(whole), tolerance = 1e-5)
    }
  }
})

test_that("a far value in one chunk is pointed out", {
  local_small_sample()
  data <- sorted_rows(many)
  data$a[312] <- 1e6
  expect_warning(
    rvm(y ~ a, in_chunks(data), kern_rbf(1)), "`a` has 1 value far",
    class = "bayeskern_warning_outliers"
  ) |> suppressWarnings()
})

test_that("a cluster gives the serial fit, and reads every chunk itself", {
  local_small_sample()
  data <- sorted_rows(many)
  chunks <- in_chunks(transform(data, class = y > 0), 9)
  expect_same_on_cluster(function() {
    list(rvm(class ~ a, chunks)[-2], bayes_lm(y ~ a + g, chunks)[-2])
  })

  local_cluster()
  session <- Sys.getpid()
  elsewhere <- function(data) if (Sys.getpid() != session) data
  expect_equal(nobs(bayes_lm(y ~ a, in_chunks(data[1:90, ], 9, elsewhere))), 90)
  dying <- function(data) if (data$g[1] == "last") quit("no") else data
  chunks <- data_chunks(split(data, data$g != "last")[2:1], dying)
  expect_refusal(suppressWarnings(bayes_lm(y ~ a, chunks)), "died", "worker")
})

test_that("a job reports its passes, and can be stopped between chunks", {
  local_small_sample()
  chunks <- in_chunks(sorted_rows(many), 2)
  verbose <- rvm_control(verbose = TRUE)
  messages <- capture_messages(rvm(y ~ a, chunks, control = verbose))
  expect_match(messages, "Pass 3 \\(.*weights?\\): chunk 2 of 2", all = FALSE)

  interrupt <- structure(list(), class = c("interrupt", "condition"))
  chunks$read <- function(data) stop(interrupt)
  expect_true(tryCatch(rvm(y ~ a, chunks), interrupt = function(signal) TRUE))
})

test_that("columns that the formula does not use may differ between chunks", {
  parts <- unname(split(trees, rep(1:3, c(10, 10, 11))))
  whole <- coef(bayes_lm(Volume ~ Girth + Height, trees))
  for (place in 1:3) {
    own <- replace(parts, place, list(cbind(parts[[place]], note = "new")))
    fit <- bayes_lm(Volume ~ Girth + Height, data_chunks(own, identity))
    expect_close(coef(fit), whole)
  }
})

test_that("a chunk that loses every row is named once, with the cause", {
  parts <- split(trees, rep(c("ash", "elm", "oak"), c(10, 10, 11)))
  parts$elm$Height <- NA
  parts$elm$Girth[1] <- NA
  chunks <- data_chunks(parts, identity)
  named <- "elm.*dropped, for missing values in `Height`[.]"
  said <- capture_warnings(fit <- bayes_lm(Volume ~ ., chunks))
  expect_length(said, 1)
  expect_match(said, named)
  expect_close(coef(fit), coef(bayes_lm(Volume ~ ., trees[-(11:20), ])))
  expect_warning(
    rvm(Volume ~ Girth, chunks, subset = Height > 0), named,
    class = "bayeskern_warning_chunk"
  )
  expect_no_warning(bayes_lm(Volume ~ Girth, chunks, subset = Volume > 30))
})

test_that("an offset is taken off the outcome in the moments of all the rows", {
  local_small_sample()
  data <- sorted_rows(many)
  fit <- rvm(I(y + b) ~ a + offset(b), in_chunks(data, 2), kern_rbf(1))
  expect_close(fit$family$origin, mean(data$y), 1e-6)
})
