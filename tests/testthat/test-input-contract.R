test_input_contract(
  rvm,
  held = list(kernel = kern_rbf(1), noise_sd = 0.3), tasks = "regression",
  capped = list(control = rvm_control(max_iterations = 1)),
  oversized = list(control = rvm_control("reestimate", candidates = "all"))
)

test_input_contract(
  rvm,
  held = list(kernel = kern_rbf(1)), tasks = "classification",
  capped = list(control = rvm_control(max_iterations = 1)),
  oversized = list(control = rvm_control("reestimate", candidates = "all"))
)

test_input_contract(
  bayes_lm,
  held = list(alpha = 2, noise_sd = 0.3), tasks = "regression",
  has_kernel = FALSE, convex = TRUE
)

test_input_contract(
  bayes_logit,
  held = list(alpha = 2), tasks = "classification", has_kernel = FALSE,
  convex = TRUE, shared = c(contract_reading, contract_threads)
)

test_input_contract(
  penalized_lm,
  held = list(lambda = 2), tasks = "regression", has_kernel = FALSE,
  convex = TRUE
)

test_input_contract(
  kernel_ridge,
  held = list(kernel = kern_rbf(1), lambda = 0.1), tasks = "regression",
  oversized = list(lambda = 1), has_errors = FALSE, convex = TRUE
)

for (task in c("regression", "classification")) {
  test_input_contract(
    nadaraya_watson,
    held = list(kernel = kern_rbf(0.4)), tasks = task, signed = FALSE,
    convex = TRUE
  )
}

test_input_contract(
  beta_classifier,
  held = list(kernel = kern_rbf(0.4)), tasks = "classification",
  signed = FALSE, convex = TRUE
)

# Its sampler, on short chains from one seed.
if (requireNamespace("posterior", quietly = TRUE)) {
  beta_mcmc <- function(...) quick_mcmc(..., control = mcmc_control(1, 20, 30))
  test_input_contract(
    beta_mcmc,
    held = list(kernel = kern_rbf(0.4)), oversized = list(prior = 1),
    tasks = "classification", signed = FALSE
  )
}

test_input_contract(
  gaussian_process,
  held = list(kernel = kern_rbf(1, variance = 2), noise_sd = 0.3),
  tasks = "regression", capped = list(control = gp_control(max_iterations = 1)),
  oversized = list(neighbours = Inf), convex = TRUE, kernel_has_units = TRUE,
  shared = c(contract_reading, contract_threads)
)

test_input_contract(
  gaussian_process,
  held = list(kernel = kern_rbf(1, variance = 2)), tasks = "classification",
  capped = list(control = gp_control(max_iterations = 1)),
  oversized = list(neighbours = Inf), convex = TRUE
)

sparse_process <- function(...) gaussian_process(..., inducing = 30)
test_input_contract(
  sparse_process,
  held = list(kernel = kern_rbf(1.5)),
  capped = list(control = gp_control(max_iterations = 1))
)

neighbour_process <- function(...) gaussian_process(..., neighbours = 15)
test_input_contract(
  neighbour_process,
  held = list(kernel = kern_rbf(1.5)),
  capped = list(control = gp_control(max_iterations = 1))
)

test_that("the table of models has every model", {
  exports <- mget(getNamespaceExports("bayeskern"), inherits = TRUE)
  is_model <- function(f) all(c("formula", "na.action") %in% names(formals(f)))
  expect_setequal(names(Filter(is_model, exports)), names(model_table))
})
