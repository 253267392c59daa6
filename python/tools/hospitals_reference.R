# Simulates hospitals and stores what lme4 makes of them, for the test of the hospital effects.
# Run from the repository's root: Rscript python/tools/hospitals_reference.R
set.seed(1)

mixed_model <- function(spread) {
  hospitals <- 40
  cells <- expand.grid(hospital = seq_len(hospitals) - 1, age = c(-1, 0, 1), emergent = c(0, 1))
  size <- round(exp(runif(hospitals, log(20), log(500))))
  # Larger hospitals have older patients, so the terms and the effects are confounded.
  cells$stays <- ceiling(size[cells$hospital + 1] * exp(0.4 * cells$age * scale(log(size))[cells$hospital + 1]))
  effects <- rnorm(hospitals, 0, spread)
  risk <- plogis(-3 + 0.6 * cells$age + 0.8 * cells$emergent + effects[cells$hospital + 1])
  cells$deaths <- rbinom(nrow(cells), cells$stays, risk)
  fit <- lme4::glmer(cbind(deaths, stays - deaths) ~ age + emergent + (1 | hospital), cells, family = binomial)
  list(
    cells = cells, spread = jsonlite::unbox(unname(lme4::getME(fit, "theta"))),
    estimates = unname(lme4::fixef(fit)), effects = lme4::ranef(fit)$hospital[, 1]
  )
}

jsonlite::write_json(
  list(narrow = mixed_model(0.15), wide = mixed_model(0.5)), "python/tests/statistics/hospitals_reference.json",
  dataframe = "columns", digits = 6
)
