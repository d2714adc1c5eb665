test_that("butcher strips a fit", {
  skip_if_not_installed("butcher")
  fit <- cars_fit()
  expect_identical(suppressMessages(butcher::axe_data(fit)), strip_fit(fit))
  expect_identical(predict(butcher::butcher(fit), cars), predict(fit, cars))
})

test_that("a worker of mirai takes one thread, and can be given options", {
  skip_if_not_installed("mirai")
  local_libraries()
  mirai::daemons(1, dispatcher = FALSE)
  withr::defer(mirai::daemons(0))
  mirai::everywhere(options(bayeskern.memory = 2))
  settings <- mirai::mirai({
    own <- asNamespace("bayeskern")
    c(own$runtime()$threads, own$memory_limit())
  })
  expect_identical(settings[], c(1, 2))
})

test_that("a worker of parallel takes one thread", {
  local_libraries()
  cluster <- parallel::makeCluster(1)
  withr::defer(parallel::stopCluster(cluster))
  threads <- parallel::clusterEvalQ(cluster, asNamespace("bayeskern")$runtime())
  expect_identical(threads[[1]]$threads, 1L)
})
