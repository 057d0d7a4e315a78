# The time of prediction and of cross-validation, beside SoftBart. FOLDER is as
# for accuracy.R.
#
#   Rscript bench/prediction.R FOLDER
source("bench/common.R")

train <- friedman(250, 100)
test <- friedman(1000, 100, seed = 2)
fit_with <- function(...) {
  ogbart(train$x, train$y, ..., chains = 1, draws = 1000, seed = 1)
}
paper <- fit_with(prior = ogbart_prior(preset = "paper"))
default <- fit_with()
repeated <- function(fit, x, ..., times = 50) {
  function() {
    timed(for (i in seq_len(times)) predict(fit, x, ...))$cpu / times
  }
}
calls <- list(
  "paper, means" = repeated(paper, test$x, threads = 1),
  "paper, draws" = repeated(paper, test$x, "draws", threads = 1),
  "default, means" = repeated(default, test$x, threads = 1),
  "default, draws" = repeated(default, test$x, "draws", threads = 1)
)
if (has_peer("SoftBart")) {
  peer <- SoftBart::softbart_regression(
    y ~ ., data.frame(train), data.frame(test)[1:2, ],
    opts = SoftBart::Opts(num_burn = 1000, num_save = 1000), verbose = FALSE
  )
  calls$SoftBart <- repeated(peer, data.frame(test), times = 2)
}
rounds <- replicate(5, vapply(calls, function(call) call(), 0))
seconds <- apply(rounds, 1, median)
show("1,000 rows from 1,000 draws, one thread", data.frame(
  call = names(calls), ms = 1e3 * seconds,
  times_softbart = unname(seconds["SoftBart"]) / seconds
))

rows <- c(1e4, 1e5, 1e6)
per_row <- vapply(rows, function(n) {
  x <- friedman(n, 100)$x
  vapply(list(x, as.data.frame(x)), function(x) {
    1e6 * repeated(paper, x, threads = 1, times = ceiling(2e5 / n))() / n
  }, 0)
}, numeric(2))
show("Means, microseconds a row", data.frame(
  rows,
  matrix = per_row[1, ], data_frame = per_row[2, ]
))

d <- read_data("nki295")
runs <- list(cv_ogbart = timed(
  cv_ogbart(d$x, d$y, d$groups, folds = d$folds[, 1], threads = 2, seed = 1)
))
if (has_peer("SoftBart")) runs$SoftBart <- timed(softbart_probit(d$x, d$y))
show("Five folds of nki295, and one SoftBart chain", data.frame(
  call = names(runs),
  wall = sapply(runs, `[[`, "wall"), cpu = sapply(runs, `[[`, "cpu")
))
