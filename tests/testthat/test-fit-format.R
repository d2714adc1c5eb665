# Every public generic with a method for fits, and what else takes one.
fit_methods <- function() {
  registered <- getNamespaceInfo("bayeskern", "S3methods")
  classes <- paste0("bayeskern_", c("fit", names(model_table)))
  generics <- unique(registered[registered[, 2] %in% classes, 1])
  public <- mget(generics, globalenv(), inherits = TRUE, ifnotfound = NA)
  c(
    Filter(is.function, public),
    update = stats::update, compare = function(fit) compare_evidence(fit, fit)
  )
}

# The methods that do anything but refuse a fit with an error of some `kind`.
methods_that_accept <- function(fit, kind, methods = fit_methods()) {
  refuses <- vapply(methods, function(method) {
    inherits(tryCatch(method(fit), error = identity), kind)
  }, NA)
  names(methods)[!refuses]
}

# The methods that fail other than by a refusal of the request.
methods_that_break <- function(fit, methods = fit_methods()) {
  refusals <- c("unsupported", "argument", if (is_stripped(fit)) "stripped")
  breaks <- vapply(methods[names(methods) != "update"], function(method) {
    utils::capture.output(
      result <- tryCatch(suppressWarnings(method(fit)), error = identity)
    )
    refused <- inherits(result, paste0("bayeskern_error_", refusals))
    inherits(result, "error") && !refused &&
      !grepl("is missing, with no default", conditionMessage(result))
  }, NA)
  names(which(breaks))
}

# The error bars of an RVM of format 2 are computed anew, and so is all that is
# averaged over them.
is_recalibrated <- function(fit) {
  has_panel <- function(part) !is.null(part$calibration$panel)
  fit$format_version == 2 && (model_name(fit) == "rvm" ||
    any(vapply(c(list(fit), fit$parts), has_panel, NA)))
}

expect_recalibrated <- function(answers, saved) {
  width <- function(band) {
    widths <- if (is.list(band)) band$upr - band$lwr else band[, 3] - band[, 2]
    median(widths, na.rm = TRUE)
  }
  expect_lt(abs(log(width(answers$interval) / width(saved$interval))), log(3))
  expect_equal(answers$values, saved$values, tolerance = 0.1)
}

# Each call on an RVM of format 2 fits its reference process anew. So unless the
# fit is to be given `as_saved`, it is opened once for all the calls.
expect_still_open <- function(case, as_saved) {
  fit <- if (as_saved) case$fit else check_fit(case$fit)
  answers <- fit_answers(fit, case$data)[names(case$answers)]
  exact <- names(answers)
  if (is_recalibrated(case$fit)) {
    expect_recalibrated(answers, case$answers)
    averaged <- c("predicted", "values", "fitted")[has_link(fit$family)]
    exact <- setdiff(exact, c("interval", averaged))
  }
  expect_equal(answers[exact], case$answers[exact], tolerance = 1e-7)
  expect_identical(methods_that_break(fit), character())
  stripped <- suppressMessages(strip_fit(fit))
  expect_identical(predict(stripped, case$data), answers$predicted)
  expect_output(print(summary(stripped)), "Rows")
  effects <- partial_effects(stripped, data = case$data[5:9, ], points = 2)
  expect_false(anyNA(effects$estimate))
}

released_formats <- 1:2

for (model in names(model_table)) {
  for (format in paste0("format-", released_formats)) {
    test_that(paste0("fits that ", model, "() saved in ", format, " open"), {
      withr::local_pdf(NULL)
      cases <- readRDS(test_path("fixtures", format, paste0(model, ".rds")))
      for (k in seq_along(cases)) {
        as_saved <- !is_recalibrated(cases[[k]]$fit) || k == 1
        expect_still_open(cases[[k]], as_saved)
      }
    })
  }

  case <- small_fit(model_ways(model)[[1]])

  test_that(paste0("every method refuses a damaged ", model, "()"), {
    fit <- case$fit
    newer <- replace(fit, "format_version", format_version + 1L)
    expect_gt(length(fit_methods()), 25)
    expect_identical(
      methods_that_accept(newer, "bayeskern_error_format"), character()
    )
    expect_refusal(predict(newer), "Update it", "format")
    fit$training$response$weights <- 1
    expect_identical(
      methods_that_accept(fit, "bayeskern_error_damaged"), character()
    )
    expect_refusal(predict(fit), "training", "damaged")
    fit$format_version <- NULL
    expect_refusal(predict(fit), "format_version", "damaged")
  })

  test_that(paste0(model, "() needs no trace to answer"), {
    withr::local_pdf(NULL)
    slim <- case$fit
    slim$trace <- NULL
    expect_identical(
      fit_answers(slim, case$data), fit_answers(case$fit, case$data)
    )
    expect_identical(methods_that_break(slim), character())
  })
}

test_that("a fit of format 1 takes more rows under the prior that it had", {
  path <- test_path("fixtures", "format-1", "bayes_lm.rds")
  case <- readRDS(path)[["bayes_lm default regression"]]
  more <- transform(case$data[5:9, ], y = y + 1)
  fit <- add_observations(case$fit, more)
  response <- fit$training$response
  rows <- rep(seq_along(response$y), response$weights)
  phi <- cbind(1, fit$training$x[rows, !fit$training$redundant])
  centre <- with(case$fit$training, weighted.mean(y, weights))
  prior <- diag(1 / hyperparameters(case$fit)[["alpha"]], ncol(phi))
  expected <- textbook_regression(
    phi, response$y[rows] - centre, prior, sigma(case$fit)
  )
  added <- utils::tail(phi, 5)
  predicted <- predict(fit, more, se.fit = TRUE)
  expect_close(predicted$fit, centre + added %*% expected$mean)
  expect_close(predicted$se.fit^2, diag(added %*% expected$cov %*% t(added)))
  expect_close(log_evidence(fit), expected$log_evidence)
})

test_that("the calibrated error bars of format 1 are the augmented ones", {
  path <- test_path("fixtures", "format-1", "rvm.rds")
  case <- readRDS(path)[["rvm default regression"]]
  for (fit in list(case$fit, add_observations(case$fit, case$data[5:9, ]))) {
    expect_identical(
      predict(fit, case$data, interval = "prediction"),
      predict(fit, case$data, interval = "prediction", variance = "augmented")
    )
  }
})

test_that("an RVM of format 2 has its own latent means, and a reference", {
  cases <- readRDS(test_path("fixtures", "format-2", "rvm.rds"))
  for (case in cases[grep("default|ordinal|gamma", names(cases))]) {
    old <- case$fit
    x <- encode_inputs(old$training$blueprint, case$data)$x
    columns <- design_matrix(old$design, x)
    means <- vapply(old$blocks, function(block) {
      c(columns[, block$columns, drop = FALSE] %*% block$mean) +
        old$family$origin
    }, columns[, 1])
    errors <- function(fit) predict(fit, case$data, "latent", se.fit = TRUE)
    own <- errors(old)
    expect_close(c(na.omit(own$fit)), c(means), 1e-10)

    upgraded <- strip_fit(old)
    expect_identical(upgraded$format_version, format_version)
    expect_s3_class(upgraded$calibration$reference, "bayeskern_fit")
    expect_identical(errors(upgraded), own)
    grown <- add_observations(old, case$data[5:9, ])
    expect_s3_class(grown$calibration$reference, "bayeskern_fit")

    # As if release 0.2.0 had stripped it.
    bare <- replace(upgraded, c("calibration", "format_version"), list(
      old$calibration, 2L
    ))
    bare <- errors(bare)
    expect_identical(bare$fit, own$fit)
    ratios <- bare$se.fit / own$se.fit
    expect_lt(abs(log(median(ratios, na.rm = TRUE))), log(2.5))
  }
})

test_that("others may add parts to a fit, and change its call", {
  fit <- marked <- cars_rvm
  marked[c("xNames", "call")] <- list("speed", quote(rvm()))
  expect_identical(predict(marked), predict(fit))
})

test_that("the core checks the sizes of what it reads", {
  case <- new_case("regression")
  block <- case$fit$blocks[[1]]
  damages <- list(
    list(columns = block$columns + 1000L), list(mean = block$mean[-1]),
    list(mean = "lost"), list(root = block$root[-1, ])
  )
  for (damage in damages) {
    case$fit$blocks[[1]] <- modifyList(block, damage)
    expect_refusal(
      predict(case$fit, se.fit = TRUE, variance = "textbook"), "damaged", "core"
    )
  }
})
