# Three or more classes: held-out log loss beside multinomial glmnet, and the
# cost of a sweep beside one binary fit for each class.
# Usage: Rscript bench/subtypes.R FOLDER
source("bench/common.R")

# The four main molecular subtypes, on the most variable probes.
leukaemia <- function() {
  loaded <- new.env()
  data("ALL", package = "ALL", envir = loaded)
  subtype <- loaded$ALL$mol.biol
  kept <- subtype %in% names(sort(-table(subtype)))[1:4]
  x <- t(Biobase::exprs(loaded$ALL))[kept, ]
  list(x = x[, order(-apply(x, 2, var))[1:3000]], y = subtype[kept])
}

glmnet_loss <- function(x, y, fold, alpha) {
  set.seed(1)
  mean(unsplit(lapply(sort(unique(fold)), function(k) {
    out <- fold == k
    # Stratified, or an inner fold could lack a rare class.
    inner <- integer(sum(!out))
    inner[order(y[!out], runif(sum(!out)))] <- rep_len(1:5, sum(!out))
    model <- suppressWarnings(glmnet::cv.glmnet(
      x[!out, ], y[!out],
      family = "multinomial", alpha = alpha, foldid = inner
    ))
    chances <- predict(model, x[out, ], s = "lambda.min", type = "response")
    -log(chances[cbind(seq_len(sum(out)), y[out], 1)])
  }), fold))
}

sweep_seconds <- function(data, y) {
  timed(ogbart(
    data$x, y, data$groups,
    prior = ogbart_prior(background = FALSE),
    chains = 1, draws = 1000, thin = 10, seed = 1
  ))$cpu
}

compare <- function(data) {
  y <- factor(data$y)
  cv <- timed(cv_ogbart(data$x, y, data$groups, seed = 1))
  peer <- function(alpha) {
    if (!has_peer("glmnet")) {
      return(NA)
    }
    glmnet_loss(data$x, y, cv$value$folds[, 1], alpha)
  }
  binary <- vapply(levels(y), function(k) sweep_seconds(data, y == k), 0)
  losses <- -cv$value$predictions$log_density
  data.frame(
    ogbart = mean(losses), se = sd(losses) / sqrt(length(y)),
    lasso = peer(1), elastic_net = peer(0.5), cv_seconds = cv$cpu,
    cost_over_binary = sweep_seconds(data, y) / sum(binary)
  )
}

show("brca_subtypes", compare(read_data("brca_subtypes")))
if (has_peer("ALL")) show("ALL", compare(leukaemia()))
