#' Turn a model's arguments into what its fitter needs
#'
#' Data pass through three forms. *Variables* are what the user gave
#' (`times`, `group`). *Columns* are the formula's expressions of them
#' (`log(times)`, `group`). The *design* has a vector of doubles for each
#' number and level (`log(times)`, `groupa`, `groupb`). The blueprint records
#' each step, so that `encode_inputs()` can repeat it.
#'
#' @param arguments List from `model_arguments()`.
#' @param readers List of the kernel's and the basis's readers of inputs.
#' @param takes Character vector. Which of `"family"`, `"precision"` and
#'   `"chunks"` the model takes. A family brings offsets and several outcomes.
#' @param task String: the only task that the model does, or `NULL` for both.
#' @param contrasts Logical. Also find the columns that treatment contrasts
#'   leave out?
#' @param few_rows Logical. Can the model do with one row or class, or none?
#' @param family The `bayeskern_family` that the user named, or `NULL`.
#' @param verbose For the reports of passes over chunks; see `new_reporter()`.
#' @return A list:
#'   * `call`: the call, in a form that `update()` can change.
#'   * `settings`: named list of the model's own arguments, for `cv_fit()`.
#'   * `x`: double matrix, encoded, of the rows left by `subset` and
#'     `na.action`. Rows of weight zero stay. For structured inputs, see
#'     `with_items()`.
#'   * `response`: list from `new_response()`.
#'   * `class_weights`: named double vector, or `NULL`.
#'   * `repeats`: string, one of `repeat_policies`.
#'   * `rows`: integer vector, the place of each row in the data as given.
#'   * `rows_given`: integer, the number of rows in those data.
#'   * `row_names`: character vector, or `NULL` if they are automatic.
#'   * `na_action`: for `naresid()`, or `NULL`; `dropped` has the places of its
#'     rows in the data as given.
#'   * `blueprint`: list, see `new_blueprint()`.
#'   * `sample`: list from `new_sample()`, or `NULL`.
#'   * `redundant`: with `contrasts`, the result of `redundant_columns()`.
#'   * `archive` and `chunks`: see `chunked_training()`.
#' @noRd
training_data <- function(arguments, readers, takes = NULL, task = NULL,
                          contrasts = FALSE, few_rows = FALSE, family = NULL,
                          verbose = NULL) {
  # `add_observations()` gives its rows as they are already encoded.
  if (inherits(arguments[["x"]], "bayeskern_training")) {
    return(unclass(arguments$x))
  }
  options <- c("readers", "takes", "task", "contrasts", "few_rows", "family")
  arguments[options] <- mget(options)
  arguments$settings$family <- family$choice
  if (!is_chunks(arguments$data)) {
    return(gathered_training(arguments))
  }
  if (!"chunks" %in% takes) {
    refuse_with_chunks("This model", "{.fn rvm} and {.fn bayes_lm} do.")
  }
  structured <- setdiff(kinds_taken(readers), c("numbers", "anything"))
  if (length(structured) > 0) refuse_with_chunks("A kernel for {structured[1]}")
  report <- new_reporter(verbose, arguments$frame, long = TRUE)
  chunked_training(arguments, report)
}

# The same for data that are all in memory. `arguments` now also holds the other
# arguments of `training_data()`.
gathered_training <- function(arguments) {
  arguments <- with_geometry_inputs(arguments)
  sources <- arguments$sources
  arguments[names(sources)] <-
    Map(source_value, sources, names(sources), list(arguments$data))
  readers <- arguments$readers
  several <- "family" %in% arguments$takes
  given <- if (is.null(arguments$formula)) {
    read_xy(arguments$x, arguments$y, readers, several)
  } else {
    read_formula(arguments$formula, arguments$data, several)
  }
  offsets <- read_offsets(given, arguments)
  given$numbers <- list(
    weights = as_row_numbers(arguments$weights, "weights", NROW(given$y)),
    precision = as_row_numbers(arguments$precision, "precision", NROW(given$y)),
    offset = Reduce(`+`, lapply(offsets, `[[`, "values"))
  )
  given$recipe$claims <- claimed_inputs(readers, given$recipe$inputs)
  cases <- usable_cases(given, arguments)
  blueprint <- new_blueprint(cases, given, arguments)
  cases$y <- outcome_for_task(cases$y, blueprint$outcome, arguments$task)
  class_weights <- learn_outcome(cases, blueprint$outcome, arguments)
  check_meaning_of_weights(cases, arguments)
  blueprint$outcome_levels <- levels(cases$y)
  blueprint$crs <- arguments$crs
  blueprint$gaps <- cases$gaps
  blueprint$offset_rules <- if (length(offsets)) lapply(offsets, `[[`, "rule")
  training <- list(
    call = portable_call(arguments$call, blueprint$formula),
    settings = arguments$settings,
    x = encode_columns(blueprint, cases$columns, cases$items),
    response = new_response(cases, class_weights),
    class_weights = class_weights,
    repeats = repeat_policy(arguments, cases$y, blueprint),
    rows = cases$rows,
    rows_given = NROW(given$y),
    row_names = given$row_names[cases$rows],
    na_action = cases$na_action,
    dropped = cases$dropped,
    blueprint = blueprint
  )
  training$sample <- new_sample(training, given$variables, cases$rows)
  training$blueprint$ranges <- sample_ranges(training)
  check_all_read(readers, blueprint)
  check_far_values(training$x, blueprint, readers)
  if (arguments$contrasts) {
    training$redundant <- redundant_columns(cases$columns, blueprint)
  }
  training
}

#' Learn how to encode the inputs
#'
#' @param cases List from `usable_cases()`.
#' @param given List from `read_xy()` or `read_formula()`.
#' @param arguments List, as in `gathered_training()`.
#' @return A list: the elements of `new_recipe()` and `learn_scaling()`, and:
#'   * `claims`: character vector from `claimed_inputs()`, or `NULL`.
#'   * `scale`: `TRUE` or `FALSE`; and `textbook`, which may also be `NULL`.
#'   * `prototypes`: named list of the variables, without their rows.
#'   * `levels`: list, for each column the levels that occur, or `NULL`;
#'     `declared` has the unused ones too.
#'   * `coded`: integer vector from `coded_columns()`, if there are any.
#'   * `assign`: integer vector, for each encoded column its place in `inputs`.
#'   * `outcome_prototype`: the outcome without its rows, if it has a unit.
#'   * `outcome_columns`: character vector, if the outcome has several.
#'
#'   `gathered_training()` adds any `outcome_levels`, `crs`, `gaps` and
#'   `offset_rules`, and the `ranges` of `sample_ranges()`.
#' @noRd
new_blueprint <- function(cases, given, arguments) {
  recipe <- given$recipe
  recipe["expressions"] <- list(cases$expressions)
  recipe$intercept <- arguments$intercept && recipe$intercept
  levels <- learn_levels(cases, recipe$intercept)
  # Only the models with a family do all their work through their kernel.
  if ("family" %in% arguments$takes) {
    recipe$coded <- coded_columns(levels, recipe$terms, arguments$readers)
  }
  design <- expand_columns(cases$columns, levels, recipe$terms, recipe$coded)
  check_not_interacting(cases$items, names(cases$columns), recipe$terms)
  design$categories <- term_categories(levels, recipe$terms)[design$assign]
  design$coded <- recipe$inputs[design$assign] %in% names(cases$items)
  scaling <- learn_scaling(
    design, cases$weights, arguments$scale, recipe$intercept,
    linear = arguments$contrasts && length(arguments$readers) == 0
  )
  c(recipe, scaling, list(
    scale = arguments$scale, textbook = arguments$textbook,
    prototypes = lapply(given$variables, take_rows, integer()),
    levels = levels,
    declared = unname(lapply(cases$columns, base::levels)),
    assign = design$assign,
    outcome_prototype = if (has_unit(given$y)) given$y[0],
    outcome_columns = colnames(given$y)
  ))
}

# Unless the user has said, the model is the textbook's if it neither scales its
# inputs nor has an intercept.
is_textbook <- function(blueprint) {
  blueprint$textbook %||% (!blueprint$scale && !blueprint$intercept)
}
