library(ogbart)

# 250 rows and 1,000 predictors, of which five in one group matter.
simulated <- simulate_grouped(sigma = 2, seed = 1)
fit <- ogbart(simulated$X, simulated$y, simulated$groups, seed = 1)
print(summary(fit))

cat("\nTrue group:", simulated$true_group, "\n")
cat("True variables:", simulated$true_variables, "\n")
