# The code in a refusal's advice that starts with some word.
advised_code <- function(request, word) {
  message <- tryCatch(request, bayeskern_error = conditionMessage)
  str2lang(regmatches(message, regexpr(paste0(word, "[^`]*"), message)))
}

test_that("the advice for a random effect gives random intercepts", {
  withr::local_seed(1)
  d <- data.frame(a = runif(120), g = factor(1:6))
  effects <- rnorm(6)
  d$y <- sin(4 * d$a) + effects[d$g] + rnorm(120, sd = 0.1)
  groups <- eval(advised_code(rvm(y ~ a + (1 | g), d), "kern_linear"))
  fit <- gaussian_process(y ~ a + g, d, kern_rbf(columns = "a") + groups)
  means <- predict(fit, data.frame(a = 0.5, g = factor(1:6)))
  expect_close(means, sin(2) + effects, 0.1)
})

test_that("a bar between conditions is still R's `or`", {
  fit <- bayes_lm(mpg ~ (cyl > 6 | hp > 100), mtcars)
  expect_length(unique(fitted(fit)), 2)
})

test_that("the advice for a smooth term works, with mgcv or without", {
  skip_if_not_installed("mgcv")
  formulas <- list(dist ~ s(speed), dist ~ mgcv::s(speed, k = 5))
  formulas[[3]] <- with(list(s = mgcv::s), dist ~ s(speed))
  for (formula in formulas) {
    kernel <- eval(advised_code(rvm(formula, cars), "kern_rbf"))
    expect_gt(cor(fitted(rvm(dist ~ speed, cars, kernel)), cars$dist), 0.75)
  }
})

test_that("a user's own `s()` is an ordinary function", {
  s <- function(x) x^2
  environment(s) <- globalenv()
  expect_equal(
    fitted(bayes_lm(dist ~ s(speed), cars)),
    fitted(bayes_lm(dist ~ I(speed^2), cars))
  )
})

test_that("the advice for successes and failures gives glm()'s fit", {
  expect_refusal(
    bayes_logit(cbind(ncases, ncontrols) ~ tobgp, esoph), "weights", "type"
  )
  rows <- rbind(
    transform(esoph, y = "case", n = ncases),
    transform(esoph, y = "control", n = ncontrols)
  )
  fit <- bayes_logit(y ~ tobgp, rows, weights = n, alpha = 1e-6)
  peer <- glm(cbind(ncontrols, ncases) ~ tobgp, binomial, esoph)
  expect_close(predict(fit, esoph, "latent"), predict(peer), 1e-4)
})

test_that("the advice for a geometry gives coordinates to fit", {
  skip_if_not_installed("sf")
  data <- sf::st_as_sf(quakes[1:80, ], coords = c("long", "lat"))
  code <- advised_code(rvm(depth ~ geometry, data), "cbind")
  expect_equal(
    fitted(bayes_lm(depth ~ X + Y, suppressWarnings(eval(code)))),
    fitted(bayes_lm(depth ~ long + lat, quakes[1:80, ])),
    ignore_attr = TRUE
  )
})

test_that("a term that no kernel or basis reads is named, by every model", {
  data <- transform(trees, tall = factor(Height > 76))
  kernel <- kern_rbf(1, columns = "Girth")
  basis <- basis_polynomial(2, columns = 1)
  expect_unread <- function(code) {
    expect_warning(code, "`log.Height.`", class = "bayeskern_warning_unread")
  }
  formula <- Volume ~ Girth + log(Height)
  for (model in c(rvm, gaussian_process, kernel_ridge, nadaraya_watson)) {
    expect_unread(model(formula, data, kernel = kernel))
  }
  for (model in c(rvm, bayes_lm, penalized_lm)) {
    expect_unread(model(formula, data, basis = basis))
  }
  expect_unread(bayes_logit(tall ~ Girth + log(Height), data, basis = basis))
  expect_unread(bayes_lm(formula, in_chunks(data, 2), basis = basis))
  expect_no_warning(
    gaussian_process(formula, data, kernel, basis = basis_linear(columns = 2))
  )
  fit <- suppressWarnings(kernel_ridge(formula, data, kernel))
  expect_no_warning(cv_fit(fit, folds = 2))
})
