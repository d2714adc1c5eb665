# tools/sanitize.sh runs thousands more of these cases.

test_that("random models on awkward data make sense, or are refused", {
  # In the last two, a search diverges, and a reference has another kernel.
  seeds <- c(1:128, 1520, 9536)
  verdicts <- vapply(lapply(seeds, random_case), case_verdict, "")
  faults <- paste("case", seeds, verdicts)[is_fault(verdicts)]
  expect_identical(faults, character())
  # Without this package, every case of MCMC is refused.
  skip_if_not_installed("posterior")
  sound <- tapply(verdicts == "sound", seeds %% length(model_table), mean)
  expect_gt(min(sound), 0.5)
})

test_that("so do the families", {
  # In the last, the gradient of a reference's evidence overflows.
  seeds <- c(1:28, 9522)
  verdicts <- vapply(lapply(seeds, random_family_case), case_verdict, "")
  faults <- paste("case", seeds, verdicts)[is_fault(verdicts)]
  expect_identical(faults, character())
  expect_gt(mean(verdicts == "sound"), 0.5)
})
