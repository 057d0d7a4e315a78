# The memory that a fit to genotypes or to a sparse matrix needs. It needs
# Linux, and 4 GB of memory and 2 GB of disk at full size. SHARE scales both
# dimensions.
#
#   Rscript bench/memory.R [SHARE]
source("bench/common.R")

invisible(loadNamespace("Matrix"))
share <- as.numeric(argument(1, "1"))

genotypes <- function(n, p) {
  x <- matrix(0L, n, p)
  for (j in seq_len(p)) x[, j] <- rbinom(n, 2, runif(1, 0.05, 0.5))
  x
}

counts <- function(n, p) {
  filled <- n %/% 20
  rows <- lapply(seq_len(p), function(j) sort(sample.int(n, filled)) - 1L)
  methods::new(
    "dgCMatrix",
    Dim = as.integer(c(n, p)), i = unlist(rows), p = as.integer(0:p * filled),
    x = log1p(rexp(filled * p, 0.2))
  )
}

in_own_process <- function(code) {
  parallel::mccollect(parallel::mcparallel(code))[[1]]
}

# X is made elsewhere, since memory left over from making it would be reused by
# the fit and so hide what the fit needs.
measure <- function(kind, make, n, p) {
  path <- tempfile()
  on.exit(unlink(path))
  in_own_process({
    set.seed(1)
    saveRDS(make(n * share, p * share), path, compress = FALSE)
  })
  in_own_process({
    set.seed(2)
    x <- readRDS(path)
    y <- x[, 1] + x[, 30] + rnorm(nrow(x))
    before <- memory_mb("VmRSS")
    run <- timed(ogbart(x, y, warmup = 500, draws = 200, threads = 1, seed = 1))
    peak <- memory_mb("VmHWM")
    saveRDS(run$value, path, compress = FALSE)
    data.frame(
      kind,
      rows = nrow(x), columns = ncol(x), cpu_seconds = run$cpu, peak_mb = peak,
      added_bytes_a_cell = (peak - before) * 2^20 / length(x),
      saved_bytes_a_cell = file.size(path) / length(x),
      found = toString(selected(run$value))
    )
  })
}

show("Four chains of 200 draws", rbind(
  measure("integer genotypes", genotypes, 10000, 50000),
  measure("sparse, 5% filled", counts, 20000, 20000)
))
