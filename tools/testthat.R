# Runs the R tests against the installed package, and prints their totals in
# the form that cargo uses, for tools/test to add up.

results <- as.data.frame(testthat::test_dir(
  "tests/testthat",
  package = "ogbart", load_package = "installed",
  reporter = "summary", stop_on_failure = FALSE
))
failed <- results$failed > 0L | results$error
skipped <- results$skipped & !failed
cat(sprintf(
  "test result: %s. %d passed; %d failed; %d ignored\n",
  if (any(failed)) "FAILED" else "ok",
  sum(!failed & !skipped), sum(failed), sum(skipped)
))
quit(status = as.integer(any(failed)))
