# docs/ holds hand-written pages, which a build there would mix with its own.
destination: site

template:
  bootstrap: 5

reference:
  - title: Overview
    contents:
      - ogbart-package
  - title: Fit a model
    contents:
      - ogbart
      - extend
      - summary.ogbart
      - plot.ogbart
  - title: Groups
    contents:
      - read_gmt
      - network_groups
      - group_audit
  - title: Find what matters
    contents:
      - credible_sets
      - selected
      - inclusion
      - attribution
      - interactions
      - split_probabilities
      - plot.ogbart_inclusion
  - title: Predict and see effects
    contents:
      - predict.ogbart
      - fitted.ogbart
      - effect_sizes
      - shapley
      - plot.ogbart_shapley
      - partial_dependence
      - plot.ogbart_dependence
  - title: Assess and compare models
    contents:
      - cv_ogbart
      - summary.ogbart_cv
      - pointwise_log_likelihood
  - title: Choose the prior
    contents:
      - ogbart_prior
      - exp_prior
      - prior_size
      - prior_correlation
      - rogdirichlet
  - title: Work with other packages
    contents:
      - ogbart-draws
      - ogbart-rstantools
      - ogbart-risk
      - tidy.ogbart
      - augment.ogbart
      - reexports
  - title: Data
    contents:
      - simulate_grouped
      - breast_cancer_data

articles:
  - title: Guides
    navbar: ~
    contents:
      - ogbart
      - study
      - prior
  - title: The paper's analyses
    navbar: The paper's analyses
    contents:
      - breast-cancer
      - simulations
