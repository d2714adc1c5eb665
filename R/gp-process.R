# A process is a Gaussian process apart from its rows. Its class says how it is
# approximated, and the generics here are all that the search and the fit need
# of an approximation. The methods for neighbours are in gp-neighbour*.R.

# Give a process the class of its approximation.
as_process <- function(process) {
  kind <- if (has_neighbours(process)) {
    "bayeskern_vecchia"
  } else if (is_sparse(process)) {
    "bayeskern_inducing"
  }
  structure(process, class = c(kind, "bayeskern_process"))
}

#' Start a process from a model's arguments
#'
#' @param problem List from `new_problem()`.
#' @param inference,inducing,neighbours The arguments' values, of any type.
#' @param blueprint List from `new_blueprint()`.
#' @return List. A process without its kernel.
#' @noRd
new_process <- function(problem, inference, inducing, blueprint,
                        neighbours = NULL) {
  family <- problem$response$family
  if (!is.null(inference)) {
    check_choice(inference, c("laplace", "ep", "variational"), "inference")
  }
  process <- list(
    inference = inference %||%
      default_inference(problem, !is.null(inducing), neighbours),
    neighbours = neighbours, automatic = FALSE,
    named = !is.null(inference), parameters = family$parameters,
    intercept_variance = blueprint$intercept * family$unit^2
  )
  if (is.numeric(inducing) && length(inducing) == 1 && is.null(dim(inducing))) {
    check_count(inducing, "inducing")
    process$inducing_count <- min(inducing, max(problem$group))
  } else if (!is.null(inducing)) {
    process[["inducing"]] <- encode_inducing(blueprint, inducing)
  }
  as_process(process)
}

# Encode the inducing inputs that the user gave.
encode_inducing <- function(blueprint, inducing) {
  encoded <- naming_data(encode_inputs(blueprint, inducing), "inducing")
  if (length(encoded$complete) == 0 || !all(encoded$complete)) {
    abort("missing", "{.arg inducing} needs rows, with no missing values.")
  }
  encoded$x
}

#' How many inducing inputs a process has, and whether it has any
#'
#' @param process A `bayeskern_process`.
#' @return A count; from `is_sparse()`, `TRUE` or `FALSE`.
#' @noRd
inducing_size <- function(process) {
  max(process$inducing_count, NROW(process[["inducing"]]))
}

#' @rdname inducing_size
#' @noRd
is_sparse <- function(process) inducing_size(process) > 0

# Refuse fewer rows than even a process that learns nothing needs.
check_process_rows <- function(training) {
  rows <- sum(training$response$weights > 0)
  if (rows == 0) {
    abort(
      "rows", "A Gaussian process needs at least 1 row.",
      "For the prior, give the kernel to {.fn draw_functions}."
    )
  }
  if (rows == 1 && training$blueprint$intercept) {
    abort(
      "rows", "Centring needs at least 2 rows.",
      "Use {.code intercept = FALSE}; {.fn kern_constant} then adds a constant."
    )
  }
}

#' Refuse an inference that is not offered, or that would not fit in memory
#'
#' @param process A `bayeskern_process`.
#' @param problem List from `new_problem()`.
#' @return `NULL`, invisibly.
#' @noRd
check_process <- function(process, problem) UseMethod("check_process")

#' @export
check_process.bayeskern_process <- function(process, problem) {
  family <- problem$response$family
  check_inference(process$inference, family$inferences)
  rows <- length(conditioned_rows(process, problem)$rows)
  matrices <- if (family$outputs > 1) 5 * family$outputs + 2 else 4
  check_memory(
    (if (family$conjugate) 2 else matrices) * as.double(rows)^2,
    sprintf("A Gaussian process on %d rows", rows),
    "Approximate it with {.code neighbours = 30}, or with {.arg inducing}."
  )
}

#' @export
check_process.bayeskern_inducing <- function(process, problem) {
  if (!inference_of(process)$bounds) {
    abort(
      "unsupported",
      "{.arg inducing} needs {.code inference = \"variational\"}."
    )
  }
  if (identical(noise_level(process), 0)) {
    abort("unsupported", "{.arg inducing} needs a {.arg noise_sd} above 0.")
  }
  rows <- length(problem$rows)
  size <- as.double(inducing_size(process))
  functions <- problem$response$family$outputs
  check_memory(
    rows * (size + 50 * functions) + (20 + 7 * functions) * size^2,
    sprintf("A Gaussian process on %d rows", rows),
    "Use fewer {.arg inducing} inputs."
  )
}

# Refuse a kernel that is not a covariance on a process's rows.
check_process_covariance <- function(process, problem) {
  sample <- is_sparse(process) || has_neighbours(process)
  check_covariance(process$kernel, conditioned_rows(process, problem)$x, sample)
}

#' Choose a process's inducing inputs, if it has a count of them
#'
#' @inheritParams check_process
#' @return A `bayeskern_process`.
#' @noRd
with_inducing <- function(process, problem) {
  count <- process$inducing_count
  if (is.null(count)) {
    return(process)
  }
  pool <- which(!duplicated(problem$group))
  least <- if (has_neighbours(process)) 1000 else 5000
  pool <- pool[private_sample(length(pool), max(least, 4 * count))]
  x <- take_rows(problem$x, pool)
  chosen <- call_core(
    cpp_gp_choose_inducing, bind_prior(process, list(x, x)),
    problem$weights[pool], count
  )
  # A wide kernel needs few, but may yet be made narrower.
  chosen <- utils::head(union(chosen, seq_along(pool)), count)
  process[["inducing"]] <- take_rows(x, chosen)
  process
}

# Bind a prior covariance to pairs of sets of inputs, as C++ reads it.
bind_prior <- function(process, ...) {
  bound <- lapply(list(...), function(pair) {
    own <- bind_kernel(process$kernel, pair[[1]], pair[[2]])
    if (is.null(process$explicit)) {
      return(own)
    }
    features <- lapply(pair, explicit_features, process = process)
    linear <- list(
      type = "linear", left = features[[1]], right = features[[2]], variance = 1
    )
    list(type = "sum", parts = list(own, linear))
  })
  structure(as_sources(bound), offset = process$intercept_variance)
}

#' Condition a process on the rows of a problem
#'
#' @inheritParams check_process
#' @param wanted String: `"evidence"` alone, or with its `"gradient"` or the
#'   `"posterior"`.
#' @param start `NULL`, or a double matrix: the `state` of an inference on the
#'   same rows, or in exact regression the factor for the first rows.
#' @return A list, as `gp::Inference` in C++.
#' @noRd
infer_process <- function(process, problem, wanted, start = NULL) {
  UseMethod("infer_process")
}

#' @export
infer_process.bayeskern_process <- function(process, problem, wanted,
                                            start = NULL) {
  if (is_pooled(process, problem)) {
    return(infer_pooled(process, problem, wanted, start))
  }
  infer_rows(process, problem$x, problem$response, wanted, start)
}

#' @rdname infer_process
#' @param x,response The inputs and the response of those rows.
#' @noRd
infer_rows <- function(process, x, response, wanted, start) {
  inducing <- process[["inducing"]]
  prior <- if (is.null(inducing)) {
    bind_prior(process, list(x, x))
  } else {
    bind_prior(process, list(x, x), list(x, inducing), list(inducing, inducing))
  }
  response$family$parameters <- process$parameters
  if (is.null(start)) start <- matrix(0, 0, 0)
  result <- call_core(
    cpp_gp_infer, prior, response, process$inference, start, wanted
  )
  # The variance of the explicit terms comes last, and is no hyperparameter.
  if (!is.null(process$explicit)) {
    result$gradient <- utils::head(result$gradient, -1)
  }
  result
}

#' Read or replace the hyperparameters of a process: the kernel's, and the noise
#'
#' @param process A `bayeskern_process`.
#' @param values Double vector of them.
#' @return A named double vector; from `with_values()`, a process.
#' @noRd
process_values <- function(process) {
  c(kernel_parameters(process$kernel)$value, process$parameters)
}

#' @rdname process_values
#' @noRd
with_values <- function(process, values) {
  process$kernel <- with_parameters(process$kernel, values)
  process$parameters[] <- utils::tail(values, length(process$parameters))
  process
}

# Give a process other hyperparameters, with the approximation that suits them.
process_at <- function(process, values, problem) UseMethod("process_at")

#' @export
process_at.bayeskern_process <- function(process, values, problem) {
  with_inducing(with_values(process, values), problem)
}
