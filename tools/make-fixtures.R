# Saves a tiny fit of each family, to simulated data, with what it should give.
# Run it from the project's root, once for each new format: see docs/format.md.

pkgload::load_all(compile = FALSE, quiet = TRUE)

set.seed(1)
n <- 45
rows <- data.frame(
  g1 = runif(n), g2 = runif(n), g3 = runif(n), g4 = runif(n),
  tissue = factor(sample(c("gut", "lung", "skin"), n, replace = TRUE)),
  age = round(runif(n, 30, 80)),
  sex = factor(sample(c("f", "m"), n, replace = TRUE)),
  baseline = rnorm(n, sd = 0.1), site = rep_len(c("a", "b", "c", "d"), n)
)
latent <- with(rows, {
  3 * (g1 - 0.5) + 2 * (tissue == "lung") + (age - 55) / 30 + baseline - 0.6
}) + rnorm(n, sd = 0.3)
rows$g1[c(2, 9, 17, 44)] <- NA
rows$tissue[c(5, 45)] <- NA
censored_at <- rnorm(n, mean = 1.5)
counts <- sample(2, n, replace = TRUE)

responses <- list(
  gaussian = latent,
  probit = factor(latent > 0, labels = c("healthy", "ill")),
  ordinal = cut(latent, 3, c("low", "mid", "high"), ordered_result = TRUE),
  multiclass = cut(latent, 3, c("basal", "her2", "luminal")),
  survival = survival::Surv(
    exp(pmin(latent, censored_at)), latent <= censored_at
  )
)
groups <- list(
  signal = c("g1", "tissue"), twin = c("tissue", "g1"),
  overlap = c("g1", "g2", "g3", "absent")
)

# Many small effects, so that one fit has a background.
dense <- round(matrix(rnorm(n * 40), n) + rnorm(n), 1)
colnames(dense) <- paste0("d", 1:40)
responses$background <- rowMeans(dense) + rnorm(n, sd = 0.1)

for (family in names(responses)) {
  if (family == "background") rows <- cbind(rows, dense)
  training <- rows
  training$y <- responses[[family]]
  has_order <- family != "multiclass"
  fit <- ogbart(
    if (has_order) y ~ . + offset(baseline) else y ~ . - baseline,
    training[1:40, ], groups,
    covariates = ~ log(age) + sex + (1 | site), weights = counts[1:40],
    prior = ogbart_prior(trees = 5), chains = 2, draws = 10, thin = 20,
    threads = 1, seed = 1
  )
  stopifnot(family != "background" || !is.null(fit$background))
  new_rows <- rows[41:n, ]
  new_rows$site[1L] <- "new"
  expected <- list(
    fitted = fitted(fit),
    predicted = predict(fit, new_rows, interval = "credible", weights = 1),
    variables = inclusion(fit)[c("name", "probability")],
    groups = inclusion(fit, "group")[c("name", "probability")],
    coefficients = coef(fit)
  )
  name <- sprintf("format-%d-%s.rds", fit$format_version, family)
  saveRDS(
    list(fit = fit, rows = new_rows, expected = expected),
    file.path("tests", "testthat", "fixtures", name),
    compress = "xz"
  )
}
