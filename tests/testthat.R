library(testthat)
library(bayeskern)

test_check("bayeskern")
