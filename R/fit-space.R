# What a fit says of its kern_space(), in the terms of geostatistics.

# The Gaussian process that a fit is, or that an RVM has for its reference; or
# else `NULL`.
fit_process <- function(fit) UseMethod("fit_process")

#' @export
fit_process.bayeskern_fit <- function(fit) NULL

#' What a fit has learned of its `kern_space()`
#'
#' @param fit A `bayeskern_fit`.
#' @return `NULL` without one, or without a process. Otherwise a list: the table
#'   of `axes` from `principal_axes()`, or of one range; the `unit`, if it is
#'   known; `nu`; the `sill`; and any `nugget`.
#' @noRd
space_summary <- function(fit) {
  process <- if (!is.null(space_part(fit$design$kernel))) fit_process(fit)
  terms <- summands(process$design$kernel)
  term <- Find(function(term) !is.null(space_part(term)), terms)
  if (is.null(term)) {
    return(NULL)
  }
  part <- space_part(term)
  leaf <- joint_leaf(part)
  values <- lapply(leaf$parameters, `[[`, "value")
  projection <- part$map$projection / values$lengthscale
  list(
    axes = if (is.matrix(projection)) {
      principal_axes(projection)$table
    } else {
      data.frame(range = values$lengthscale)
    },
    unit = if (part$map$lonlat) "km", nu = leaf$settings$nu %||% Inf,
    sill = constant_diagonal(term),
    nugget = if (process$family$conjugate) noise_level(process$family)^2
  )
}

# The printed lines of a `space_summary()`.
space_fields <- function(space) {
  listed <- function(values, digits) {
    if (!is.null(values)) toString(signif(values, digits))
  }
  axes <- space$axes
  if (!is.null(space)) {
    c(
      Range = paste(c(listed(axes$range, 4), space$unit), collapse = " "),
      Azimuth = listed(axes$azimuth, 3), Dip = listed(axes$dip, 3),
      Sill = listed(space$sill, 4), Nugget = listed(space$nugget, 4),
      Function = describe_smoothness(space$nu)
    )
  }
}
