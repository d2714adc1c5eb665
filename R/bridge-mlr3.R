#' Learners for mlr3
#'
#' Once both packages are loaded, `mlr3::lrn()` knows these keys:
#'
#' | Key | Model | Types of prediction |
#' |---|---|---|
#' | `"regr.bayeskern_rvm"` | [rvm()] | `"response"`, `"se"` |
#' | `"classif.bayeskern_rvm"` | [rvm()] | `"response"`, `"prob"` |
#' | `"regr.bayeskern_gp"` | [gaussian_process()] | `"response"`, `"se"` |
#' | `"classif.bayeskern_gp"` | [gaussian_process()] | `"response"`, `"prob"` |
#'
#' A learner's parameters are the model's arguments, and `lengthscale`. That
#' sets the width of [kern_rbf()], or of the constructor that is given as
#' `kernel`, such as `kern_matern`. What is not set is learned in the fit.
#'
#' The learners take numbers, factors, dates, weights and an offset, but no
#' missing values. For two classes the offset raises the positive one. For more
#' it is left out, with a warning.
#' `"se"` is the standard error of the mean. The method `importance()` gives
#' [input_importance()] on the training rows, and the field `model` is the fit.
#'
#' @examplesIf requireNamespace("mlr3", quietly = TRUE)
#' learner <- mlr3::lrn("regr.bayeskern_rvm", predict_type = "se")
#' task <- mlr3::tsk("mtcars")
#' learner$train(task, row_ids = 1:25)
#' learner$predict(task, row_ids = 26:32)
#' learner$importance()
#' @name bayeskern-mlr3
NULL

# Add the learners to mlr3's dictionary.
register_learners <- function() {
  for (spec in names(spec_models)) {
    add_learner("regr", spec)
    add_learner("classif", spec)
  }
}

# Add the learner for a `kind` of task, and one of the names of `spec_models`.
add_learner <- function(kind, spec) {
  model <- spec_models[[spec]]$model
  name <- sub("_spec$", "", spec)
  key <- paste0(kind, ".bayeskern_", name)
  regression <- kind == "regr"
  parent <- if (regression) mlr3::LearnerRegr else mlr3::LearnerClassif
  # R6 gives its methods their own of these.
  self <- super <- private <- NULL
  mlr3::mlr_learners$add(key, R6::R6Class(
    paste0(parent$classname, "Bayeskern", toupper(name)),
    inherit = parent,
    public = list(
      initialize = function() {
        super$initialize(
          id = key, param_set = learner_parameters(model, regression),
          predict_types = c("response", if (regression) "se" else "prob"),
          feature_types = c(
            "logical", "integer", "numeric", "character", "factor", "ordered",
            "POSIXct", "Date"
          ),
          properties = c(
            "weights", "offset", "importance",
            if (!regression) c("twoclass", "multiclass")
          ),
          packages = "bayeskern", label = spec_models[[spec]]$title,
          man = "bayeskern::bayeskern-mlr3"
        )
      },
      importance = function() {
        fit <- self$model %||% abort("argument", "No model stored: train it.")
        importance <- input_importance(fit)
        stats::setNames(importance$importance, importance$input)
      }
    ),
    private = list(
      .train = function(task) {
        values <- self$param_set$get_values(tags = "train")
        values$weights <- private$.get_weights(task)
        values$offset <- task_offset(task)
        train_learner(model, task, values)
      },
      .predict = function(task) {
        predict_learner(self$model, task, self$predict_type)
      }
    )
  ))
}

# The `ParamSet` of a learner, for the name of its model.
learner_parameters <- function(model, regression) {
  untyped <- function(names) {
    lapply(stats::setNames(nm = names), function(name) {
      paradox::p_uty(tags = "train")
    })
  }
  choice <- function(...) paradox::p_fct(..., tags = "train")
  positive <- function() paradox::p_dbl(lower = 0, tags = "train")
  flag <- function() paradox::p_lgl(default = TRUE, tags = "train")
  do.call(paradox::ps, c(
    list(lengthscale = positive(), scale = flag(), intercept = flag()),
    list(textbook = paradox::p_lgl(tags = "train")),
    list(repeats = choice(repeat_policies, default = "auto")),
    untyped(c("kernel", "basis", "family", "control")),
    if (regression) {
      list(noise_sd = positive())
    } else {
      c(link = list(choice(class_links)), untyped("class_weights"))
    },
    if (model == "rvm") {
      untyped("hyperprior")
    } else {
      inferences <- c("laplace", "ep", "variational")
      approximations <- untyped(c("inducing", "neighbours"))
      c(inference = list(choice(inferences)), approximations)
    }
  ))
}

# Fit a model to a task. The `values` are the parameters that were set, and any
# `weights` and `offset`.
train_learner <- function(model, task, values) {
  width <- values[names(values) == "lengthscale"]
  kernel <- values[["kernel"]] %||% if (length(width) > 0) kern_rbf
  if (is.function(kernel)) {
    values$kernel <- do.call(kernel, width)
  } else if (length(width) > 0) {
    refuse_finished_kernel()
  }
  rows <- list(x = task_inputs(task), y = task$truth())
  do.call(model, c(rows, values[names(values) != "lengthscale"]))
}

# A learner's predictions for a task, as the list that mlr3 expects.
predict_learner <- function(fit, task, type) {
  inputs <- as.data.frame(task$data(cols = task$feature_names))
  parts <- predict_parts(
    fit, inputs, if (type == "prob") type,
    se.fit = type == "se", offset = task_offset(task)
  )
  switch(type,
    prob = list(prob = parts$fit),
    response = list(response = unname(parts$fit)),
    se = list(response = unname(parts$fit), se = unname(parts$se.fit))
  )
}

# The offset of a task's rows, or `NULL`. mlr3 puts the positive class first,
# and a fit models the second.
task_offset <- function(task) {
  columns <- task$col_roles$offset
  if (length(columns) > 1) {
    warn(
      "unsupported", "An offset for each class is not offered, so it is left",
      "out. To use {.var {columns}}, give them the role of features."
    )
  }
  if (length(columns) == 1) {
    task$data(cols = columns)[[1]] * if (task$task_type == "classif") -1 else 1
  }
}

# The training inputs of a task, with all the levels that it knows for its text.
task_inputs <- function(task) {
  inputs <- as.data.frame(task$data(cols = task$feature_names))
  for (name in names(Filter(is.character, inputs))) {
    all <- task$backend$distinct(NULL, name)[[name]]
    inputs[[name]] <- factor(inputs[[name]], sort(all, method = "radix"))
  }
  inputs
}
