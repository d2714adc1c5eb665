template:
  bootstrap: 5

reference:
  - title: Start here
    contents: [bayeskern-package, rvm, predict.bayeskern_fit, plot.bayeskern_fit]
  - title: Fit another model
    contents:
      - gaussian_process
      - bayes_lm
      - bayes_logit
      - beta_classifier
      - penalized_lm
      - kernel_ridge
      - nadaraya_watson
  - title: Describe the data
    contents: [bayeskern-data, families, data_chunks]
  - title: Choose a kernel or a basis
    contents:
      - kern_auto
      - kern_space
      - kernels
      - structured-kernels
      - generative-kernels
      - score_mixture
      - custom-kernels
      - kernel-algebra
      - bases
      - kernel_matrix
      - basis_matrix
      - check_kernel
      - plot.bayeskern_kernel
  - title: Steer the search
    contents: [learn, rvm_control, gp_control, mcmc_control]
  - title: Read a fit
    contents:
      - summary.bayeskern_rvm
      - summary.bayeskern_fit
      - summary.bayeskern_beta_classifier
      - plot.bayeskern_beta_classifier
      - relevance_vectors
      - learned_kernel
      - accessors
      - fit-methods
      - fit-frames
  - title: Explain a fit
    contents: [partial_effects, input_importance, coef_path]
  - title: Draw from the posterior
    contents: [posterior_function, draw_weights, beta-draws]
  - title: Judge and compare fits
    contents: [cv_fit, loo_predictions, compare_evidence, bayeskern-uncertainty]
  - title: Update, shrink and scale up
    contents: [add_observations, strip_fit, bayeskern-parallel, bayeskern-limits]
  - title: Work with other packages
    contents:
      - tidiers
      - parsnip-specifications
      - caret_model
      - bayeskern-mlr3
      - bayeskern-marginaleffects
      - bayeskern-translation
