# Runs sparse cv.glmnet on the windows that lasso_glmnet.py left in a folder, and writes what it chose.
suppressMessages(library(glmnet))
setwd(commandArgs(TRUE)[1])
numbers <- function(name) readBin(name, "double", file.size(name) / 8)

y <- numbers("y")
factors <- numbers("factors")
x <- sparseMatrix(numbers("rows"), p = numbers("starts"), x = numbers("values"),
                  dims = c(length(y), length(factors)), index1 = FALSE)
windows <- matrix(numbers("windows"), nrow = 2)
grids <- if (file.exists("grids")) matrix(numbers("grids"), ncol = ncol(windows))
# glmnet rescales the factors to sum to the number of columns, which its penalties must undo.
rescale <- sum(factors) / length(factors)

results <- sapply(seq_len(ncol(windows)), function(w) {
  rows <- (windows[1, w] + 1):windows[2, w]
  blocks <- ((seq_along(rows) - 1) * 10) %/% length(rows) + 1
  train <- x[rows, ]
  seconds <- system.time(fit <- if (is.null(grids)) {
    cv.glmnet(train, y[rows], foldid = blocks, penalty.factor = factors, lambda.min.ratio = 0.01)
  } else {
    cv.glmnet(train, y[rows], foldid = blocks, penalty.factor = factors, lambda = grids[, w] * rescale,
              thresh = 1e-11, maxit = 1e8, type.gaussian = "covariance")
  })
  forecast <- predict(fit, x[max(rows) + 1, , drop = FALSE], s = "lambda.1se")
  step <- fit$index["1se", 1]
  c(step - 1, forecast, fit$cvm[step], fit$cvsd[step], seconds[["user.self"]] + seconds[["sys.self"]])
})
writeBin(as.vector(results), "results")
