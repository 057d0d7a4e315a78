# The false share, calibration and power of credible_sets(), beside susieR, and
# what default calls find in real responses. FOLDER is as for mixing.R.
#
#   Rscript bench/findings.R FOLDER [NAME=VALUE ...]
#
# part      "planted", "real" or "both"
# settings  a regular expression for the settings' names, such as "nki.*weak"
# design    "half" for a balanced half of the settings, or "full"
# runs      runs a setting, with seeds from `first`
# fits      default fits of each real response
# prior     R code for the prior
# sweeps    sweeps of each of two chains, after a third as many of warm-up
# keep      a folder that keeps susieR's sets from one call to the next
# out       an .rds file for the table of runs
source("bench/common.R")
source("bench/planted.R")

option <- function(name, default) {
  given <- grep(paste0("^", name, "="), commandArgs(TRUE), value = TRUE)
  if (length(given) == 0) default else sub("^[a-z]+=", "", given[1])
}
prior <- eval(str2lang(option("prior", "ogbart_prior()")))
sweeps <- as.integer(option("sweeps", 3000))
seeds_for <- function(name, count) {
  as.integer(option("first", 1)) + seq_len(option(name, count)) - 1
}
keep <- option("keep", tempdir())

susie_sets <- function(problem, file) {
  if (file.exists(file)) {
    return(readRDS(file))
  }
  if (!has_peer("susieR")) {
    return(NULL)
  }
  fit <- suppressMessages(susieR::susie(problem$x, problem$y, coverage = 0.9))
  sets <- lapply(unname(fit$sets$cs), function(set) colnames(problem$x)[set])
  saveRDS(sets, file)
  sets
}

score_sets <- function(sets, truth) {
  if (is.null(sets)) {
    return(c(any = NA, false = NA, power = NA))
  }
  true <- vapply(sets, function(set) any(set %in% truth), NA)
  c(
    any = length(sets) > 0, false = sum(!true) / max(1, length(sets)),
    power = sum(true / lengths(sets))
  )
}

# A pathway is true if it holds a planted gene.
score_pathways <- function(fit, problem) {
  if (is.null(problem$groups)) {
    return(score_sets(NULL))
  }
  holds <- function(group) any(group %in% problem$truth)
  truth <- names(Filter(holds, problem$groups))
  score_sets(credible_sets(fit, "group")$members, truth)
}

planted_run <- function(data, setting, seed) {
  problem <- planted_problem(data, setting, seed)
  # Findings never come from the background, so leaving it out only saves time.
  prior$background <- FALSE
  run <- timed(ogbart(
    problem$x, problem$y, problem$groups,
    prior = prior, chains = 2, warmup = sweeps %/% 3, draws = 500,
    thin = max(1, sweeps %/% 500), threads = 1, seed = seed
  ))
  fit <- run$value
  genes <- inclusion(fit)
  true <- genes$name %in% problem$truth
  band <- cut(genes$probability, 1:5 / 5, c("low", "mid", "high", "top"))
  file <- file.path(keep, paste0(setting$name, "-", seed, ".rds"))
  data.frame(setting, seed, in_pathway = !is.null(problem$pathway), t(c(
    genes = score_sets(credible_sets(fit)$members, problem$truth),
    pathways = score_pathways(fit, problem),
    selected = score_sets(as.list(timed(selected(fit))$value), problem$truth),
    susie = score_sets(susie_sets(problem, file), problem$truth),
    given = c(table(band)), true = c(table(band[true])),
    total = sum(genes$probability), cpu = run$cpu
  )))
}

means_by <- function(runs, by, columns) {
  aggregate(runs[columns], runs[by], function(x) mean(x, na.rm = TRUE))
}

report_planted <- function(runs) {
  false <- c("genes.false", "pathways.false", "selected.false", "susie.false")
  power <- c("genes.power", "susie.power")
  signal <- runs[runs$shape != "noise", ]
  noise <- runs[runs$shape == "noise", ]
  if (nrow(signal) > 0) {
    columns <- c(false, power, "total", "cpu")
    show("False share and power", means_by(signal, "name", columns))
    show("False share over all settings", data.frame(
      of = false, mean = colMeans(signal[false], na.rm = TRUE),
      se = sapply(signal[false], function(x) sd(x, TRUE) / sqrt(sum(!is.na(x))))
    ))
    for (by in list("shape", c("shape", "in_pathway"))) {
      means <- means_by(signal, by, power)
      show("Power", cbind(means, ratio = means$genes.power / means$susie.power))
    }
  }
  if (nrow(noise) > 0) {
    show(
      "Noise: share of runs that report anything",
      means_by(noise, "name", c(sub("false", "any", false), "total"))
    )
  }
  given <- colSums(runs[startsWith(names(runs), "given.")])
  show("Calibration", data.frame(
    probability = c("0.2-0.4", "0.4-0.6", "0.6-0.8", "0.8-1"), genes = given,
    true = colSums(runs[startsWith(names(runs), "true.")]) / given
  ))
}

planted_part <- function() {
  settings <- all_settings()
  wanted <- grepl(option("settings", ""), settings$name) &
    (settings$half | option("design", "half") == "full")
  dir.create(keep, showWarnings = FALSE, recursive = TRUE)
  runs <- do.call(rbind, lapply(which(wanted), function(row) {
    setting <- settings[row, ]
    data <- read_data(setting$data)
    seeds <- seeds_for("runs", 50)
    do.call(rbind, lapply(seeds, planted_run, data = data, setting = setting))
  }))
  saveRDS(runs, option("out", tempfile()))
  report_planted(runs)
}

# What is known of each real response, and how to see it in a fit.
known_gene <- function(gene) {
  function(sets, d) vapply(sets$members, function(set) gene %in% set, NA)
}
known <- list(
  nki295 = list(set = known_gene("TK1"), pathway = "PYRIMIDINE"),
  bcrabl = list(set = known_gene("ABL1"), pathway = "Chronic myeloid"),
  p53 = list(set = known_gene("BAX"), pathway = "^p53"),
  n3 = list(set = function(sets, d) {
    vapply(sets$members, function(set) any(set %in% d$truth), NA)
  }),
  mice = list(set = function(sets, d) {
    vapply(sets$members, function(set) {
      map <- d$map[match(set, colnames(d$x)), ]
      cat("Chromosome", unique(map$chr), "at", range(map$mbp), "\n")
      all(map$chr == 7)
    }, NA)
  })
)

real_run <- function(d, name, seed) {
  run <- timed(ogbart(d$x, d$y, d$groups, prior = prior, seed = seed))
  sets <- credible_sets(run$value)
  is_known <- known[[name]]$set(sets, d)
  pathway <- known[[name]]$pathway
  ranked <- summary(run$value, top = 100)$groups$name
  data.frame(
    data = name, seed, cpu = run$cpu, converged = run$value$run$converged,
    known_sizes = toString(sets$size[is_known]),
    other_sizes = toString(sets$size[!is_known]),
    pathway_rank = if (is.null(pathway)) NA else grep(pathway, ranked)[1]
  )
}

real_part <- function() {
  for (name in grep(option("settings", ""), names(known), value = TRUE)) {
    d <- read_data(name)
    runs <- lapply(seeds_for("fits", 5), real_run, d = d, name = name)
    show("Default calls", do.call(rbind, runs))
  }
}

options(width = 140)
if (option("part", "both") != "real") planted_part()
if (option("part", "both") != "planted") real_part()
