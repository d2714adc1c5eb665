# Where the search for a kernel's hyperparameters begins, in every model.

# Typical values are those of a sample of this many rows.
typical_rows <- 100

# A typical distance is at least this share of this quantile of the distances.
# For a normal column that is 0.8 of their median, so it changes nothing.
long_quantile <- 0.9
least_share_of_long <- 1 / 3

# A prepared kernel as if its user had given it no starts. A period keeps its
# start, since the data suggest no typical one.
without_starts <- function(kernel) {
  map_parameters(kernel, function(parameter, role) {
    if (parameter$learned && role == "variance") {
      parameter[c("value", "provisional")] <- list(1, TRUE)
    } else if (parameter$learned && role != "period") {
      parameter$value[] <- NA_real_
    }
    parameter
  })
}

# A list of the kernel at the start that its user gave, if any, and at the
# typical one.
starting_kernels <- function(kernel, x) {
  kernels <- unique(list(kernel, without_starts(kernel)))
  lapply(kernels, with_starting_values, x)
}

# Give a prepared kernel a value for each hyperparameter that has none.
with_starting_values <- function(kernel, x) {
  kernels <- leaves(kernel)
  unset <- function(leaf) {
    anyNA(leaf$parameters, TRUE) || isTRUE(leaf$parameters$variance$provisional)
  }
  if (!any(vapply(kernels, unset, NA))) {
    return(kernel)
  }
  sample <- sample_of(x, typical_rows)
  values <- Map(starting_values, kernels, leaves(features_of(kernel, sample)))
  given <- kernel_parameters(kernel)
  spread <- 4^(stagger(kernel)[given$leaf] * (given$role == "lengthscale"))
  with_parameters(kernel, unlist(values) * spread^is.na(given$value))
}

# The centred rank of each leaf among those of its type on the same columns.
# From equal starts these would get equal gradients, and stay equal for ever.
stagger <- function(kernel) {
  kinds <- vapply(leaves(kernel), function(leaf) {
    toString(c(leaf$type, sort(leaf$places)))
  }, "")
  stats::ave(double(length(kinds)), kinds, FUN = function(twins) {
    (length(twins) + 1) / 2 - seq_along(twins)
  })
}

# The starting values of a leaf, from its features of a sample of the inputs. A
# variance starts where k(x, x) averages 1, so that the terms of a sum start
# with an equal say.
starting_values <- function(kernel, features) {
  parameters <- kernel_parameters(kernel)
  values <- parameters$value
  for (role in unique(parameters$role[is.na(values)])) {
    values[parameters$role == role] <- typical_value(kernel, role, features$own)
  }
  if (isTRUE(kernel$parameters$variance$provisional)) {
    diagonal <- feature_diagonal(with_parameters(kernel, values), features)
    size <- mean(abs(diagonal))
    if (is_positive(1 / size)) values[["variance"]] <- 1 / size
  }
  values
}

# A typical value of a leaf's hyperparameter, from a sample of the inputs. One
# that has no unit starts at 1.
typical_value <- function(kernel, role, x) {
  # Two sampled rows differ in a factor as they would in its 0/1 columns.
  for (code in seq_len(kernel$coded %||% 0)) {
    codes <- x[, ncol(x)]
    x <- cbind(outer(codes, unique(codes), "==") + 0, x[, -ncol(x)])
  }
  switch(role,
    lengthscale = typical_lengthscale(kernel, x),
    period = 2 * typical_distance(in_data_units(kernel, x)) / sqrt(ncol(x)),
    slope = 1 / max(mean(rowSums(x^2)), typical_distance(x)^2),
    offset = if (kernel$type == "polynomial") typical_distance(x)^2 / 2 else 1,
    1
  )
}

# Half the typical distance, measured for ARD in each column's own. A periodic
# kernel measures each column on a circle of radius 1.
typical_lengthscale <- function(kernel, x) {
  if (kernel$type == "periodic") {
    return(sqrt(ncol(x)))
  }
  spreads <- if (kernel$ard) apply(x, 2, typical_distance) else 1
  spreads * typical_distance(t(t(x) / spreads)) / 2
}

# The median distance between distinct inputs, or 1 if there are none. Most rows
# of a skewed column are crowded together, and a kernel that suited them would
# leave each row of the tail alone. So it is at least a share of a long one.
typical_distance <- function(x) {
  distances <- stats::dist(sample_of(as.matrix(x), typical_rows))
  if (!any(distances > 0)) {
    return(1)
  }
  both <- stats::quantile(distances[distances > 0], c(0.5, long_quantile))
  max(both * c(1, least_share_of_long))
}
