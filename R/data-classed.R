# Data in the classes of other packages: units and sparse matrices.

# The packages whose methods say what the stored numbers of a class mean.
class_homes <- c(units = "units", haven_labelled = "haven", integer64 = "bit64")

# Put `NA` where a variable's class says that a value is missing, as with the
# 999 of SPSS. `readRDS()` restores a class without its methods, so they are
# loaded.
read_by_class <- function(value) {
  if (is.object(value) && is.atomic(value) && !is.factor(value)) {
    lapply(class_homes[names(class_homes) %in% class(value)], require_package)
    coded <- is.na(value) & !is.na(unclass(value))
    if (any(coded)) value[coded] <- NA
  }
  value
}

# Does a variable carry a unit of measurement?
has_unit <- function(value) inherits(value, c("units", "difftime"))

# The values of an array, as its class reads them.
plain_values <- function(value) {
  classed <- is.object(value) && is.numeric(value)
  if (classed) as.double(value) else as.vector(value)
}

# Convert a new variable to the unit that it had in training. A `prototype` is a
# training variable without its rows.
conform_unit <- function(value, prototype, name) {
  units <- if (has_unit(prototype)) attr(prototype, "units")
  if (identical(if (has_unit(value)) attr(value, "units"), units)) {
    return(value)
  }
  if (has_unit(value) != has_unit(prototype)) {
    warn(
      "unit", "{.var {name}} has a unit in training or now, but not in both.",
      "Its numbers are used as they are. Give it a unit in both, or in neither."
    )
    class <- if (has_unit(prototype)) class(prototype)
    return(structure(as_column(value), class = class, units = units))
  }
  # A clock time is a duration that will not leave seconds.
  if (inherits(value, "difftime")) oldClass(value) <- "difftime"
  tryCatch(`units<-`(value, units), error = function(failure) {
    abort(
      "unit", "{.var {name}} cannot be given the unit that it had in training:",
      "{conditionMessage(failure)}"
    )
  })
}

# Make a sparse matrix into an ordinary one, and leave anything else as it is.
as_dense <- function(value) {
  if (!isS4(value) || !inherits(value, "Matrix")) {
    return(value)
  }
  # The matrix, its columns and their encoding are held at once.
  check_memory(
    3 * prod(dim(value)), "Storing the zeros of this sparse matrix",
    "Use fewer rows or columns."
  )
  as.matrix(value)
}
