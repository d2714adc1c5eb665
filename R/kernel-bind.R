# A kernel is evaluated in two steps. R first turns each input into *features*:
# whatever the kernel needs of it that no hyperparameter changes. The features
# of two sets of inputs are then *bound* with the hyperparameters into a list,
# from which C++ builds the kernel.

# A prepared kernel's features of the inputs `x`, as from `new_features()`.
kernel_features <- function(kernel, x) {
  own <- own_features(kernel, x)
  if (is_warp(kernel)) {
    return(new_features(NULL, lapply(kernel$parts, kernel_features, own)))
  }
  new_features(own, lapply(kernel$parts, kernel_features, x))
}

# What one node needs of each input, with a row or an element for each. Most
# need only the inputs, and a node that only combines others needs `NULL`.
own_features <- function(kernel, x) {
  inputs <- if (!is.null(kernel$takes)) selected_inputs(kernel, x)
  switch(kernel$type,
    constant = logical(nrow(x)),
    linear = linear_features(kernel, inputs),
    features = basis_values(kernel$settings$basis, x),
    set = lapply(lapply(inputs, as_words, "Each set of `kern_set()`"), unique),
    string = lapply(inputs, utf8ToInt),
    text = document_words(inputs),
    graph = lapply(inputs, graph_edges),
    hmm = hmm_symbols(inputs, kernel$settings$emission),
    mixture = mixture_features(kernel, inputs),
    fisher = fisher_features(kernel, inputs),
    modulate = one_value_each(kernel$settings$f, inputs, kernel$maker),
    warp = warped_inputs(kernel, inputs),
    auto = mapped_columns(map_columns(kernel, x), kernel$map),
    inputs
  )
}

# Are a kernel's features worth keeping, or only columns of the inputs?
has_costly_features <- function(kernel) {
  any(kernel$type %in% c("features", "auto")) || !is.null(kernel$root) ||
    any(kernel$takes != "numbers") ||
    any(vapply(kernel$parts, has_costly_features, NA))
}

# The features that `new_design()` left with some inputs, or fresh ones.
features_of <- function(kernel, x) {
  attr(x, "features")$kernel %||% kernel_features(kernel, x)
}

# Bind a prepared kernel with all its values to two matrices of inputs.
bind_kernel <- function(kernel, left, right) {
  if (nrow(left) > 0 && nrow(right) > 0) {
    return(bind_features(
      kernel, features_of(kernel, left), features_of(kernel, right)
    ))
  }
  # A user's function is never asked about no inputs at all.
  features <- list(features_of(kernel, if (nrow(left) > 0) left else right))
  rows_of <- function(x) take_nested_rows(features, seq_len(nrow(x)))[[1]]
  bind_features(kernel, rows_of(left), rows_of(right))
}

# The same from their features: a list of the `type` that C++ builds, and of all
# that it needs.
bind_features <- function(kernel, left, right) {
  bound <- c(
    list(type = kernel$type, left = left$own, right = right$own),
    kernel$settings, lapply(kernel$parameters, `[[`, "value")
  )
  bound$coded <- kernel$coded
  if (length(kernel$parts) > 0) {
    bound$parts <- Map(bind_features, kernel$parts, left$parts, right$parts)
  }
  sizes <- list(rows = NROW(left$own), columns = NROW(right$own))
  switch(kernel$type,
    constant = c(bound, sizes),
    periodic = c(bound, kernel$units),
    features = ,
    mixture = ,
    fisher = replace(bound, "type", "linear"),
    precomputed = replace(bound, "right", list(training_places(right$own))),
    "function" = c(bound, sizes, block = block_function(bound)),
    auto = ,
    warp = bound$parts[[1]],
    normalize = bind_normalized(bound, kernel$parts[[1]], left, right),
    bound
  )
}

# The `sources` of a design's columns are a list of bound kernels and bases.
# Their attribute tells `call_core()` whether C++ will call R.
as_sources <- function(sources) {
  types <- unlist(lapply(sources, leaf_types))
  structure(sources, calls_r = "function" %in% types)
}

# The matrix of k(x, z), with a row for each input in `left`.
kernel_values <- function(kernel, left, right = left) {
  call_core(cpp_design_matrix, kernel_sources(kernel, left, right))
}

# The value k(x, x) at each input, from its features.
feature_diagonal <- function(kernel, features) {
  sources <- as_sources(list(bind_features(kernel, features, features)))
  call_core(cpp_kernel_diagonal, sources)
}

# The sources of a design that has only a kernel's columns.
kernel_sources <- function(kernel, left, right) {
  as_sources(list(bind_kernel(kernel, left, right)))
}

# The value k(x, x) at each input.
kernel_diagonal <- function(kernel, x) {
  feature_diagonal(kernel, features_of(kernel, x))
}
