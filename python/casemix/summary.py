"""The few lines that end a run."""

from casemix.terminal import say, show_table
from casemix.warehouse.project import Project


def summarise(project: Project) -> None:
    _show_scores(project)
    _show_models(project)


def _show_scores(project: Project) -> None:
    scores = ["diagnosis_group", "charlson_index", "elixhauser_van_walraven", "laps", "pimr"]
    counts = ", ".join(f"count({score}) as {score}" for score in scores)
    row = project.query(
        f"select count(*) as stays, {counts} from {project.relation('casemix__encounter_scores')}"
    ).iloc[0]
    show_table(f"Scores of {row['stays']:,} stays", ["Score", "Stays with it"], ((s, f"{row[s]:,}") for s in scores))


def _show_models(project: Project) -> None:
    totals = project.query(f"""
        select model_name, model_version, count(*) as stays, sum(observed) as observed, sum(predicted_risk) as expected
        from {project.relation("casemix__mortality_risk")}
        where status = 'scored' and observed is not null
        group by model_name, model_version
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
            f"{row.stays:,}",
            f"{row.observed:,.0f}",
            f"{row.expected:,.1f}",
            c.get((row.model_name, True), ""),
            c.get((row.model_name, False), ""),
        )
        for row in totals.itertuples()
    ]
    if rows:
        show_table("Models", ["Model", "Stays", "Observed", "Expected", "c apparent", "c held out"], rows)
        say("On the stays that a model was fitted on, expected equals observed by construction.")
