# Simulates small cohorts and stores what R makes of them, for the tests of Firth's penalty and Rubin's rules.
# Run from the repository's root: Rscript python/tools/fitting_reference.R
suppressPackageStartupMessages({
  library(logistf)
  library(mice)
})
set.seed(1)

n <- 80
age <- round(runif(n, 20, 90))
laps <- round(rgamma(n, 2, scale = 15))
outcome <- rbinom(n, 1, plogis(-5 + 0.05 * age + 0.03 * laps))

firth <- function(rows) {
  exact <- logistf.control(maxit = 1000, lconv = 1e-12, gconv = 1e-6, xconv = 1e-11)
  fit <- logistf(outcome ~ ., rows, control = exact, pl = FALSE, flic = FALSE)
  offset <- fit$linear.predictors - coef(fit)[1]
  # The intercept of flic(), converged further than glm's default.
  intercept <- coef(glm(rows$outcome ~ offset(offset), family = binomial, epsilon = 1e-14))
  list(rows = rows, estimate = unname(c(intercept, coef(fit)[-1])), std_error = unname(sqrt(diag(vcov(fit)))))
}

rubin <- function(rows) {
  imputed <- mice(rows, m = 3, method = "pmm", printFlag = FALSE)
  pooled <- summary(pool(with(imputed, glm(outcome ~ age + laps, family = binomial, epsilon = 1e-14))))
  list(
    rows = rows, imputations = unname(lapply(complete(imputed, "all"), function(one) one$laps)),
    estimate = pooled$estimate, std_error = pooled$std.error, degrees_of_freedom = pooled$df
  )
}

results <- list(
  quasi = firth(data.frame(outcome, age, product = age^2 * laps, elective = (1 - outcome) * rbinom(n, 1, 0.3))),
  complete = firth(data.frame(outcome = as.numeric(age + laps > 100), age, laps)),
  rubin = rubin(data.frame(outcome, age, laps = replace(laps, runif(n) < 0.3, NA)))
)
jsonlite::write_json(
  results, "python/tests/statistics/fitting_reference.json",
  dataframe = "columns", digits = 12, na = "null"
)
