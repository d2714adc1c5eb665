#' How models read data
#'
#' Every model takes `(formula, data)` or `(x, y)`, and treats them by the same
#' rules. Whatever could be misread is an error or a warning that names the
#' column.
#'
#' @section The outcome:
#' A numeric outcome means regression, even if it has only two values. A factor,
#' character or logical one means classification. Unused levels stay, at
#' probability 0. Text sorts into levels by code point, whatever the locale.
#' [rvm()] and [gaussian_process()] also take counts, proportions, ranks,
#' censored and several outcomes: see [families].
#'
#' @section Inputs:
#' Numbers, dates and times are standardised by their weighted mean and standard
#' deviation, so their origin and unit matter only through rounding. A factor,
#' character or logical input acts as a 0/1 column for each level. A constant
#' column is ignored. With `intercept = FALSE` nothing is centred or ignored,
#' and with `scale = FALSE` as well, the model is exactly the textbook's.
#'
#' A flag is treated alike, be it a number with two values or a category with
#' two levels. A linear model standardises it. A kernel or a basis sees its
#' values as far apart as any two levels.
#'
#' Blank text is `NA`. These are errors: `NaN`, `Inf`, numbers or dates that
#' arrived as text (`"1,5"`, `"2.3 kg"`), and text with a new value in nearly
#' every row. A column that is already a factor is always read as categories. If
#' many of its labels look like numbers or identifiers, it gets a warning, which
#' [factor()] in the formula turns off. Labels are never altered. Two that
#' differ only in case or spaces stay apart, with a warning.
#'
#' A column with a class is read through that class's [is.na()] and
#' [as.double()], so a missing code from SPSS is `NA`. A sparse matrix is made
#' dense, within the [memory limit][bayeskern-limits]. The geometry of an sf
#' data frame is left out, unless [kern_space()] reads it.
#'
#' With `data`, all inputs must be in it. Terms from other packages, such as
#' `(1 | g)` and `s(x)`, are errors. A term that no kernel or basis reads gets a
#' warning.
#'
#' @section Missing values:
#' By default a row with a gap is dropped, and in new data it is predicted as
#' `NA`. With `na.action = na.pass`, it is used and predicted. A gap in a number
#' takes the training mean, and an indicator such as `age<NA>` lets the model
#' learn what a gap means. A gap in a category is the level `"<NA>"`. The fit
#' stores the means, and [cv_fit()] learns them in each fold.
#'
#' Where training had no gap, a new one in a number takes the mean too, and its
#' variance grows by that of the predictions over the training values. In a
#' category it is an [unknown group][predict.bayeskern_fit]. A row without its
#' outcome, its weight, its offset or a structured input is still dropped.
#'
#' A gap hides what its input would have explained. So where [rvm()],
#' [gaussian_process()] or [bayes_lm()] learns the Gaussian noise of one
#' outcome, each input's gap adds a variance to that of a new outcome, and rows
#' without gaps get less. The function and its own error still assume one noise.
#' Where a missing input confounds another, filling it does not remove the bias
#' from that one's effect.
#'
#' @section Offsets:
#' In [rvm()] and [gaussian_process()], the formula's [offset()] terms and the
#' argument `offset` are added to the latent function, as in [glm()]. For new
#' rows both are computed again from their columns, so write
#' `offset = log(exposure)` and not `log(data$exposure)`. Where that cannot be
#' done, [predict()][predict.bayeskern_fit] asks for its own `offset`. A `.` in
#' the formula includes the exposure as an input too: write `. - exposure`. A
#' column of `x` with a name like `offset(z)`, as in a model frame, is an
#' offset.
#'
#' @section New data:
#' Columns are matched by name, or by position if either side has no names, and
#' factors by label. Measurements and durations are converted to the training
#' unit; a unit on only one side gives a warning. The outcome is not needed.
#'
#' A missing column is an error, and so is a label that the training factor did
#' not have. A level that it declared, but that no row had, is an
#' [unknown group][predict.bayeskern_fit].
#'
#' @section Structured inputs:
#' The [kernels on strings, sets and graphs][structured-kernels] take `x` as a
#' character vector or a list with an element for each row, or as such a column
#' of a data frame. Text that a kernel reads is not a category, and may be
#' blank. An element that is `NULL` or a single `NA` is missing.
#'
#' @section Rows of unequal precision:
#' Use `precision` where you would use the weights of [lm()]: for averages of
#' groups of different sizes, or for measurements with standard errors. Each
#' row remains one observation. If the noise is learned, only the ratios of the
#' precisions matter. If the errors are known, give `precision = 1 / se^2` and
#' `noise_sd = 1`. A row of precision 0 is left out.
#'
#' @section Weights and repeated rows:
#' Weights are counts: a whole weight equals repeating the row and 0 equals
#' dropping it. Do not scale them to sum to 1. In a regression, weights with a
#' mean above 5 bring a message, since they are often meant as precisions.
#' `repeats = "count"` says that they are counts indeed.
#'
#' The posterior always uses every row. But exact copies of a row can mislead
#' the learning of hyperparameters. In a bootstrap sample they are *duplicates*:
#' outcomes that agree exactly, and so make the noise look smaller than it is.
#' In discrete data they are separate *observations*, and should count.
#' `repeats` says which they are:
#'
#' * `"count"`: observations. Cross-validation holds them out one by one.
#' * `"once"`: duplicates. Each row counts once in learning, and is held out
#'   with all its copies. Weights above 1 also look like outcomes that agree
#'   exactly. So they are scaled down while a noise, or a kernel for classes, is
#'   learned.
#' * `"auto"`: the model works out how many rows would coincide by chance, given
#'   the number of values that the inputs and the outcome take. If chance
#'   explains half of the repeats, they are observations. If it explains under
#'   an eighth, they are duplicates. In between, they count in part. [print()]
#'   gives the number of duplicates. Under a family for counts or trials, all
#'   repeats are observations.
#'
#' @param x A matrix, data frame, vector or list of inputs; or a formula.
#' @param y A vector or factor of outcomes; or, after a formula, its data. Some
#'   [families] take a matrix.
#' @param formula A formula, such as `y ~ .` or `y ~ log(a) + b`.
#' @param data A data frame with the formula's variables. [rvm()] and
#'   [bayes_lm()] also take [data_chunks()].
#' @param weights `NULL`, or a numeric vector of case weights, at least 0. It
#'   may name a column of `data`.
#' @param precision `NULL`, or for regression a numeric vector, at least 0: what
#'   [lm()] calls weights. A row's noise has the variance
#'   `noise_sd^2 / precision`. It may use columns of `data`.
#' @param subset `NULL`, or a logical or integer vector of the rows to use. It
#'   may use columns of `data`, and applies before terms such as [poly()].
#' @param na.action A function or its name, such as [na.omit()], for rows with
#'   missing values. It may drop them, or fill in their inputs, as the model
#'   does itself under [na.pass()]. [na.exclude()] pads [fitted()] and
#'   [residuals()].
#' @param scale Logical. Standardise numeric inputs?
#' @param intercept Logical. Centre a numeric outcome, and let the model have a
#'   bias? `y ~ x - 1` also turns this off.
#' @param class_weights `NULL`, `"balanced"`, or a numeric vector named by class
#'   (others get 1). They multiply the case weights. `"balanced"` is
#'   N / (classes * count): the probabilities then treat all classes as equally
#'   common.
#' @param repeats String: `"auto"`, `"count"` or `"once"`. What exact copies of
#'   a row are while hyperparameters are learned; see [bayeskern-data].
#' @param textbook `TRUE` for the model exactly as in Bishop (2006): nothing is
#'   centred, scaled, added or approximated, repeated rows count, and the
#'   evidence alone is maximised. `NULL` means `TRUE` if `scale` and `intercept`
#'   are both off. `FALSE` keeps the [calibration][bayeskern-uncertainty] then.
#' @name bayeskern-data
NULL
