test_that("each root is found, however far off or flat its equation", {
  roots <- c(0, -3, 1e4, 0.5, NA)
  laws <- list(identity, atan, asinh, function(x) pmin(pmax(x, -1), 8))
  for (law in laws) {
    excess <- function(values, rows) law(values - roots[rows])
    found <- rising_roots(excess, double(5), rep(1, 5), 1e-9)
    expect_close(found[1:4], roots[1:4], 1e-8)
  }
})
