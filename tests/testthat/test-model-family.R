rows <- family_rows(150)
new <- family_rows(1500, seed = 2)
fits <- list()

for (way in names(family_ways)) {
  for (model in names(family_models)) {
    label <- paste(model, way)
    fit <- fits[[label]] <- fit_way(model, way, rows)
    classes <- way %in% c("binary", "ordinal")
    # The slower tests take each family once, with the models in turn.
    in_turn <- match(way, names(family_ways)) %% 3 ==
      match(model, names(family_models)) %% 3

    test_that(paste(label, "is near the truth, and covers it"), {
      truth <- with(new, switch(way,
        poisson = 1 + truth + log(exposure),
        negbin = 1 + truth,
        trials = ,
        ordinal = 2 * truth,
        binary = 2 * truth + log(exposure),
        several = cbind(truth, 100 * cos(x)),
        truth
      ))
      latent <- predict(fit, new, "latent", se.fit = TRUE)
      errors <- latent$fit - truth
      # Only differences from the cut points mean anything.
      if (way == "ordinal") errors <- errors - mean(errors)
      share <- sqrt(mean(errors^2) / mean(scale(truth, scale = FALSE)^2))
      expect_lt(share, if (way == "binary") 0.6 else 0.4)
      expect_gt(mean(abs(errors) < 2 * latent$se.fit), 0.8)
    })

    test_that(paste(label, "gives new outcomes their right chances"), {
      if (classes) {
        expect_close(rowSums(predict(fit, new, "prob")), rep(1, 1500))
      } else {
        limits <- predict(
          fit, new[1:500, ], interval = "prediction", level = 0.9
        )
        if (is.matrix(limits)) limits <- as.data.frame(limits)
        y <- new_outcomes(fit, new[1:500, ])$y
        if (way == "censored") y <- new$near[1:500]
        expect_gt(mean(limits$lwr <= y & y <= limits$upr), 0.85)
        expect_lt(mean(limits$lwr < y & y < limits$upr), 0.95)
      }
    })

    test_that(paste(label, "has every shared method"), {
      withr::local_seed(1)
      withr::local_pdf(NULL)
      expect_output(print(summary(fit)), fit$family$title, fixed = TRUE)
      if (in_turn) expect_identical(plot(fit), fit)
      expect_identical(plot(fit, "observed"), fit)
      expect_identical(dim(simulate(fit, 2)), c(150L, 2L))
      expect_true(all(is.finite(residuals(fit, "pearson"))))
      expect_identical(glance(fit)$log_evidence, log_evidence(fit))
      expect_true(all(is.finite(tidy(fit)$estimate)))
      expect_identical(nrow(augment(fit, rows)), 150L)
      expect_identical(NROW(predict(fit, new[0, ])), 0L)
      saved <- unserialize(serialize(fit, NULL))
      expect_identical(predict(saved, new[1:3, ]), predict(fit, new[1:3, ]))
    })

    if (!in_turn) next
    test_that(paste(label, "takes more rows, and is cross-validated"), {
      withr::local_seed(1)
      withr::local_pdf(NULL)
      scores <- residuals(add_observations(fit, new[1:150, ]), "quantile")
      expect_lt(abs(mean(scores)), 0.15)
      expect_lt(abs(sd(scores) - 1), 0.12)
      scores <- cv_fit(fit_way(model, way, rows[1:45, ]), rows[1:45, ], 2)
      expect_true(all(is.finite(scores$scores)))
      expect_output(print(scores), "Cross-validation")
      expect_identical(plot(scores), scores)
    })
  }
}

test_that("logLik() is that of R's own densities", {
  for (model in names(family_models)) {
    fit <- fits[[paste(model, "negbin")]]
    mean <- exp(predict(fit, type = "latent"))
    size <- hyperparameters(fit)[["size"]]
    expect_close(
      logLik(fit), sum(dnbinom(rows$days, size, mu = mean, log = TRUE))
    )
    fit <- fits[[paste(model, "ordinal")]]
    cuts <- c(-Inf, tail(hyperparameters(fit), 3), Inf)
    below <- function(k) plogis(cuts[k] - predict(fit, type = "latent"))
    grade <- as.integer(rows$grade)
    expect_close(logLik(fit), sum(log(below(grade + 1) - below(grade))))
  }
})

test_that("masses sum to 1, and have the predicted mean", {
  fit <- fits[["exact poisson"]]
  masses <- predict(fit, new[1:3, ], "density", at = 0:150)
  expect_close(rowSums(masses), rep(1, 3))
  expect_close(masses %*% 0:150, predict(fit, new[1:3, ]))
  fit <- fits[["exact trials"]]
  masses <- predict(fit, new[1:3, "x"], "density", at = 0:9, trials = 8)
  expect_close(masses %*% 0:9 / 8, predict(fit, new[1:3, ]), 1e-6)
  expect_warning(
    predict(fit, new[1:3, "x"], interval = "prediction"), "trials",
    class = "bayeskern_warning_weights"
  )
})

test_that("the evidence is near that of quadrature on two inputs", {
  x <- rep(c(0, 1), each = 4)
  gram <- 1.5 * exp(-outer(0:1, 0:1, "-")^2 / 2)
  grid <- seq(-8, 8, by = 0.02)
  points <- as.matrix(expand.grid(grid, grid))
  prior <- exp(-rowSums(points %*% solve(gram) * points) / 2) /
    (2 * pi * sqrt(det(gram)))
  counts <- c(3, 6, 4, 5, 1, 2, 4, 2)
  cases <- list(
    list(poisson(), function(f, y) dpois(y, exp(f))),
    list(family_negbin(4), function(f, y) dnbinom(y, 4, mu = exp(f))),
    list(family_student(30), function(f, y) dt((y - f) / 2, 30) / 2, 2)
  )
  for (case in cases) {
    each <- lapply(split(counts, x), function(y) {
      apply(outer(grid, y, case[[2]]), 1, prod)
    })
    exact <- log(sum(prior * outer(each[[1]], each[[2]])) * 0.02^2)
    evidence <- function(inference) {
      log_evidence(gaussian_process(
        x, counts, kern_rbf(1, 1.5),
        family = case[[1]], noise_sd = case[3][[1]], inference = inference,
        scale = FALSE, intercept = FALSE
      ))
    }
    expect_lt(abs(evidence("laplace") - exact), 0.03)
    expect_lt(evidence("variational"), exact)
    expect_gt(evidence("variational"), exact - 0.1)
  }
})

test_that("a process with a vague line is glm(), glm.nb() or polr()", {
  skip_if_not_installed("MASS")
  vague <- function(formula, data, family, ...) {
    gaussian_process(
      formula, data, kern_linear(1e4) + kern_constant(1e4),
      family = family, inference = "laplace", ...
    )
  }
  agree <- function(fit, peer, tolerance = 1e-3) {
    expect_close(predict(fit, type = "latent"), predict(peer), tolerance)
  }
  formula <- Claims ~ District + Group + Age + offset(log(Holders))
  fit <- vague(formula, MASS::Insurance, poisson)
  peer <- glm(formula, poisson, MASS::Insurance)
  agree(fit, peer)
  expect_close(logLik(fit), logLik(peer), 1e-5)
  expect_close(
    predict(fit, se.fit = TRUE)$se.fit,
    predict(peer, type = "response", se.fit = TRUE)$se.fit, 1e-3
  )
  expect_lt(
    max(abs(residuals(fit, "pearson") - residuals(peer, "pearson"))), 0.1
  )

  formula <- cbind(Menarche, Total - Menarche) ~ Age
  agree(
    vague(formula, MASS::menarche, binomial("probit")),
    glm(formula, binomial("probit"), MASS::menarche)
  )
  agree(
    vague(amount ~ x, rows, Gamma("log")), glm(amount ~ x, Gamma("log"), rows)
  )

  # The evidence allows for the seven weights, which the likelihood does not.
  peer <- MASS::glm.nb(Days ~ ., MASS::quine)
  agree(vague(Days ~ ., MASS::quine, family_negbin(peer$theta)), peer)
  learned <- hyperparameters(vague(Days ~ ., MASS::quine, family_negbin()))
  expect_close(learned[["size"]], peer$theta, 0.06)

  formula <- Sat ~ Infl + Type + Cont
  peer <- MASS::polr(formula, MASS::housing, weights = Freq)
  fit <- vague(formula, MASS::housing, family_ordinal(), weights = Freq)
  expect_lt(max(abs(predict(fit, type = "prob") - fitted(peer))), 0.003)
  expect_close(
    diff(hyperparameters(fit)[names(peer$zeta)]), diff(peer$zeta), 0.01
  )
})

test_that("the evidence prefers the family that made the data", {
  poisson <- gaussian_process(days ~ x, rows, family = family_negbin(1e9))
  negbin <- fits[["exact negbin"]]
  expect_gt(compare_evidence(poisson, negbin)$probability[2], 0.99)
  expect_warning(
    compare_evidence(negbin, gaussian_process(days ~ x, rows)), "densities",
    class = "bayeskern_warning_comparison"
  )
  for (way in c("student", "varying")) {
    plain <- gaussian_process(family_ways[[way]][[1]], rows)
    compared <- compare_evidence(plain, fits[[paste("exact", way)]])
    expect_gt(compared$probability[2], 0.99)
  }
  even <- gaussian_process(near ~ x, rows, family = family_varying_noise())
  expect_lt(
    log_evidence(even), log_evidence(gaussian_process(near ~ x, rows)) + 1
  )
})

for (model in names(family_models)) {
  fit_to <- family_models[[model]]

  test_that(paste(model, "takes equal counts as observations"), {
    data <- data.frame(x = rep(1:5, 40), y = rep(c(1, 1, 4, 9, 9), 40))
    repeated <- fit_to(y ~ x, data, family = poisson)
    expect_identical(repeated$copies, 0L)
    weighted <- fit_to(
      y ~ x, data[1:5, ], weights = rep(40, 5), family = poisson
    )
    expect_close(fitted(weighted), fitted(repeated)[1:5], 1e-4)
    expect_close(fitted(weighted), data$y[1:5], 0.05)
  })

  test_that(paste(model, "is sound on zeros, millions and an empty level"), {
    withr::local_seed(1)
    few <- rows[1:50, ]
    for (family in list(poisson(), family_negbin())) {
      none <- fit_to(few$x, 0 * few$days, family = family)
      expect_lt(max(predict(none, interval = "confidence")), 15 / 50)
      expect_true(all(predict(none, interval = "prediction")[, -1] == 0))
      mean <- 5e6 * exp(few$truth)
      many <- fit_to(few$x, rpois(50, mean), family = family)
      expect_close(fitted(many), mean, 1e-3)
    }
    rows$grade[rows$grade == "fair"] <- "poor"
    fit <- fit_way(model, "ordinal", rows)
    expect_named(tail(hyperparameters(fit), 2), c("poor|good", "good|best"))
    expect_identical(colSums(predict(fit, type = "prob"))[["fair"]], 0)
    expect_s3_class(predict(fit), "ordered")
    expect_refusal(add_observations(fit, new[1:100, ]), "fair", "classes")
  })

  test_that(paste(model, "predicts no events where there were none"), {
    for (seed in c(1, if (model == "rvm") 2)) {
      x <- family_rows(c(200, 900)[seed], seed)$x
      withr::local_seed(seed)
      # Twelve inducing inputs make a step only from a huge variance.
      fit <- suppressWarnings(
        fit_to(x, rpois(length(x), 20 * (x > 3.5)), family = poisson),
        classes = "bayeskern_warning_convergence"[model == "inducing"]
      )
      expect_lt(max(predict(fit, seq(0.5, 3, by = 0.1))), 0.2)
      expect_close(predict(fit, seq(4.5, 5.5, by = 0.1)), rep(20, 11), 0.12)
    }
  })

  test_that(paste(model, "is not moved by gross outliers, in any unit"), {
    spoiled <- replace(rows$near, 1:8, c(-1, 1) * 10^(1:8))
    fit <- fit_to(rows$x, spoiled, family = family_student())
    expect_lt(sqrt(mean((fitted(fit) - rows$truth)^2)), 0.1)
    other <- fit_to(rows$x, 1e3 * spoiled + 1e5, family = family_student())
    expect_close((fitted(other) - 1e5) / 1e3, fitted(fit), 0.02)
  })

  test_that(paste(model, "takes many gross outliers without a warning"), {
    for (code in c(-9999, 1e9)) {
      spoiled <- replace(rows$near, seq(3, 150, 6), code)
      fit <- expect_no_warning(
        fit_to(rows$x, spoiled, family = family_student())
      )
      expect_lt(sqrt(mean((fitted(fit) - rows$truth)^2)), 0.1)
    }
  })

  test_that(paste(model, "is sure of ordered classes that do not overlap"), {
    x <- seq(0, 6, length.out = 60)
    for (count in 2:3) {
      y <- cut(x, count, ordered_result = TRUE)
      chances <- predict(fit_to(x, y, family = family_ordinal()), type = "prob")
      expect_gt(mean(chances[cbind(seq_along(y), y)]), 0.85)
    }
    fit <- fit_to(x, x > 3, offset = sin(x))
    expect_lt(mean(abs(residuals(fit))), 0.15)
  })

  test_that(paste(model, "warns if Student's noise shrinks onto ties"), {
    tied <- ifelse(rows$x > 4.5, rows$far, 0) * (-1)^(1:150)
    expect_warning(
      suppressWarnings(
        fit_to(rows$x, tied, family = family_student()),
        classes = "bayeskern_warning_convergence"
      ),
      "outliers",
      class = "bayeskern_warning_interpolation"
    )
  })
}

test_that("other kernels, bases and solvers take a family too", {
  rows$junk <- rev(rows$exposure)
  new$junk <- rev(new$exposure)
  options <- list(
    list(kernel = kern_auto()), list(kernel = kern_rbf(ard = TRUE)),
    list(basis = basis_polynomial(3)),
    list(control = rvm_control("reestimate")),
    list(kernel = kern_rbf(1), control = rvm_control(candidates = "all"))
  )
  for (option in options) {
    fit <- do.call(
      rvm, c(list(amount ~ x + junk, rows, family = Gamma("log")), option)
    )
    expect_lt(sqrt(mean((log(predict(fit, new)) - new$truth)^2)), 0.3)
  }
})
