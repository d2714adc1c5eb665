# Ordered classes, with P(y <= k) = F(cut_k - f). A search needs parameters that
# are positive, so they are the exponential of the first cut, and then the gaps
# between the cuts.

ordinal_family <- function(choice, noise) {
  new_family(
    c("ordinal", "classes"),
    name = "ordinal", link = choice$link, types = c("class", "prob", "latent")
  )
}

# The cuts, from those parameters.
cut_points <- function(family) {
  values <- unname(family$parameters)
  cumsum(c(log(values[1]), values[-1]))
}

# lintr takes the methods of generics in other files for badly named functions.
# nolint start: object_name_linter, object_length_linter.

#' @export
read_outcome.bayeskern_ordinal <- function(family, y, name, rows) {
  if (!is.ordered(y) && is.null(family$classes)) {
    abort(
      "type", "{.fn family_ordinal} needs an ordered factor, which",
      "{.var {name}} is not.",
      "Use {.fn ordered}, with the {.arg levels} from lowest to highest."
    )
  }
  list(y = y)
}

# The cuts start where a latent value of 0 gives each class its share.
#' @export
start_family.bayeskern_ordinal <- function(family, training) {
  response <- training$response
  totals <- class_totals(response$y, response$weights)
  count <- length(totals)
  check_class_count(count)
  shares <- unname(cumsum(totals)[-count]) / sum(totals)
  cuts <- link_functions(family)$link(shares)
  family[c("classes", "labels")] <- list(names(totals), response$y[0])
  family$title <- sprintf("%d ordered classes (%s)", count, family$link)
  family$origin <- -training$blueprint$intercept * mean_offset(response)
  given <- rep(list(learned_parameter), count - 1)
  names(given) <- paste0("cut", seq_along(given))
  family <- do.call(with_own_parameters, c(list(family), given))
  with_first_values(family, c(exp(cuts[1]), diff(cuts)))
}

#' @export
encode_response.bayeskern_ordinal <- function(family, response) {
  numbers <- as.double(class_numbers(family, response$y))
  replace(with_guess(family, response), "y", list(numbers))
}

# Each class stands for the median of its part of the link's distribution.
#' @export
working_response.bayeskern_ordinal <- function(family, response) {
  link <- link_functions(family)
  shares <- link$inverse(cut_points(family))
  medians <- link$link((c(0, shares) + c(shares, 1)) / 2)
  list(
    value = medians[class_numbers(family, response$y)],
    variance = if (family$link == "probit") 1 else 8 / pi
  )
}

#' @export
reported_parameters.bayeskern_ordinal <- function(family) {
  classes <- family$classes
  labels <- paste0(classes[-length(classes)], "|", classes[-1])
  stats::setNames(cut_points(family), labels)
}

# nolint end
