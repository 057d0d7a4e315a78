# Held-out accuracy on real data: other priors against the default, and survival
# against glmnet's Cox lasso. FOLDER holds nki295.rds (with `folds` and
# `clinical`), p53.rds, colon_surv.rds, bardet.rds and birthwt.rds.
#
#   Rscript bench/accuracy.R FOLDER
source("bench/common.R")

cross_validate <- function(d, y = d$y, ...) {
  suppressMessages(cv_ogbart(
    d$x, y, d$groups,
    folds = if (is.null(d$folds)) 5 else d$folds, repeats = 5, seed = 1, ...
  ))
}

# Two repeats of short runs are enough for paired differences.
compare_priors <- function(name) {
  d <- read_data(name)
  priors <- list(
    default = ogbart_prior(),
    "means 100" = ogbart_prior(alpha = exp_prior(100), psi = exp_prior(100)),
    "50 trees" = ogbart_prior(trees = 50),
    "k = 3" = ogbart_prior(k = 3),
    "bandwidth 0.3" = ogbart_prior(bandwidth = exp_prior(0.3)),
    "learned leaf scale" = ogbart_prior(learn_leaf_scale = TRUE)
  )
  cv <- suppressMessages(cv_ogbart(
    d$x, d$y, d$groups,
    repeats = 2, prior = priors, draws = 250, thin = 4, seed = 1
  ))
  rows <- cv$differences[cv$differences$metric == "deviance", ]
  cbind(data = name, rows[c("model", "difference", "se")])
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

sets <- c("nki295", "p53", "colon_surv", "bardet", "birthwt")
show(
  "Held-out deviance less the default's",
  do.call(rbind, lapply(sets, compare_priors))
)
