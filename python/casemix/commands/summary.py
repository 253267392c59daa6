"""The few lines that end a run."""

from casemix.fitting.counts import MIN_COUNT, shown
from casemix.report.comparison import unless, yardstick_of
from casemix.terminal import say, show_table
from casemix.warehouse.project import Project

MAX_OUTLIERS = 5


def summarise(project: Project) -> None:
    _show_scores(project)
    _show_models(project)
    _show_outliers(project)


def _show_scores(project: Project) -> None:
    scores = ["diagnosis_group", "charlson_index", "elixhauser_van_walraven", "laps", "pimr"]
    counts = ", ".join(f"count({score}) as {score}" for score in scores)
    row = project.query(
        f"select count(*) as stays, {counts} from {project.relation('casemix__encounter_scores')}"
    ).iloc[0]
    show_table(
        f"Scores of {shown(row['stays'])} stays", ["Score", "Stays with it"], ((s, shown(row[s])) for s in scores)
    )


def _show_models(project: Project) -> None:
    surgeries = project.relation("casemix__surgery_risk")
    totals = project.query(f"""
        select
            model_name,
            count(predicted_risk) as stays,
            count(case when observed = 0 then predicted_risk end) as survivors,
            sum(case when predicted_risk is not null then coalesce(observed, 0) else 0 end) as observed,
            coalesce(sum(case when observed is not null then predicted_risk end), 0) as expected
        from (
            select model_name, predicted_risk, case when withheld.cause is null then observed end as observed
            from {project.relation("casemix__mortality_risk")} as stays
            left join {project.relation("int_casemix__withheld_stays")} as withheld using (model_name, encounter_id)
            union all
            select model_name, predicted_risk, observed
            from (select *, max(step) over (partition by model_name) as last_step from {surgeries}) as steps
            where step = last_step
        ) as risks
        group by model_name
        order by model_name
    """)
    metrics = project.query(f"""
        select model_name, method, value from {project.relation("casemix__model_metrics")}
        where subgroup = 'overall' and metric = 'c_statistic'
        order by step
    """)
    c = {(row.model_name, row.method == "apparent"): f"{row.value:.3f}" for row in metrics.itertuples()}
    rows = [
        (
            row.model_name,
            shown(row.stays),
            *_observed_and_expected(int(row.observed), row.survivors, row.expected),
            c.get((row.model_name, True), ""),
            c.get((row.model_name, False), ""),
        )
        for row in totals.itertuples()
    ]
    if rows:
        show_table("Models", ["Model", "Scored", "Observed", "Expected", "c apparent", "c held out"], rows)
        say("Observed and expected count stays with an outcome and a sound feed. A fit brings them close on its own.")
        say("The c-statistics are from when each model was fitted. A model of surgeries is shown at its last step.")


def _observed_and_expected(deaths: int, survivors: int, expected: float) -> tuple[str, str]:
    """Hides whatever gives a small count away: the deaths give the survivors, and the expected give the deaths."""
    if 0 < survivors < MIN_COUNT:
        return "withheld", "withheld"
    return shown(deaths), "withheld" if 0 < deaths < MIN_COUNT else f"{expected:,.1f}"


def _show_outliers(project: Project) -> None:
    """From the published table, since a terminal's output ends up in logs."""
    hospitals = project.query(f"""
        select model_name, facility_name, ratio, outlier, alert, ratio_status, flag_removed_by, peer_ratio
        from {project.relation("casemix__published_mortality")}
        where period_grain = 'all' and facility_id is not null
            and model_name in (select model_name from {project.relation("int_casemix__model_totals")} where is_lead)
        order by abs(ratio - 1) desc, facility_id
    """)
    if hospitals.empty:
        return
    if len(hospitals) == 1 and hospitals["ratio_status"].iloc[0] == "ok" and hospitals["alert"].isna().all():
        say("\nThere is one hospital. The report compares it with its own baseline period.\n")
        return
    say(f"\nHospitals under {hospitals['model_name'].iloc[0]}, with observed/expected deaths", style="bold")
    for label, flagged in (
        (f"Higher than {yardstick_of(hospitals)}", hospitals[hospitals["outlier"] == "high"]),
        (f"Lower than {yardstick_of(hospitals)}", hospitals[hospitals["outlier"] == "low"]),
        (
            "High alerts besides",
            hospitals[(hospitals["alert"] == "high") & hospitals["outlier"].isna()].dropna(subset="ratio"),
        ),
    ):
        names = ", ".join(
            f"{row.facility_name} ({'; '.join(filter(None, [f'{row.ratio:.2f}', unless(row.flag_removed_by)]))})"
            for row in flagged[:MAX_OUTLIERS].itertuples()
        )
        rest = f" and {len(flagged) - MAX_OUTLIERS} more" if len(flagged) > MAX_OUTLIERS else ""
        say(f"  {label}: {names or 'none'}{rest}")
    broken = hospitals[~hospitals["ratio_status"].isin(["ok", "suppressed", "no_stays_counted"])]
    if len(broken):
        high = ", ".join(broken.loc[broken["alert"] == "high", "facility_name"])
        say(f"  No ratio, for a broken feed: {len(broken):,}." + (f" High all the same: {high}." if high else ""))
    if withheld := (hospitals["ratio_status"] == "suppressed").sum():
        say(f"  Withheld for small counts: {withheld:,} of {len(hospitals):,}. See casemix__facility_mortality.")
    say()
