# Held-out accuracy of the default: balanced deviance on the breast cancer data,
# and survival against glmnet's Cox lasso. FOLDER holds nki295.rds (with `folds`
# and `clinical`) and colon_surv.rds.
#
#   Rscript bench/accuracy.R FOLDER
source("bench/common.R")

cross_validate <- function(d, y = d$y, ...) {
  suppressMessages(cv_ogbart(
    d$x, y, d$groups,
    folds = if (is.null(d$folds)) 5 else d$folds, repeats = 5, seed = 1, ...
  ))
}

cox_concordance <- function(x, y, fold) {
  risk <- numeric(nrow(x))
  for (k in unique(fold)) {
    train <- fold != k
    model <- glmnet::cv.glmnet(
      x[train, ], y[train],
      family = "cox", nfolds = 5, nlambda = 30, lambda.min.ratio = 0.1
    )
    # Each fold's linear predictor has its own origin.
    link <- predict(model, x, s = "lambda.min")
    risk[!train] <- link[!train] - mean(link[train])
  }
  survival::concordance(y ~ risk, reverse = TRUE)$concordance
}

compare_survival <- function(name, d, y = d$y) {
  cv <- cross_validate(d, y)
  ours <- cv$metrics[cv$metrics$metric == "concordance", ]
  set.seed(1)
  peer <- if (has_peer("glmnet")) {
    mean(apply(cv$folds, 2, cox_concordance, x = d$x, y = y))
  }
  data.frame(name, ogbart = ours$estimate, se = ours$se, cox = c(peer, NA)[1])
}

nki <- read_data("nki295")
show("nki295, defaults", cross_validate(nki, balance = 3)$metrics)

times <- function(time, event) {
  survival::Surv(nki$clinical[[time]], nki$clinical[[event]])
}
show("Concordance", rbind(
  compare_survival("colon_surv", read_data("colon_surv")),
  compare_survival("nki295, metastasis", nki, times("time_meta", "event_meta")),
  compare_survival("nki295, death", nki, times("time_os", "event_os"))
))
