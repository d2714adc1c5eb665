test_input_contract(
  rvm,
  held = list(kernel = kern_rbf(1), noise_sd = 0.3),
  capped = list(control = rvm_control(max_iterations = 1)),
  oversized = list(control = rvm_control("reestimate", candidates = "all"))
)
