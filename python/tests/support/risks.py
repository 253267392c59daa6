"""Simulated risks, loaded in place of the models that the reporting tables read."""

import numpy as np
import pandas as pd
from scipy.special import expit

# Each model here has stays of its own, so none has every death of the input.
REPORTING = ("--select", "tag:casemix_reporting", "--exclude", "int_casemix__death_totals")
GROUPS = pd.Series({"CIR019": 0.5, "INF002": 0.3, "RSP002": 0.17, "SKN001": 0.02, None: 0.01})
NUMBERS = "value:float lower_bound:float upper_bound:float"
OTHER_TABLES = {
    "casemix__model_notes": "model_name:string kind:string note:string",
    "casemix__model_metrics": f"model_name:string method:string step:int subgroup:string metric:string {NUMBERS}",
    "casemix__coefficients": "model_name:string step:int stratum:string term:string variable:string estimate:float "
    "std_error:float lower_bound:float upper_bound:float points:float scale:float",
    "casemix__data_quality": "source_table:string problem:string severity:string description:string row_count:int",
}
SOUND_FEEDS = {
    "int_casemix__withheld_stays": "model_name text, encounter_id text, cause text, months_of_cause int, "
    "lowers_ratio boolean, spares_principal boolean",
    "int_casemix__unfollowed_transfers": "model_name text, encounter_id text",
    "int_casemix__check_sums": "check_name text, part int, model_name text, facility_id text, encounters bigint, "
    "observed bigint, expected float8, encounters_withheld bigint, variance float8, unfollowed_transfers bigint, "
    "expected_unfollowed float8, month_start date",
    "casemix_feed_causes": "cause text",
    "int_casemix__short_periods": "facility_id text, period_grain text, period_start date",
    "casemix__feed_faults": "model_name text, facility_id text, cause text, first_month date, last_month date, "
    "encounters bigint, deaths bigint, main_measure text, description text, fix text",
}


def simulate(seed, sizes, odds=None, first="2023-01-01", days=400, mean_log_odds=-3.6):
    """Stays at each facility of `sizes`, where the true odds of death are the predicted ones times `odds`."""
    random = np.random.default_rng(seed)
    counts = list(sizes.values())
    n = sum(counts)
    log_odds = random.normal(mean_log_odds, 1.2, n)
    effects = np.repeat([np.log((odds or {}).get(name, 1)) for name in sizes], counts)
    return pd.DataFrame(
        {
            "facility_id": pd.array(list(sizes), "string").repeat(counts),
            "diagnosis_group": pd.array(GROUPS.index, "string")[random.choice(len(GROUPS), n, p=GROUPS)],
            "discharge_date": pd.Timestamp(first) + pd.to_timedelta(random.integers(0, days, n), "D"),
            "predicted_risk": expit(log_odds),
            "observed": pd.array(random.random(n) < expit(log_odds + effects), "Int32"),
            "status": "scored",
            "transferred_out": random.random(n) < 0.05,
        }
    )


def load_risks(
    consumer,
    by_model,
    not_compared=(),
    rates=None,
    groups=None,
    fitted_facilities=1,
    last_fitted_month="2100",
    **other_rows,
):
    """Returns the stays of all models. Columns that casemix does not know are passed through.

    rates: the death rate at the fit, of each model that was fitted on other stays.
    groups: the peer group of each facility that has one.
    """
    stays = pd.concat([rows.assign(model_name=name) for name, rows in by_model.items()], ignore_index=True)
    stays = stays.assign(encounter_id=stays.index.astype("string"), model_version="v1")
    risks = ["encounter_id", "model_name", "model_version", "facility_id", "diagnosis_group", "predicted_risk"]
    models = pd.DataFrame({"model_name": list(by_model), "model_version": "v1", "is_active": True, "reason": ""})
    own_rates = stays.query("status == 'scored'").groupby("model_name")["observed"].mean().astype(float)
    facilities = stays["facility_id"].dropna().drop_duplicates().astype("string")
    tables = {
        "casemix__facilities": facilities.to_frame().assign(
            facility_name=facilities, peer_group=facilities.map(groups or {}).astype("string")
        ),
        "risks": stays[[*risks, "observed", "status", "discharge_date"]],
        "casemix__encounters": stays.drop(columns=[*risks[1:3], *risks[4:], "observed", "status"]),
        "casemix__diagnosis_groups": stays[["diagnosis_group"]].drop_duplicates().assign(diagnosis_group_name="<i>"),
        "casemix__encounter_scores": stays[["encounter_id"]].assign(
            charlson_index=stays.index % 7,
            elixhauser_van_walraven=stays.index % 9 - 3,
            elixhauser_count=1,
            laps=0,
            pimr=0,
        ),
        "casemix__models": models.assign(
            description="A model.",
            outcome="died_in_hospital",
            status="active",
            by_episode=False,
            fitted_facilities=fitted_facilities,
            last_fitted_month=pd.Timestamp(last_fitted_month),
            compare_hospitals=~models["model_name"].isin(not_compared),
            reference_rate=models["model_name"].map(dict(own_rates) | (rates or {})),
        ),
    }
    for name, columns in OTHER_TABLES.items():
        types = dict(column.split(":") for column in columns.split())
        tables[name] = pd.DataFrame(other_rows.get(name, []), columns=list(types)).astype(types)
    tables["int_casemix__problems"] = tables["casemix__data_quality"].drop(columns="row_count").drop_duplicates()
    tables["casemix__data_quality"]["stay_count"] = 0
    for name, rows in tables.items():
        consumer.warehouse.load(name, rows)
    for name, columns in SOUND_FEEDS.items():
        consumer.query(f"create table if not exists {name} ({columns})")
    consumer.query(f"""
        drop table if exists casemix__mortality_risk;
        create table casemix__mortality_risk as
        select
            {", ".join(risks)}, observed, status, cast(discharge_date as date) as discharge_date,
            coalesce(observed = 1, false) as has_event
        from risks
    """)
    return stays


def reporting_consumer(new_consumer, warehouse, **variables):
    return new_consumer(warehouse, {"encounters": pd.DataFrame({"encounter_id": ["1"]})}, **variables)


def by_period(stays):
    """Each stay once for all time and, if dated, once for its year, quarter and month."""
    dated = stays.dropna(subset="discharge_date")
    return pd.concat(
        [stays.assign(period="all")]
        + [
            dated.assign(
                period=grain + dated["discharge_date"].dt.to_period(grain[0].upper()).dt.start_time.astype(str)
            )
            for grain in ("year", "quarter", "month")
        ]
    )


def with_period(rows):
    """Adds the same `period` to the rows of a table."""
    starts = pd.to_datetime(rows["period_start"]).dt.strftime("%Y-%m-%d").fillna("")
    return rows.assign(period=rows["period_grain"].astype(str) + starts.astype(str))
