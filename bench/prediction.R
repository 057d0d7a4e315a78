# The time of prediction and of cross-validation, beside SoftBart. FOLDER is as
# for accuracy.R.
#
#   Rscript bench/prediction.R FOLDER
source("bench/common.R")

train <- friedman(250, 100)
test <- friedman(1000, 100, seed = 2)
fit <- ogbart(train$x, train$y, chains = 1, draws = 1000, seed = 1)
each <- function(times, call) {
  call()
  unlist(timed(for (i in seq_len(times)) call())[c("wall", "cpu")]) / times
}
seconds <- rbind(
  "ogbart, means" = each(20, function() predict(fit, test$x)),
  "ogbart, draws" = each(20, function() predict(fit, test$x, type = "draws"))
)
if (has_peer("SoftBart")) {
  peer <- SoftBart::softbart_regression(
    y ~ ., data.frame(train), data.frame(test)[1:2, ],
    opts = SoftBart::Opts(num_burn = 1000, num_save = 1000), verbose = FALSE
  )
  peer_seconds <- each(3, function() predict(peer, data.frame(test)))
  seconds <- rbind(seconds, SoftBart = peer_seconds)
}
show("1,000 rows from 1,000 draws, seconds", data.frame(
  call = rownames(seconds), seconds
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
