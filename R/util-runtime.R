# The `threads` and vector `instructions` for one call into C++. It is `serial`
# if C++ will call back into R, which has only one thread.
runtime <- function(serial = FALSE) {
  threads <- getOption("bayeskern.threads", default_threads())
  check_count(threads, "options(bayeskern.threads)")
  sets <- cpp_instruction_sets()
  instructions <- getOption("bayeskern.instructions", sets[length(sets)])
  check_choice(instructions, sets, "options(bayeskern.instructions)")
  if (serial) threads <- 1
  list(threads = as.integer(min(threads, 256)), instructions = instructions)
}

# A worker takes one thread, so that the fits of a cluster do not crowd each
# other. future's workers have `mc.cores` at 1, and those of mirai and parallel
# are known by the command that started them.
default_threads <- function() {
  worker <- isTRUE(getOption("mc.cores") == 1) ||
    any(grepl("mirai::daemon|parallel:::[.]work", commandArgs()))
  if (worker) 1L else min(2L, cpp_processors())
}

# Call a binding of the C++ core, whose last argument is the `runtime()`, and
# give its failures the package's classes.
call_core <- function(routine, ...) {
  serial <- any(unlist(lapply(list(...), attr, "calls_r")))
  withCallingHandlers(routine(..., runtime(serial)), "C++Error" = refuse_core)
}

refuse_core <- function(failure) {
  cause <- "{conditionMessage(failure)}"
  switch(class(failure)[1],
    "std::bad_alloc" =
      abort("memory", "The memory ran out.", "Use fewer rows or candidates."),
    "bayeskern::MemoryLimitError" = abort(
      "memory", cause,
      "Use a wider kernel or fewer {.arg candidates}, or raise the limit:",
      "{.code options(bayeskern.memory = )} is {memory_limit()} GB."
    ),
    "bayeskern::NumericalError" = abort(
      "numerical", cause,
      "Rescale the data, or use {.code scale = TRUE} or a tamer kernel."
    ),
    abort("core", cause, "If this is a saved fit, it is damaged.")
  )
}

# The most memory that a job may take, in GB.
memory_limit <- function() {
  check_positive(getOption("bayeskern.memory", 8), "options(bayeskern.memory)")
}

# Refuse a `job` that would hold too many `doubles` at once, before it allocates
# them. The `alternative` says what to do instead.
check_memory <- function(doubles, job, alternative) {
  limit <- memory_limit()
  needed <- 8 * doubles / 1e9
  if (needed > limit) {
    abort(
      "memory",
      "{job} needs {signif(needed, 2)} GB of memory; the limit is {limit} GB.",
      alternative,
      "To raise the limit, set {.code options(bayeskern.memory = )} in GB."
    )
  }
}

# A repeatable sample from `1:count`, which leaves R's generator alone.
private_sample <- function(count, size = count, seed = 1L) {
  cpp_permutation(count, seed)[seq_len(min(size, count))]
}

# Multiply matrices on threads, and so that Ctrl-C can stop it.
matrix_product <- function(left, right) {
  call_core(cpp_product, as.matrix(left), as.matrix(right))
}

# (x * times + plus) / over, with numbers for each column, and only one copy.
rescaled_columns <- function(x, times = 1, plus = 0, over = 1) {
  each <- function(values) rep_len(as.double(values), ncol(x))
  result <- cpp_rescale_columns(x, each(times), each(plus), each(over))
  attributes(result) <- attributes(x)
  result
}

# Cut `1:count` into a list of consecutive runs of one `size`, but for the last.
runs_of <- function(count, size) {
  unname(split(seq_len(count), as.integer((seq_len(count) - 1) %/% size)))
}

# A matrix of standard normal numbers, from R's generator.
standard_normals <- function(size, count) {
  matrix(stats::rnorm(size * count), size, count)
}
