# Regenerates NAMESPACE and man/ without compiling the Rust code.
roxygen2::roxygenise(load_code = function(path) {
  pkgload::load_all(path, compile = FALSE, helpers = FALSE, quiet = TRUE)$env
})
