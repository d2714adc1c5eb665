# Usage: Rscript tools/demo.R
#
# Installs the package from this checkout, then fits two real data sets.

script <- sub("^--file=", "", grep("^--file=", commandArgs(), value = TRUE))
root <- dirname(dirname(normalizePath(gsub("~+~", " ", script, fixed = TRUE))))
source(file.path(root, "tools", "setup.R"))
set_up(root, suggested = "MASS")

library(bayeskern)

cat("\n== House prices in Boston ==\n\n")
prices <- rvm(medv ~ ., MASS::Boston)
print(summary(prices))
cat("\nThe first three suburbs, with 95% prediction intervals:\n")
print(predict(prices, MASS::Boston[1:3, ], interval = "prediction"), digits = 3)

cat("\n== Diabetes among Pima women ==\n\n")
diabetes <- rvm(type ~ ., MASS::Pima.tr)
print(diabetes)
cat("\nProbabilities for three new patients:\n")
print(predict(diabetes, MASS::Pima.te[1:3, ], type = "prob"), digits = 3)
wrong <- predict(diabetes, MASS::Pima.te) != MASS::Pima.te$type
cat(sprintf("\nError on all %d: %.1f%%\n", length(wrong), 100 * mean(wrong)))
