# Forty documents, whose outcome is how often they say "good".
reviews <- function() {
  index <- 1:40
  good <- index %% 5
  data.frame(
    text = paste(
      strrep("good ", good), strrep("bad ", index %% 3), "no", index %% 7
    ),
    size = sin(index),
    y = good + cos(50 * index) / 10
  )
}

test_that("strings and lists fit alike through every interface", {
  d <- reviews()
  words <- strsplit(d$text, " +")
  words <- lapply(words, function(each) each[nzchar(each)])
  d$words <- words
  d$wrapped <- I(words)
  d$label <- factor(d$text)
  kernel <- kern_text(FALSE)
  expected <- fitted(rvm(d$text, d$y, kernel))
  expect_gt(cor(expected, d$y), 0.99)
  expect_equal(predict(rvm(words, d$y, kernel), words), expected)
  formulas <- c(y ~ text, y ~ words, y ~ wrapped, y ~ label, y ~ toupper(text))
  for (formula in formulas) {
    fit <- rvm(formula, d, kernel = kernel)
    expect_equal(predict(fit, d), expected)
    expect_equal(predict(fit, as.list(d[3, ])), expected[3])
    expect_identical(predict(fit, d[0, ]), double())
  }
})

test_that("subset, missing values and weights apply to structured inputs", {
  d <- reviews()
  d$words <- strsplit(d$text, " +")
  kernel <- kern_set()
  kept <- rvm(y ~ words, d[-c(1:5, 7, 9, 11), ], kernel = kernel)
  d$words[c(7, 9)] <- list(NULL, NA)
  fit <- rvm(
    y ~ words, d,
    kernel = kernel, subset = -(1:5), weights = replace(rep(1, 40), 11, 0),
    na.action = na.exclude
  )
  expect_equal(predict(fit, d), predict(kept, d))
  expect_identical(which(is.na(predict(fit, d))), c(7L, 9L))
  expect_identical(unname(which(is.na(fitted(fit)))), c(2L, 4L))
  expect_identical(predict(fit, data.frame(words = NA)), NA_real_)
  expect_identical(augment(fit, d)$words, d$words[-(1:5)])
})

test_that("repeated structured inputs are recognised", {
  d <- reviews()
  for (x in list(d$text, strsplit(d$text, " +"))) {
    once <- rvm(x, d$y, kern_text())
    thrice <- rvm(rep(x, 3), rep(d$y, 3), kern_text())
    expect_identical(thrice$copies, 80L)
    expect_identical(
      relevance_vectors(thrice)$index, relevance_vectors(once)$index
    )
  }
})

test_that("a structured input works beside numbers, and survives saving", {
  d <- reviews()
  d$y <- d$y + 3 * d$size
  fit <- rvm(
    y ~ size + text, d,
    kernel = kern_text(FALSE, columns = "text"), basis = basis_linear("size")
  )
  expect_equal(coef(fit)[["size"]], 3 * sd(d$size), tolerance = 0.03)
  new <- data.frame(text = c("good good", "", "unseen"), size = 0)
  expect_identical(
    predict(unserialize(serialize(fit, NULL)), new, se.fit = TRUE),
    predict(fit, new, se.fit = TRUE)
  )
  expect_length(loo_predictions(fit), 40)
  expect_identical(dim(draw_functions(fit, new, 2)), c(3L, 2L))
  withr::local_pdf(NULL)
  expect_invisible(plot(fit))
})

test_that("a kernel that decays over strings has augmented error bars", {
  d <- reviews()
  fit <- rvm(d$text, nchar(d$text) + d$size, kern_warp(kern_rbf(8), nchar))
  far <- function(...) predict(fit, strrep("a", 500), se.fit = TRUE, ...)$se.fit
  expect_gt(far(), max(sd(nchar(d$text)) / 2, far(variance = "textbook")))
})

test_that("an input that its kernel cannot read is named", {
  d <- reviews()
  text <- kern_text(columns = "text")
  calls <- alist(
    "choose one" = rvm(y ~ ., d, kernel = kern_text()),
    "`text` holds strings" = rvm(y ~ ., d, kernel = text + kern_rbf()),
    "`size` holds numbers" = rvm(y ~ size, d, kernel = kern_text()),
    "multiplied" = rvm(y ~ text * size, d, kernel = text),
    "not an input" = rvm(y ~ size, d, kernel = text),
    "in training" = predict(rvm(y ~ text, d, kernel = text), list(text = 1))
  )
  for (cause in names(calls)) {
    expect_error(eval(calls[[cause]]), cause, class = "bayeskern_error")
  }
})
