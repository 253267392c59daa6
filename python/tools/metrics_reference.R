# Simulates a small cohort and stores what R makes of it, for the tests of the metrics and the bootstrap.
# Run from the repository's root: Rscript python/tools/metrics_reference.R
suppressPackageStartupMessages({
  library(rms)
  library(pROC)
})
set.seed(1)
folder <- "python/tests/statistics/"

n <- 600
rows <- data.frame(a = round(rnorm(n), 2), b = round(rnorm(n), 2), noise = round(rnorm(n), 2))
rows$outcome <- rbinom(n, 1, plogis(-1.8 + 1.2 * rows$a + 0.7 * rows$b))
rows$smooth <- round(plogis(-1.2 + 1.5 * rows$a + rows$b + 0.3 * rows$noise), 6)
# A points score: few distinct risks, the lowest shared by more rows than the smoother's span.
rows$tied <- round(plogis(-2.5 + 0.8 * pmax(0, round(2 * rows$a))), 6)
y <- rows$outcome

wald <- function(value, error) unname(value + c(0, -1, 1) * qnorm(0.975) * error)
roc_of <- function(risk) roc(y, risk, levels = 0:1, direction = "<")

metrics <- function(risk) {
  probability <- val.prob(risk, y, pl = FALSE)
  line <- lrm(y ~ qlogis(risk), eps = 1e-10)
  level <- glm(y ~ offset(qlogis(risk)), family = binomial, epsilon = 1e-14)
  distance <- abs(approx(lowess(risk, y, f = 1 / 4, iter = 0), xout = risk, ties = mean)$y - risk)
  decile <- droplevels(cut(risk, c(-Inf, unique(quantile(risk, 1:9 / 10)), Inf)))
  expected <- rowsum(cbind(risk, 1 - risk), decile)
  chi_squared <- sum((rowsum(cbind(y, 1 - y), decile) - expected)^2 / expected)
  ratio <- poisson.test(sum(y), sum(risk))
  list(
    c_statistic = as.numeric(ci.auc(roc_of(risk), method = "delong"))[c(2, 1, 3)],
    brier = probability[["Brier"]],
    brier_skill = 1 - probability[["Brier"]] / mean((y - mean(y))^2),
    nagelkerke_r2 = probability[["R2"]],
    calibration_intercept = wald(probability[["Intercept"]], sqrt(vcov(line)[1, 1])),
    calibration_slope = wald(probability[["Slope"]], sqrt(vcov(line)[2, 2])),
    calibration_in_the_large = wald(coef(level), sqrt(vcov(level)[1, 1])),
    ici = mean(distance),
    e50 = median(distance),
    e95 = unname(quantile(distance, 0.95)),
    e99 = unname(quantile(distance, 0.99)),
    hosmer_lemeshow = chi_squared,
    hosmer_lemeshow_p = pchisq(chi_squared, nlevels(decile), lower.tail = FALSE),
    observed_expected = unname(c(ratio$estimate, ratio$conf.int))
  )
}

paired <- roc.test(roc_of(rows$smooth), roc_of(rows$tied), method = "delong")
gain <- improveProb(rows$tied, rows$smooth, y)

fit <- lrm(outcome ~ a + b + noise, rows, x = TRUE, y = TRUE, eps = 1e-10)
corrected <- function(table) table[, c("index.orig", "index.corrected", "Lower", "Upper")]
indexes <- c("Dxy", "Slope", "Intercept", "B")
many <- validate(fit, B = 2000)[indexes, ]
few <- validate(fit, B = 30, saveraw = TRUE)
dxy <- lapply(.predab_raw.[c("btrain", "btest")], function(side) side[, rownames(few) == "Dxy"])

results <- list(
  smooth = metrics(rows$smooth),
  tied = metrics(rows$tied),
  gain = list(
    c_statistic_gain = unname(c(-diff(paired$estimate), paired$conf.int)),
    idi = wald(gain$idi, gain$se.idi),
    nri = wald(gain$nri, gain$se.nri)
  ),
  apparent = list(aic = AIC(fit), nagelkerke_r2 = fit$stats[["R2"]], brier = fit$stats[["Brier"]]),
  bootstrap = asplit(corrected(many), 1),
  replicates = list(training = dxy$btrain, test = dxy$btest, result = corrected(few)["Dxy", ])
)
write.csv(rows, paste0(folder, "metrics_reference.csv"), row.names = FALSE, quote = FALSE)
jsonlite::write_json(results, paste0(folder, "metrics_reference.json"), digits = 10, pretty = TRUE)
