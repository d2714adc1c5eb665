# The unit vector of an azimuth and a dip, in degrees.
bearing <- function(azimuth, dip = 0) {
  level <- c(sinpi(azimuth / 180), cospi(azimuth / 180))
  c(cospi(dip / 180) * level, sinpi(dip / 180))
}

# A field with an exponential covariance, a sill of 4 and a nugget of 0.2.
field_at <- function(points, axes, ranges) {
  apart <- as.matrix(dist(points %*% t(t(axes) / ranges)))
  z <- rnorm(nrow(points)) %*% chol(4 * exp(-apart) + diag(0.2, nrow(points)))
  data.frame(points, z = 10 + c(z))
}

flat_field <- function(count, azimuth, ranges) {
  points <- cbind(x = runif(count, 0, 1000), y = runif(count, 0, 600))
  axes <- cbind(bearing(azimuth), bearing(azimuth + 90))
  field_at(points, axes[1:2, ], ranges)
}

# The angle between two lines, in degrees.
angle_between <- function(u, v) acos(min(abs(sum(u * v)), 1)) * 180 / pi

field <- withr::with_seed(1, flat_field(400, 60, c(300, 50)))
space_fit <- gaussian_process(z ~ x + y, field, kern_space())

test_that("ranges, azimuth, sill and nugget are those of a simulated field", {
  withr::local_seed(2)
  other <- gaussian_process(
    z ~ x + y, flat_field(400, 165, c(300, 50)), kern_space(nu = 0.5)
  )
  for (case in list(list(space_fit, 60), list(other, 165))) {
    space <- summary(case[[1]])$space
    found <- bearing(space$axes$azimuth[1])
    expect_lt(angle_between(found, bearing(case[[2]])), 6)
    expect_lt(max(abs(log(space$axes$range / c(300, 50)))), log(1.7))
    expect_lt(abs(log(space$sill / 4)), log(1.6))
    expect_lt(space$nugget, 0.5)
    expect_identical(space$nu, 0.5)
  }
  expect_output(print(space_fit), "Range: .*Azimuth: .*Sill: .*Nugget: .*rough")
})

test_that("the axes of a dipping deposit are found from its holes", {
  withr::local_seed(1)
  hole <- rep(1:45, each = 20)
  points <- cbind(
    x = runif(45, 0, 150)[hole], y = runif(45, 0, 150)[hole],
    height = rep(-4 * 1:20, 45)
  )
  axes <- cbind(bearing(40, -25), bearing(130), bearing(40, 65))
  rows <- field_at(points, axes, c(150, 50, 12))
  fit <- gaussian_process(z ~ ., rows, kern_space(nu = 0.5))
  found <- summary(fit)$space$axes
  errors <- vapply(1:3, function(k) {
    angle_between(bearing(found$azimuth[k], found$dip[k]), axes[, k])
  }, 0)
  expect_true(all(errors < c(15, 15, 5)))
  expect_lt(max(abs(log(found$range / c(150, 50, 12)))), log(1.8))
})

test_that("the reported values are the whole kernel", {
  space <- summary(space_fit)$space
  axes <- vapply(space$axes$azimuth, bearing, double(3))[1:2, ]
  points <- as.matrix(field[1:9, 1:2])
  apart <- as.matrix(dist(points %*% t(t(axes) / space$axes$range)))
  expect_close(
    kernel_matrix(learned_kernel(space_fit), field[1:9, 1:2]),
    space$sill * exp(-apart)
  )
})

test_that("an axis is given the same angles from either end", {
  for (azimuth in c(0, 35, 179, 215)) {
    axes <- cbind(
      bearing(azimuth, 20), bearing(azimuth + 90), bearing(azimuth, -70)
    )
    for (sign in c(1, -1)) {
      first <- principal_axes(t(t(sign * axes) / c(9, 3, 1)))$table[1, ]
      expect_lt(
        angle_between(bearing(first$azimuth, first$dip), axes[, 1]), 1e-5
      )
      expect_true(first$azimuth >= 0 && first$azimuth <= 180)
    }
  }
})

test_that("anisotropy is taken where there is some, or as asked", {
  withr::local_seed(1)
  round <- flat_field(200, 0, c(150, 150))
  ranges <- function(rows, ...) {
    summary(gaussian_process(z ~ ., rows, kern_space(...)))$space$axes$range
  }
  expect_length(ranges(round), 1)
  expect_length(ranges(round, anisotropy = TRUE), 2)
  expect_length(ranges(field[1:200, ], anisotropy = FALSE), 1)
})

test_that("coordinates are never standardised apart, and their unit is free", {
  rows <- field[1:150, ]
  kernel <- kern_space(nu = 0.5, anisotropy = FALSE)
  fit <- gaussian_process(z ~ ., rows, kernel)
  plain <- gaussian_process(z ~ ., rows, kern_exponential(), scale = FALSE)
  expect_close(fitted(fit), fitted(plain), 1e-3)
  far <- transform(field, x = 5e6 + x / 0.3048, y = y / 0.3048)
  moved <- gaussian_process(z ~ ., far, kern_space())
  expect_close(fitted(moved), fitted(space_fit), 1e-3)
})

test_that("every model takes it, for numbers, classes and covariates", {
  new <- field[301:400, ]
  error <- function(fit) sd(predict(fit, new) - new$z)
  for (model in list(rvm, kernel_ridge)) {
    fit <- function(...) suppressMessages(model(z ~ ., field[1:300, ], ...))
    expect_lt(error(fit(kern_space())), 0.95 * error(fit(kern_rbf())))
  }
  ore <- summary(rvm(z > 10 ~ ., field, kern_space()))$space
  expect_lt(angle_between(bearing(ore$axes$azimuth[1]), bearing(60)), 12)
  expect_null(ore$nugget)

  rows <- transform(field, w = sin(1:400), z = z + 2 * sin(1:400))
  kernel <- kern_space(c("x", "y")) + kern_linear(columns = "w")
  fit <- gaussian_process(z ~ ., rows, kernel)
  slope <- diff(predict(fit, data.frame(x = 9, y = 9, w = 0:1)))
  expect_lt(abs(slope - 2), 0.25)
  expect_lt(abs(summary(fit)$space$axes$azimuth[1] - 60), 10)
})

globe <- withr::with_seed(1, {
  rows <- data.frame(
    lon = runif(150, -180, 180), lat = asin(runif(150, -1, 1)) * 180 / pi
  )
  transform(rows, z = cospi(lat / 180) * sinpi(lon / 90) + rnorm(150, sd = 0.1))
})

test_that("on the globe, one place has one prediction and distances are km", {
  same <- data.frame(
    lon = c(-180, 180, -20, 340, 0, 77), lat = c(10, 10, 5, 5, 90, 90)
  )
  for (model in list(rvm, gaussian_process)) {
    fit <- model(z ~ ., globe, kern_space(lonlat = TRUE))
    bands <- predict(fit, same, interval = "confidence")
    expect_close(bands[c(1, 3, 5), ], bands[c(2, 4, 6), ], 1e-8)
  }
  expect_close(fitted(update(fit, z ~ lat + lon)), fitted(fit), 1e-4)
  expect_output(print(fit), "Range: +[0-9.]+ km")
  # A degree of the equator is 111.19 km, and half that at a latitude of 60.
  degrees <- cbind(c(0, 1, 0, 1), c(0, 0, 60, 60))
  points <- on_globe(degrees, fit$design$kernel$map)
  expect_close(as.matrix(dist(points))[c(2, 12)], 111.19 * c(1, 0.5), 1e-4)
})

test_that("what is not coordinates is refused, with the cause", {
  fit <- gaussian_process(z ~ ., globe, kern_space(lonlat = TRUE))
  expect_refusal(predict(fit, list(lon = 0, lat = 91)), "`lat`.*91", "value")
  expect_refusal(
    rvm(z ~ ., field, kern_space(lonlat = TRUE)), "degrees", "value"
  )
  expect_refusal(
    rvm(z ~ ., globe, kern_space(anisotropy = TRUE, lonlat = TRUE)),
    "Project", "unsupported"
  )
  for (formula in c(mpg ~ wt, mpg ~ ., mpg ~ wt + factor(am))) {
    expect_refusal(rvm(formula, mtcars, kern_space()), "coordinates", "column")
  }
  expect_refusal(kern_space(anisotropy = "yes"), "anisotropy")
  expect_refusal(kern_space(nu = 1), "nu")
  expect_refusal(kernel_matrix(kern_space(), field[1:2]), "kern_space.*learned")
})

test_that("rows on a line, or at one place, give a fit", {
  withr::local_seed(1)
  line <- data.frame(x = 1:40, y = 2 * (1:40), z = sin(1:40 / 4))
  for (rows in list(line, transform(line, y = 0), line[1:3, ])) {
    fit <- gaussian_process(z ~ ., rows, kern_space(anisotropy = TRUE))
    expect_lt(max(abs(fitted(fit) - rows$z)), 0.3)
  }
  fit <- suppressWarnings(
    gaussian_process(z ~ ., transform(line, x = 1, y = 1), kern_space())
  )
  expect_close(fitted(fit), rep(mean(line$z), 40), 1e-3)
})

test_that("an sf data frame gives its points, and their reference system", {
  skip_if_not_installed("sf")
  rows <- transform(field[1:120, ], x = x + 5e5, y = y + 5e6, w = sin(1:120))
  points <- sf::st_as_sf(rows, coords = c("x", "y"), crs = 32631)
  expected <- fitted(gaussian_process(z ~ x + y, rows, kern_space()))
  renamed <- sf::st_sf(z = points$z, shape = sf::st_geometry(points))
  fits <- list(
    gaussian_process(z ~ 1, points, kern_space()),
    gaussian_process(z ~ ., renamed, kern_space()),
    gaussian_process(z ~ shape, renamed, kern_space()),
    gaussian_process(points[0], points$z, kern_space())
  )
  degrees <- sf::st_transform(points, 4326)
  for (fit in fits) {
    for (new in list(points, degrees, sf::st_geometry(renamed))) {
      expect_close(predict(fit, new), expected, 1e-6)
    }
  }
  fit <- fits[[1]]
  expect_identical(nrow(model.frame(fit)), 120L)
  expect_identical(nobs(add_observations(fit, degrees[1:3, ])), 123L)
  expect_refusal(predict(fit, sf::st_set_crs(points, NA)), "reference", "unit")
  expect_refusal(predict(fit, sf::st_buffer(points, 1)), "points", "type")

  kernel <- kern_space(nu = 0.5) + kern_linear(columns = "w")
  space <- summary(gaussian_process(z ~ w, degrees, kernel))$space
  kernel <- kern_space(nu = 0.5, anisotropy = FALSE) +
    kern_linear(columns = "w")
  metres <- summary(gaussian_process(z ~ w, points, kernel))$space
  expect_identical(space$unit, "km")
  expect_close(1000 * space$axes$range, metres$axes$range, 0.02)
})

test_that("a variogram is gstat's, in all directions and along each axis", {
  skip_if_not_installed("gstat")
  reach <- sqrt(diff(range(field$x))^2 + diff(range(field$y))^2) / 3
  expect_like_gstat <- function(table, reach, formula = z ~ 1, ...) {
    theirs <- gstat::variogram(
      formula, ~ x + y, field, cutoff = reach, width = reach / 15, ...
    )
    expect_equal(table$pairs, theirs$np)
    expect_close(table$distance, theirs$dist)
    expect_close(table$observed, theirs$gamma)
  }
  round <- update(space_fit, kernel = kern_space(nu = 0.5, anisotropy = FALSE))
  table <- variogram_tables(round)[["all directions"]]
  expect_like_gstat(table, reach)
  space <- summary(round)$space
  model <- gstat::vgm(space$sill, "Exp", space$axes$range, space$nugget)
  line <- gstat::variogramLine(model, dist_vector = table$distance)
  expect_close(table$fitted, line$gamma, 0.01)
  trend <- variogram_tables(update(round, basis = basis_linear("x")))
  expect_like_gstat(trend[[1]], reach, z ~ x)

  axes <- summary(space_fit)$space$axes
  tables <- variogram_tables(space_fit)
  expect_named(tables, paste("azimuth", round(axes$azimuth)))
  for (k in 1:2) {
    expect_like_gstat(
      tables[[k]], reach * max(axes$range[k] / axes$range[1], 1 / 8),
      alpha = axes$azimuth[k], tol.hor = 22.5
    )
  }
})

test_that("a variogram is drawn only for a regression on coordinates", {
  withr::local_pdf(NULL)
  rows <- field[1:150, ]
  fits <- list(
    space_fit, suppressMessages(rvm(z ~ ., rows)),
    gaussian_process(z ~ x, rows),
    gaussian_process(z ~ ., globe, kern_space(lonlat = TRUE))
  )
  for (fit in fits) {
    expect_no_condition(plot(fit, "variogram"))
    bins <- do.call(rbind, variogram_tables(fit))
    expect_lt(abs(log(median(bins$observed / bins$fitted))), log(2))
  }
  both <- gaussian_process(cbind(z, w = -z) ~ x + y, rows)
  expect_no_condition(plot(both, "variogram"))
  refused <- list(
    "numeric outcome" = rvm(z > 10 ~ ., rows),
    "numeric" = bayes_lm(z ~ ., rows),
    "three inputs" = gaussian_process(mpg ~ ., mtcars)
  )
  for (cause in names(refused)) {
    expect_refusal(plot(refused[[cause]], "variogram"), cause, "unsupported")
  }
})
