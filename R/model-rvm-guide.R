# A classifier's vectors are chosen one by one, each for the few labels that it
# explains, and on few rows much of that is luck. So with kern_auto(), they are
# chosen for labels that a dense pilot (linear-pilot.R) has partly cleared of
# noise, as Paul, Bair, Hastie and Tibshirani (2008) do for the lasso. The
# weights of those vectors are then fitted to the labels as they were given.

# While vectors are chosen, a row has its own label with this share of its
# weight, and the pilot's leave-one-out chances with the rest.
own_label_share <- 0.3

# Such labels are less noisy. So they bear this many times the weight, and a
# kernel pays this many nats for each weight in place of `weight_charge`.
guided_weight <- 3
guided_weight_charge <- 0.75

# A class with a smaller share of a row is left out, which saves rows.
least_label_share <- 0.04

#' Should a pilot guide the choice of an RVM's vectors?
#'
#' @inheritParams learn_rvm
#' @return `TRUE` or `FALSE`.
#' @noRd
is_guided <- function(problem, design, control) {
  all(
    identical(design$kernel$type, "auto"), !is_uncharged(problem, control),
    !is.null(problem$response$family$classes),
    length(problem$rows) %in% least_teaching_rows:most_teaching_rows
  )
}

#' A problem whose labels a pilot has softened
#'
#' @inheritParams learn_rvm
#' @return List like `problem`, with its own `weight_charge`. Its rows come
#'   first, and then copies of them with other labels.
#' @noRd
guided_problem <- function(problem, design) {
  lesson <- new_lesson(problem)
  mapped <- features_of(design$kernel, problem$x)$parts[[1]]$own
  pilot <- tuned_pilot(rough_pilot, mapped, lesson)
  odds <- exp(pilot$slope * (pilot$left_out - apply(pilot$left_out, 1, max)))
  shares <- own_label_share * lesson$targets +
    (1 - own_label_share) * odds / rowSums(odds)
  own <- cbind(seq_along(lesson$labels), lesson$labels)
  cells <- rbind(own, which(replace(shares, own, 0) > least_label_share, TRUE))
  guided <- problem_rows(problem, cells[, 1])
  weights <- guided_weight * shares[cells] * guided$response$weights
  guided[c("weights", "learning_weights", "observations")] <- list(weights)
  guided$response[c("y", "weights")] <- list(as.double(cells[, 2]), weights)
  c(guided, weight_charge = guided_weight_charge)
}
