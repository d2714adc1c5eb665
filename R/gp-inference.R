# The methods by which a process finds its posterior. src/gp/ has their algebra.
# A process keeps the name of its method, and asks this file for the rest.

#' Describe a method of inference
#'
#' @param title String, for `print()`.
#' @param couples Logical. Does it keep the covariance of several functions?
#' @param bounds Logical. Is its evidence a lower bound?
#' @param extends Logical. Do new rows only add to its Cholesky factor?
#' @return A list of these.
#' @noRd
new_inference <- function(title, couples = FALSE, bounds = FALSE,
                          extends = FALSE) {
  list(title = title, couples = couples, bounds = bounds, extends = extends)
}

inference_methods <- list(
  exact = new_inference("exact", extends = TRUE),
  laplace = new_inference("Laplace", couples = TRUE),
  ep = new_inference("expectation propagation"),
  variational = new_inference("variational", bounds = TRUE)
)

# The method of a process, or of a fit.
inference_of <- function(process) inference_methods[[process$inference]]

# The inference for a process whose user named none.
default_inference <- function(problem, sparse, neighbours) {
  offered <- problem$response$family$inferences
  if (!is.null(neighbours)) {
    offered <- vecchia_inferences(problem$response$family)
    intersect(c("exact", "ep", "variational"), offered)[1]
  } else if (sparse) {
    "variational"
  } else if (problem$textbook && "laplace" %in% offered) {
    "laplace"
  } else {
    offered[1]
  }
}

# Neighbours treat several latent functions as independent, which EP can serve.
vecchia_inferences <- function(family) {
  c(family$inferences, if (family$outputs > 1) "ep")
}

# Refuse an inference that is not among those `offered`.
check_inference <- function(inference, offered) {
  if (!inference %in% offered) {
    abort("unsupported", if ("exact" %in% offered) {
      "Regression is exact: {.arg inference} is for classes, or a family."
    } else {
      "EP is for two classes, or censoring. Use \"laplace\" or \"variational\"."
    })
  }
}

# Say how a fit's posterior was found.
describe_inference <- function(fit) {
  method <- inference_of(fit)
  if (has_neighbours(fit)) {
    toString(c(method$title[!method$extends], "nearest neighbours (Vecchia)"))
  } else if (method$bounds) {
    paste(method$title, "(the marginal likelihood is a lower bound)")
  } else {
    method$title
  }
}
