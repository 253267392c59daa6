# Times R's packages on a file that the benchmark wrote. Reading the file is not timed.
suppressMessages({ library(data.table); library(jsonlite) })
arguments <- commandArgs(trailingOnly = TRUE)
seconds <- function(job) system.time(job)[["elapsed"]]

comorbidity_job <- function(rows) {
  score <- function(map, weights) {
    flags <- comorbidity::comorbidity(rows, "encounter_id", "code", map, assign0 = TRUE)
    sum(comorbidity::score(flags, weights, assign0 = TRUE))
  }
  time <- seconds(totals <- c(score("charlson_icd10_quan", "charlson"), score("elixhauser_icd10_quan", "vw")))
  list(seconds = time, totals = totals)
}

# One model for each stratum, as kp_inpatient has. rms::validate refits and judges each on its own resample.
rms_job <- function(rows) {
  suppressMessages(library(rms))
  strata <- lapply(split(rows, by = "stratum"), function(part) list(x = as.matrix(part[, -(1:2)]), y = part$y))
  fitting <- min(replicate(3, seconds(fits <<- lapply(strata, function(part) lrm.fit(part$x, part$y)))))
  models <- lapply(strata, function(part) lrm(y ~ x, data = part, x = TRUE, y = TRUE))
  validating <- function(replicates) seconds(for (model in models) validate(model, B = replicates))
  list(fit = fitting, replicate = (validating(6) - validating(2)) / 4, coefficients = lapply(fits, function(fit) unname(coef(fit))))
}

job <- list(comorbidity = comorbidity_job, rms = rms_job)[[arguments[1]]]
cat(toJSON(job(fread(arguments[2])), auto_unbox = TRUE, digits = NA))
