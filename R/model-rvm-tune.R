learn_rvm <- function(problem, design, control) {
  design$kernel <- with_starting_values(design$kernel, problem$x)
  list(design = design, solution = solve_rvm(problem, design, control, which(!duplicated(problem$group))))
}
