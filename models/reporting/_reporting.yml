version: 2

# A column or a config is described where it first appears (&), and referred to after that (*).
models:
  - name: casemix__mortality_monthly
    description: >-
      One row per model, facility, diagnosis group and month. Every measure can be summed, so sum first and divide
      after, within one model. Small counts are not suppressed.
    config: &aggregate
      tags: [casemix_aggregate]
      contract: {enforced: true}
    columns:
      - &model_name
        name: model_name
        data_type: string
        description: The model whose risks are counted.
      - &model_version
        name: model_version
        data_type: string
        description: Its version.
      - &facility_id
        name: facility_id
        data_type: string
        description: The facility. Stays that name none share the null row.
      - &diagnosis_group
        name: diagnosis_group
        data_type: string
        description: The group of the principal diagnosis.
      - &month_start
        name: month_start
        data_type: date
        description: The first day of the month of discharge; null for undated stays.
      - &encounters
        name: encounters
        data_type: bigint
        description: Stays that were scored, have a known outcome, and come from a sound feed.
      - &observed
        name: observed
        data_type: bigint
        description: Deaths among them, or events of the model's own outcome.
      - &expected
        name: expected
        data_type: &double "{{ {'postgres': 'float8', 'redshift': 'float8', 'bigquery': 'float64'}.get(target.type, 'double') }}"
        description: The sum of their risks.
      - name: variance
        data_type: *double
        description: The sum of p(1 - p), which is the variance of observed.
      - &transfers
        name: transfers
        data_type: bigint
        description: Stays that ended in a transfer out; null if that is known for none.
      - name: observed_without_transfers
        data_type: bigint
        description: Observed, less the stays that were transferred out.
      - name: expected_without_transfers
        data_type: *double
        description: Expected, less the stays that were transferred out.
      - name: ratio_status
        data_type: string
        description: ok, or the cause for which the facility's month is withheld.
      - &deaths_not_counted
        name: deaths_not_counted
        data_type: bigint
        description: The deaths that are not in observed, whatever the reason. casemix__cohort_flow gives the reasons.
      - name: encounters_withheld
        data_type: bigint
        description: Stays of a broken feed. A sum in which they outnumber encounters has no ratio.
      - &unfollowed_transfers
        name: unfollowed_transfers
        data_type: bigint
        description: Stays whose outcome a model of episodes lost in a transfer. They are in transfers, and not in encounters.

  - name: casemix__facility_mortality
    description: >-
      One row per model, facility and period, compared with the other facilities in that period. Small counts are not
      suppressed.
    config: *aggregate
    columns:
      - *model_name
      - *model_version
      - *facility_id
      - &period_grain
        name: period_grain
        data_type: string
        description: all, year, quarter or month. Undated stays count only in all.
      - &period_start
        name: period_start
        data_type: date
        description: The first day of the period of discharge; null for all.
      - &is_complete
        name: is_complete
        data_type: boolean
        description: False if the data cut the period short, or its records may still be arriving.
      - *encounters
      - *observed
      - *expected
      - &ratio
        name: ratio
        data_type: *double
        description: Observed over expected. On the stays that a model was fitted on, it is 1 overall by construction.
      - &ratio_lower
        name: ratio_lower
        data_type: *double
        description: The lower end of the ratio's 95% Poisson interval, by Byar's method.
      - &ratio_upper
        name: ratio_upper
        data_type: *double
        description: The upper end of that interval.
      - &standardized_rate
        name: standardized_rate
        data_type: *double
        description: The ratio times the model's reference_rate, the death rate of the stays that it was fitted on.
      - &outlier
        name: outlier
        data_type: string
        description: high or low if the ratio is outside the 99.8% limits and its exact Poisson tail is under 0.001.
      - &limit_95_lower
        name: limit_95_lower
        data_type: *double
        description: The lower 95% funnel limit for the ratio.
      - &limit_95_upper
        name: limit_95_upper
        data_type: *double
        description: The upper 95% funnel limit for the ratio.
      - &limit_998_lower
        name: limit_998_lower
        data_type: *double
        description: The lower 99.8% funnel limit for the ratio.
      - &limit_998_upper
        name: limit_998_upper
        data_type: *double
        description: The upper 99.8% funnel limit for the ratio.
      - &facilities
        name: facilities
        data_type: bigint
        description: How many facilities have a ratio. Under 10, the limits are Poisson limits, which flag too readily.
      - &overdispersion
        name: overdispersion
        data_type: *double
        description: Tau squared, the variance between facilities of the square root of the ratio, beyond chance.
      - *transfers
      - &transfer_share
        name: transfer_share
        data_type: *double
        description: The share of the counted and the unfollowed stays that were transferred out.
      - &ratio_without_transfers
        name: ratio_without_transfers
        data_type: *double
        description: The ratio among the other stays, scaled so that all facilities together have the same as in ratio.
      - &ratio_status
        name: ratio_status
        data_type: string
        description: ok, or why there is no ratio. That is the cause of a broken feed, or no_stays_counted.
      - *deaths_not_counted
      - &alert
        name: alert
        data_type: string
        description: >-
          high or low if the ratio is outside the 95% limits and its exact Poisson tail is under 0.025. Without a
          ratio it is high where the sound stays earn that.
      - &facility_name
        name: facility_name
        data_type: string
        description: Its name in the facilities input, or else its facility_id.
      - &peer_group
        name: peer_group
        data_type: string
        description: The group that it is compared with, or null for the whole network.
      - &peer_ratio
        name: peer_ratio
        data_type: *double
        description: The median ratio of its peers, on which the limits are centred; 1 if under five expect 5 deaths.
      - &peer_group_ratio
        name: peer_group_ratio
        data_type: *double
        description: Its group's own ratio over the network's.
      - &ratio_shrunk
        name: ratio_shrunk
        data_type: *double
        description: The ratio drawn towards peer_ratio, the more the fewer its deaths. It is a forecast, and no flag uses it.
      - &ratio_shrunk_lower
        name: ratio_shrunk_lower
        data_type: *double
        description: The lower end of its 95% gamma interval.
      - &ratio_shrunk_upper
        name: ratio_shrunk_upper
        data_type: *double
        description: The upper end of that interval.
      - *unfollowed_transfers
      - &low_flag_withheld
        name: low_flag_withheld
        data_type: boolean
        description: Whether it would have a low alert, but that its unfollowed transfers could explain it.
      - &has_few_peers
        name: has_few_peers
        data_type: boolean
        description: Whether over half of expected is in diagnosis groups of which it treats over 90%.
      - &flag_removed_by
        name: flag_removed_by
        data_type: string
        description: The checks in casemix__ratio_checks that do not give its alert, if any, worked out for this period.

  - name: casemix__ratio_checks
    description: >-
      One row per model, facility and check, over all time: its ratio worked out another way, on a scale where the
      network is 1. Small counts are not suppressed.
    config: *aggregate
    columns:
      - *model_name
      - *model_version
      - *facility_id
      - &check_name
        name: check_name
        data_type: string
        description: >-
          principal_diagnosis_only, within_30_days, without_palliative, without_transfers or transfers_received.
      - *encounters
      - *observed
      - *expected
      - *ratio
      - *ratio_lower
      - *ratio_upper
      - *alert
      - {name: facilities, data_type: bigint, description: How many peers have a ratio in this check.}

  - name: casemix__drift
    description: One row per model and period, over the facilities that have a ratio. Small counts are not suppressed.
    config: *aggregate
    columns:
      - *model_name
      - *model_version
      - *period_grain
      - *period_start
      - *facilities
      - *observed
      - *expected
      - *ratio
      - *ratio_lower
      - *ratio_upper
      - name: median_ratio
        data_type: *double
        description: The median ratio of those that expect 5 deaths; null if they are under five.
      - &drift
        name: drift
        data_type: string
        description: high or low if the facilities have together moved over a tenth from the model, beyond chance.

  - name: casemix__baselines
    description: One row per model and facility, comparing its recent months with its own earlier ones.
    config: *aggregate
    columns:
      - *model_name
      - *model_version
      - *facility_id
      - &recent_from
        name: recent_from
        data_type: date
        description: Its first month after the baseline.
      - {name: baseline_encounters, data_type: bigint, description: Counted stays in the baseline.}
      - {name: baseline_observed, data_type: bigint, description: Deaths in the baseline.}
      - {name: baseline_expected, data_type: *double, description: Expected deaths in the baseline.}
      - {name: recent_encounters, data_type: bigint, description: Counted stays since.}
      - {name: recent_observed, data_type: bigint, description: Deaths since.}
      - {name: recent_expected, data_type: *double, description: Expected deaths since.}
      - &change_ratio
        name: change_ratio
        data_type: *double
        description: The recent ratio over the baseline's.
      - &change_lower
        name: change_lower
        data_type: *double
        description: The lower end of its 95% interval.
      - &change_upper
        name: change_upper
        data_type: *double
        description: The upper end of that interval.

  - name: casemix__dimension_mortality
    description: >-
      One row per model, facility, dimension, value and period, compared with the other facilities that have the value
      in that period. Small counts are not suppressed.
    config: *aggregate
    columns:
      - *model_name
      - *model_version
      - *facility_id
      - name: dimension
        data_type: string
        description: diagnosis_group, or the name of a column of casemix__encounters.
      - name: value
        data_type: string
        description: Its value, as text. Stays without one share the null row.
      - *period_grain
      - *period_start
      - *is_complete
      - *encounters
      - *observed
      - *expected
      - *ratio
      - *ratio_lower
      - *ratio_upper
      - *standardized_rate
      - *outlier
      - *limit_95_lower
      - *limit_95_upper
      - *limit_998_lower
      - *limit_998_upper
      - *facilities
      - *overdispersion
      - *transfers
      - *transfer_share
      - *ratio_without_transfers
      - *ratio_status
      - *deaths_not_counted
      - *alert
      - *facility_name
      - *peer_group
      - *peer_ratio
      - *peer_group_ratio
      - *ratio_shrunk
      - *ratio_shrunk_lower
      - *ratio_shrunk_upper
      - *unfollowed_transfers
      - *low_flag_withheld
      - *has_few_peers

  - name: casemix__calibration_monthly
    description: One row per active model of stays and month, over all facilities. A ratio that leaves 1 shows drift.
    config: *aggregate
    columns:
      - *model_name
      - *model_version
      - *month_start
      - *is_complete
      - *encounters
      - *observed
      - *expected
      - *ratio
      - *ratio_lower
      - *ratio_upper
      - name: brier
        data_type: *double
        description: The mean squared difference between outcome and risk.
      - *ratio_status
      - *deaths_not_counted

  - name: casemix__cusum
    description: One row per model, facility and day with a discharge. A day's step can show one patient's outcome.
    config: &patient_level
      tags: [casemix_patient_level]
      contract: {enforced: true}
    columns:
      - *model_name
      - *model_version
      - *facility_id
      - &discharge_date
        name: discharge_date
        data_type: date
        description: The day of discharge.
      - *encounters
      - *observed
      - *expected
      - name: cusum
        data_type: *double
        description: The evidence, since the last alarm, that the odds of death have doubled.
      - name: is_alarm
        data_type: boolean
        description: Whether cusum has reached the threshold. It starts again from zero on the next day.
      - name: expected_minus_observed
        data_type: *double
        description: Expected less observed deaths, summed from the first day.
      - &reference_ratio
        name: reference_ratio
        data_type: *double
        description: The ratio from which it looks for a doubling. It follows the peers.
      - &threshold
        name: threshold
        data_type: *double
        description: casemix_cusum_alarm, raised for the spread between the peers.

  - name: casemix__low_risk_deaths
    description: One row per model and death with a risk under casemix_low_risk_below, for chart review.
    config: *patient_level
    columns:
      - &encounter_id
        name: encounter_id
        data_type: string
        description: The stay.
      - *model_name
      - *model_version
      - *facility_id
      - *diagnosis_group
      - *discharge_date
      - &predicted_risk
        name: predicted_risk
        data_type: *double
        description: The model's risk for the stay.

  - name: casemix__cohort_flow
    description: One row per active model of stays, facility and status. Each stay is in one row of each model.
    config: *aggregate
    columns:
      - *model_name
      - *model_version
      - &status
        name: status
        data_type: string
        description: counted, unknown_outcome, the reason why the stays were not scored, or the cause of a broken feed.
      - name: encounters
        data_type: bigint
        description: The stays with this status.
      - *facility_id
      - name: deaths
        data_type: bigint
        description: The deaths among them, or events of the model's own outcome.

  - name: casemix__published_mortality
    description: >-
      casemix__facility_mortality, fit to publish. It holds the lead model and the models that count the same stays.
      Limits, transfers, and the peers' and shrunken ratios are given for all time only, all but the limits rounded.
    config: *aggregate
    columns:
      - *model_name
      - *model_version
      - name: facility_id
        data_type: string
        description: The facility. Null pools the facilities that cannot be named with the stays that name none.
      - *period_grain
      - *period_start
      - *is_complete
      - name: is_suppressed
        data_type: boolean
        description: Whether the figures are withheld, for being small or for giving a small count away.
      - *encounters
      - *observed
      - *expected
      - *ratio
      - *ratio_lower
      - *ratio_upper
      - *standardized_rate
      - &observed_rate
        name: observed_rate
        data_type: *double
        description: Observed deaths per stay.
      - &expected_rate
        name: expected_rate
        data_type: *double
        description: Expected deaths per stay.
      - *outlier
      - *limit_95_lower
      - *limit_95_upper
      - *limit_998_lower
      - *limit_998_upper
      - *transfer_share
      - *ratio_without_transfers
      - name: ratio_status
        data_type: string
        description: As in casemix__facility_mortality, or suppressed.
      - &rounded_not_counted
        name: deaths_not_counted
        data_type: bigint
        description: The deaths that are not in observed, rounded. Null if few, for a pool, and for all but all time.
      - *alert
      - *facility_name
      - *peer_group
      - *peer_ratio
      - *peer_group_ratio
      - *ratio_shrunk
      - *ratio_shrunk_lower
      - *ratio_shrunk_upper
      - *low_flag_withheld
      - *has_few_peers
      - *flag_removed_by

  - name: casemix__published_checks
    description: casemix__ratio_checks of the lead model and the named facilities, worked out from rounded deaths.
    config: *aggregate
    columns:
      - *model_name
      - *facility_id
      - *check_name
      - *ratio
      - *ratio_lower
      - *ratio_upper
      - *alert

  - name: casemix__published_baseline
    description: casemix__baselines of the lead model, for a lone hospital, worked out from rounded deaths.
    config: *aggregate
    columns:
      - *model_name
      - *facility_id
      - *recent_from
      - *change_ratio
      - *change_lower
      - *change_upper

  - name: casemix__published_feeds
    description: casemix__feed_faults of the lead model, with its counts rounded.
    config: *aggregate
    columns:
      - *model_name
      - *facility_id
      - {name: cause, data_type: string, description: The fault.}
      - {name: first_month, data_type: date, description: The first month that it withholds.}
      - {name: last_month, data_type: date, description: The last.}
      - {name: encounters, data_type: bigint, description: "The stays of those months, rounded; null if few."}
      - {name: deaths, data_type: bigint, description: "The deaths recorded among them, rounded; null if few."}
      - {name: main_measure, data_type: string, description: The measure that shows it most.}
      - {name: description, data_type: string, description: The fault in plain words.}
      - {name: fix, data_type: string, description: What to do.}

  - name: casemix__published_trend
    description: >-
      One row per period under the lead model, over all facilities. Periods that would give a small count away are left
      out.
    config: *aggregate
    columns:
      - *model_name
      - *period_grain
      - *period_start
      - *is_complete
      - *encounters
      - *observed
      - *expected
      - *ratio
      - *ratio_lower
      - *ratio_upper
      - *observed_rate
      - *expected_rate
      - *ratio_status
      - *rounded_not_counted
      - *drift
      - name: has_peers
        data_type: boolean
        description: Whether there are enough facilities to compare each with their median, and not with the model.

  - name: casemix__published_funnel
    description: Points along the lead model's funnel limits in each peer group, for drawing them.
    config: *aggregate
    columns:
      - *model_name
      - name: expected
        data_type: *double
        description: A number of expected deaths, along the axis.
      - *facilities
      - *limit_95_lower
      - *limit_95_upper
      - *limit_998_lower
      - *limit_998_upper
      - name: allows_for_overdispersion
        data_type: boolean
        description: False if the facilities are too few to estimate it, so that these are Poisson limits.
      - *peer_group
      - *peer_ratio

  - name: casemix__published_groups
    description: One row per diagnosis group under the lead model, over all facilities and time.
    config: *aggregate
    columns:
      - *model_name
      - name: diagnosis_group
        data_type: string
        description: The group. Null pools the groups that cannot be shown with the stays that have none.
      - *encounters
      - *observed
      - *expected
      - name: diagnosis_group_name
        data_type: string
        description: The group's name.
      - *ratio
      - *ratio_lower
      - *ratio_upper
      - *ratio_status
      - name: deaths_not_counted
        data_type: bigint
        description: The group's deaths that are not in observed, rounded; null if few.

  - name: casemix__published_risk_bands
    description: One row per band of the lead model's risk, for its calibration plot and ROC curve.
    config: *aggregate
    columns:
      - *model_name
      - name: band
        data_type: bigint
        description: Counts the bands from the lowest risk up.
      - *encounters
      - *observed
      - *expected
      - *ratio
      - *ratio_lower
      - *ratio_upper
      - *observed_rate
      - *expected_rate
      - name: observed_rate_lower
        data_type: *double
        description: The lower end of the observed rate's 95% Poisson interval.
      - name: observed_rate_upper
        data_type: *double
        description: The upper end of that interval.
      - name: sensitivity
        data_type: *double
        description: The share of deaths that are in this band or a higher one.
      - name: false_positive_rate
        data_type: *double
        description: The share of survivors who are.

  - name: casemix__published_scores
    description: One row per score and bin, over all stays. Small bins are left out.
    config: *aggregate
    columns:
      - name: score
        data_type: string
        description: A column of casemix__encounter_scores.
      - name: bin_start
        data_type: integer
        description: The lowest score in the bin.
      - name: bin_width
        data_type: integer
        description: How many points the bin spans.
      - name: encounters
        data_type: bigint
        description: The stays in the bin, rounded.
      - name: share
        data_type: *double
        description: Their share of the stays in the score's published bins.

  - name: casemix__published_cohort
    description: The lead model's cohort flow, without small counts.
    config: *aggregate
    columns:
      - *model_name
      - *status
      - name: encounters
        data_type: bigint
        description: The stays with this status; null if few.
      - name: supplied
        data_type: bigint
        description: The sum of the counts that are shown, or 1 if none is. If any is withheld, the true total is higher.
      - name: share
        data_type: *double
        description: Encounters over supplied.

  - name: casemix__published_quality
    description: casemix__data_quality with its counts rounded, since some of them count deaths.
    config: *aggregate
    columns:
      - name: source_table
        data_type: string
        description: The input table.
      - name: problem
        data_type: string
        description: What was found.
      - name: severity
        data_type: string
        description: As in casemix__data_quality.
      - name: description
        data_type: string
        description: The problem in plain words.
      - name: row_count
        data_type: bigint
        description: The rows affected, rounded; null if few.

  - name: casemix__published_signals
    description: >-
      One row per finding at a named facility, with no count. Outliers are those of every compared model. Alarms and
      excesses are the lead model's, the excesses being its three largest with an interval above 1.
    config: *aggregate
    columns:
      - *model_name
      - &named_facility
        name: facility_id
        data_type: string
        description: A facility whose figures can be published.
      - name: signal
        data_type: string
        description: high or low (an outlier over all time), alarm (of the CUSUM), or excess (in a diagnosis group).
      - name: month_start
        data_type: date
        description: For an alarm, the first day of its month.
      - name: diagnosis_group
        data_type: string
        description: For an excess, the group.
      - *flag_removed_by

  - name: casemix__published_terms
    description: >-
      The main terms of each active model's last step: all that have points, or else the eight strongest, with scores
      first and at most two of one variable.
    config: *aggregate
    columns:
      - name: model_name
        data_type: string
        description: The model.
      - name: place
        data_type: integer
        description: Counts the model's terms from the first to show.
      - name: term
        data_type: string
        description: As in casemix__coefficients.
      - name: points
        data_type: integer
        description: The term's points, if the model has points.
      - name: odds_ratio
        data_type: *double
        description: Otherwise its odds ratio per unit, as the median over any strata.
      - name: odds_ratio_lower
        data_type: *double
        description: The lower end of its 95% interval; null with several strata, or if it could rest on few deaths.
      - name: odds_ratio_upper
        data_type: *double
        description: The upper end of that interval.
      - name: strata
        data_type: bigint
        description: How many strata the step has.
      - &suppress_below
        name: suppress_below
        data_type: integer
        description: The value of casemix_suppress_below that the table was built with.

  - name: int_casemix__placed_stays
    description: One row per active model and stay, with whether it counts in a ratio.
    config: &ephemeral
      tags: [casemix_patient_level]
    columns: &placed_columns
      - *encounter_id
      - *model_name
      - *model_version
      - *facility_id
      - *diagnosis_group
      - *discharge_date
      - *month_start
      - *predicted_risk
      - name: observed
        data_type: integer
        description: 1 if the patient died, or had the model's outcome; otherwise 0.
      - name: compare_hospitals
        data_type: boolean
        description: Whether the model belongs in the comparison tables.
      - {name: has_event, description: As in casemix__mortality_risk.}
      - {name: status, description: As in casemix__mortality_risk.}
      - {name: fault, description: "The cause for which its facility's month is withheld, if it is."}
      - {name: months_of_cause, description: How many of the facility's months have that fault.}
      - {name: is_counted, description: "Whether it has a risk, an outcome and a sound feed."}
      - {name: is_withheld, description: "Whether the model is for this stay, and its feed is broken."}
      - {name: is_at_least, description: "Whether it is counted, or would be but for a fault that only lowers a ratio."}
      - {name: spares_principal, description: Whether its fault is only in labs or secondary diagnoses.}
      - {name: is_unfollowed, description: Whether it would be counted but for a transfer that lost its outcome.}

  - name: int_casemix__counted_stays
    description: The rows of int_casemix__placed_stays that count.
    config: *ephemeral
    columns: *placed_columns

  - name: int_casemix__monthly_sums
    description: casemix__mortality_monthly, with the sums that only the comparisons need.
    config: &unchecked
      tags: [casemix_aggregate]
    columns:
      - *model_name
      - *model_version
      - *facility_id
      - *diagnosis_group
      - *month_start
      - *encounters
      - *observed
      - *expected
      - *deaths_not_counted
      - {name: encounters_withheld, description: As in casemix__mortality_monthly.}
      - {name: main_fault, description: "Their cause, after five digits by which the longest-lasting one sorts last."}
      - {name: variance, description: As in casemix__mortality_monthly.}
      - *unfollowed_transfers
      - {name: expected_unfollowed, description: The sum of their risks.}
      - *transfers
      - {name: observed_without_transfers, description: As in casemix__mortality_monthly.}
      - {name: expected_without_transfers, description: As in casemix__mortality_monthly.}
      - {name: observed_at_least, description: "Observed, with the stays whose fault can only lower the ratio."}
      - {name: expected_at_least, description: "Expected, with the same stays."}
      - {name: expected_without_peers, description: "Expected, if the facility treats over 90% of the group."}

  - name: int_casemix__death_totals
    description: One row per compared model and facility that has stays or deaths to report.
    config: *unchecked
    columns:
      - *model_name
      - *facility_id
      - {name: deaths_supplied, description: The deaths in the input.}
      - {name: deaths_reported, description: "Observed, plus deaths_not_counted, over all time."}

  - name: int_casemix__model_totals
    description: One row per active model of stays.
    config: *aggregate
    columns:
      - *model_name
      - *model_version
      - *encounters
      - name: reference_rate
        data_type: *double
        description: Deaths per stay among those that the model was fitted or recalibrated on.
      - name: published_rate
        data_type: *double
        description: The same, to three significant digits unless it is the rate of the counted stays.
      - name: first_date
        data_type: date
        description: The earliest discharge.
      - name: last_date
        data_type: date
        description: The latest discharge.
      - name: complete_through
        data_type: date
        description: The last day for which every discharge is taken to have arrived.
      - *suppress_below
      - name: is_lead
        data_type: boolean
        description: Whether this is the one model that is published and leads the report.

  - name: int_casemix__compared_checks
    description: casemix__ratio_checks for every period.
    config: *unchecked
    columns:
      - *model_name
      - *check_name
      - *period_grain
      - *period_start
      - *facility_id
      - *facilities
      - *encounters
      - *observed
      - *expected
      - *ratio
      - *ratio_lower
      - *ratio_upper
      - *alert

  - name: int_casemix__cusum_references
    description: One row per model, facility and quarter, with what its CUSUM compares it with.
    config: *unchecked
    columns:
      - *model_name
      - {name: facility_key, description: "The facility, or the empty text."}
      - {name: quarter_start, description: The first day of the quarter.}
      - *reference_ratio
      - *threshold

  - name: int_casemix__cusum_days
    description: One row per model, facility and day, with the CUSUM weights summed and never reset.
    config: *patient_level
    columns:
      - *model_name
      - *model_version
      - *facility_id
      - *discharge_date
      - &series
        name: series
        data_type: string
        description: One key for model and facility, never null.
      - *encounters
      - *observed
      - *expected
      - *reference_ratio
      - *threshold
      - name: weight
        data_type: *double
        description: The sum of the day's CUSUM weights.
      - name: day_number
        data_type: bigint
        description: Counts the days that have a discharge, from 1.
      - name: level_after
        data_type: *double
        description: The sum of the weights up to and including this day.
      - name: level_before
        data_type: *double
        description: The same sum, without this day.

  - name: int_casemix__cusum_alarms
    description: One row per alarm of the CUSUM.
    config: *patient_level
    columns:
      - *series
      - name: day_number
        data_type: bigint
        description: The day of the alarm, as in int_casemix__cusum_days.

  - name: int_casemix__named_facilities
    description: The facilities that are published by name.
    config: *aggregate
    columns:
      - *named_facility
      - name: has_periods
        data_type: boolean
        description: Whether its years, quarters and months are published too.

  - name: int_casemix__period_cells
    description: One row per published model, facility and period. Small counts are not yet suppressed.
    config: *aggregate
    columns:
      - *model_name
      - name: facility_id
        data_type: string
        description: The facility. Null pools all whose periods are not published.
      - *period_grain
      - *period_start
      - name: is_shown
        data_type: boolean
        description: Whether the cell would give no small count away.
      - *encounters
      - *observed
      - *expected

exposures:
  - name: casemix_report
    label: Hospital mortality report
    type: dashboard
    description: The HTML file that `casemix report` writes.
    owner: {name: casemix}
    config:
      # An exposure on a disabled model is an error, and a project that uses only the macros has none enabled.
      enabled: "{{ (var('casemix_encounters', none) is not none or var('casemix_preset', none) is not none) | as_bool }}"
    depends_on:
      - ref('casemix__published_mortality')
      - ref('casemix__published_checks')
      - ref('casemix__published_baseline')
      - ref('casemix__published_feeds')
      - ref('casemix__published_trend')
      - ref('casemix__published_funnel')
      - ref('casemix__published_groups')
      - ref('casemix__published_risk_bands')
      - ref('casemix__published_scores')
      - ref('casemix__published_cohort')
      - ref('casemix__published_quality')
      - ref('casemix__published_signals')
      - ref('int_casemix__model_totals')
      - ref('casemix__models')
      - ref('casemix__model_notes')
      - ref('casemix__model_metrics')
      - ref('casemix__published_terms')
