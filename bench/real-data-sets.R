# The real data sets, their folds, and each method's predictions of new rows.

REAL_SETS <- c(
  "nki295", "p53", "bcrabl", "golub", "her2", "bardet", "riboflavin",
  "nilotinib"
)

read_real <- function(name) {
  if (name == "Boston") {
    homes <- MASS::Boston
    return(list(x = homes[-14], y = homes$medv, is_binary = FALSE))
  }
  data <- read_data(if (name == "her2") "brca_subtypes" else name)
  if (name == "her2") data$y <- data$y == "Her2"
  data$is_binary <- length(unique(data$y)) == 2
  if (data$is_binary) data$y <- as.integer(factor(data$y)) - 1
  data
}

# Five folds that balance the classes, or the size of y.
real_folds <- function(y, seed) {
  set.seed(seed)
  position <- order(order(y, runif(length(y))))
  unlist(replicate(ceiling(length(y) / 5), sample(5), FALSE))[position]
}

glmnet_method <- function(alpha) {
  function(x, y, new, data) {
    family <- if (data$is_binary) "binomial" else "gaussian"
    fit <- glmnet::cv.glmnet(x, y, family = family, alpha = alpha, nfolds = 5)
    drop(predict(fit, new, s = "lambda.min", type = "response"))
  }
}

PEER_PACKAGES <- c("glmnet", "glmnet", "glmnet", "ranger")
PEERS <- list(
  "elastic net" = glmnet_method(0.5),
  lasso = glmnet_method(1),
  ridge = glmnet_method(0),
  ranger = function(x, y, new, data) {
    colnames(x) <- colnames(new) <- paste0("x", seq_len(ncol(x)))
    fit <- ranger::ranger(
      x = x, y = if (data$is_binary) factor(y) else y,
      probability = data$is_binary, num.threads = 1
    )
    predicted <- as.matrix(predict(fit, new, num.threads = 1)$predictions)
    predicted[, ncol(predicted)]
  }
)

ogbart_method <- function(...) {
  function(x, y, new, data) {
    predict(ogbart(x, y, data$groups, threads = 1, ...), new, threads = 1)
  }
}

constant_method <- function(x, y, new, data) rep(mean(y), nrow(new))

# Rows by repeats.
held_out <- function(data, method, seeds) {
  vapply(seeds, function(seed) {
    folds <- real_folds(data$y, seed)
    predicted <- numeric(length(folds))
    for (fold in 1:5) {
      out <- folds == fold
      predicted[out] <- suppressWarnings(suppressMessages(
        method(data$x[!out, ], data$y[!out], data$x[out, ], data)
      ))
    }
    predicted
  }, numeric(length(data$y)))
}

# Log loss or squared error, over that of the training folds' mean.
relative_loss <- function(data, predicted, seeds) {
  loss <- function(p) {
    if (!data$is_binary) {
      return(mean((data$y - p)^2))
    }
    -mean(log(pmax(abs(1 - data$y - p), 1e-6)))
  }
  loss(predicted) / loss(held_out(data, constant_method, seeds))
}

calibration_slope <- function(data, predicted) {
  rows <- data.frame(
    logit = qlogis(pmin(pmax(as.vector(predicted), 1e-6), 1 - 1e-6)), y = data$y
  )
  coef(suppressWarnings(glm(y ~ logit, binomial, rows)))[[2]]
}
