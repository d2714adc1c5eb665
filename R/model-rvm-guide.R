# A classifier's vectors are chosen one by one, each for the few labels that it
# explains. On a thousand rows or fewer, much of that is luck. So with
# kern_auto(), they are chosen for labels that a dense pilot (linear-pilot.R) has
# partly cleared of noise (Paul et al., 2008). The weights of the chosen vectors
# are then fitted to the labels as they were given.

# While vectors are chosen, a row has its own label with this share of its
# weight, and the pilot's leave-one-out chances with the rest.
own_label_share <- 0.5

# Such labels are less noisy, so they bear this many times the weight.
guided_weight <- 2

# A class with a smaller share of a row is left out, which saves rows.
least_label_share <- 0.02

#' A problem whose labels a pilot has softened, for choosing vectors
#'
#' @param problem List from `new_problem()`.
#' @param design List. A design centred on every row of the problem.
#' @return List like `problem`. Its rows come first, and then copies of them with
#'   other labels. Where no pilot is called for, it is `problem` itself.
#' @noRd
guided_problem <- function(problem, design) {
  count <- length(problem$rows)
  if (!identical(design$kernel$type, "auto") || problem$response$family$conjugate ||
    count > most_teaching_rows || count < least_teaching_rows) {
    return(problem)
  }
  guided_weight <- getOption("gw", 2); own_label_share <- getOption("ol", .5)
  if (guided_weight == 0) return(problem)
  lesson <- new_lesson(problem)
  z <- features_of(design$kernel, problem$x)$parts[[1]]$own
  pilot <- tuned_pilot(rough_pilot, z, lesson)
  chances <- function(s) { o <- exp(pilot$slope * (s - apply(s, 1, max))); o / rowSums(o) }
  shares <- own_label_share * lesson$targets + (1 - own_label_share) * chances(pilot$left_out)
  mx <- getOption("mx", 0); from <- seq_len(count); x <- problem$x
  if (mx > 0) {
    a <- rep(from, mx); b <- a[private_sample(length(a), seed = 2)]; lam <- getOption("ml", .5) * private_sample(length(a), seed = 3) / length(a)
    if (getOption("near", 0) > 0) { D <- as.matrix(stats::dist(z)); nn <- apply(D, 1, function(d) order(d)[2:(1 + getOption("near"))]); b <- nn[cbind(1 + b %% nrow(nn), a)] }
    x <- with_centres(design, rbind(x[, , drop = FALSE], x[a, , drop = FALSE] * (1 - lam) + lam * x[b, , drop = FALSE]))$centres
    shares <- rbind(shares, chances(pilot_predictions(pilot, features_of(design$kernel, x)$parts[[1]]$own[-from, , drop = FALSE])))
    from <- c(from, a)
  }
  first <- cbind(seq_len(count), lesson$labels)
  cells <- rbind(first, which(replace(shares, first, 0) > least_label_share, TRUE))
  weights <- guided_weight / (1 + mx) * shares[cells] * problem$response$weights[from[cells[, 1]]]
  guided <- problem_rows(problem, from[cells[, 1]])
  guided$x <- take_rows(x, cells[, 1])
  guided[c("weights", "learning_weights", "observations")] <- list(weights)
  guided$response[c("y", "weights")] <- list(as.double(cells[, 2]), weights)
  guided
}
