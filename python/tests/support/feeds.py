"""Networks of identical hospitals, so that one with a broken feed can be set beside its sound twin."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from casemix.demo.hospitals import simulate

TABLES = ("encounters", "diagnoses", "labs")
RATIOS = ("--select", "+casemix__facility_mortality", "+int_casemix__feed_gate", "casemix__feed_checks")


@dataclass(frozen=True)
class Hospital:
    """Its tables, as text. Each also has the stay's `day` of discharge and whether it `died`, which are not loaded."""

    encounters: pd.DataFrame
    diagnoses: pd.DataFrame
    labs: pd.DataFrame

    @classmethod
    def simulated(cls, size, seed=1):
        tables = simulate(size, seed)
        stays, labs = tables["encounters"], tables["labs"]
        # Half of the stays get blood gases, so that a fault in those matters.
        gases = stays[["encounter_id"]].assign(collected_at=stays["admitted_at"], unit="mmHg").iloc[1::2]
        labs = pd.concat(
            [labs, gases.assign(test="arterial_po2", value=90.0), gases.assign(test="arterial_pco2", value=40.0)]
        )
        truth = stays[["encounter_id"]].assign(day=stays["discharged_at"], died=stays["died_in_hospital"])
        stays = stays.drop(columns="race").assign(died_in_hospital=np.where(truth["died"], "Expired", "Home"))
        return cls(*(rows.astype("string").merge(truth) for rows in (stays, tables["diagnoses"], labs)))

    def changed(self, table, where, **values):
        """A value may be a function of the column."""
        rows = getattr(self, table).copy()
        chosen = rows.eval(where) if isinstance(where, str) else where
        for column, value in values.items():
            rows.loc[chosen, column] = value(rows.loc[chosen, column]) if callable(value) else value
        return replace(self, **{table: rows})

    def without(self, table, where):
        rows = getattr(self, table)
        return replace(self, **{table: rows[~(rows.eval(where) if isinstance(where, str) else where)]})

    def with_copies(self, where=None, new_patients=True, tables=TABLES):
        """Of some stays, under new identifiers."""
        stays = self.encounters["encounter_id"][slice(None) if where is None else where]
        found = {}
        for table in tables:
            rows = getattr(self, table)
            copies = rows[rows["encounter_id"].isin(stays)]
            keys = copies.columns.intersection(["encounter_id", "patient_id"][: 1 + new_patients])
            found[table] = pd.concat(
                [rows, copies.assign(**{key: copies[key] + "b" for key in keys})], ignore_index=True
            )
        return replace(self, **found)

    def with_more_deaths(self, share):
        """Each stay becomes a patient of its own, since none can follow a death."""
        stays = self.encounters.assign(patient_id=self.encounters["encounter_id"], death_date=pd.NA)
        dies = stays["died"] | self.some_stays("encounters", share, seed=9)
        stays = stays.assign(died=dies, died_in_hospital=np.where(dies, "Expired", "Home"), transferred_out="False")
        others = (
            rows.drop(columns="died").merge(stays[["encounter_id", "died"]]) for rows in (self.diagnoses, self.labs)
        )
        return Hospital(stays, *others)

    def some_stays(self, table, share, seed=0):
        """Whether each row is of a stay that is drawn with this chance."""
        stays = self.encounters["encounter_id"].sample(frac=share, random_state=seed)
        return getattr(self, table)["encounter_id"].isin(stays)


def network(hospitals):
    tables = {table: [] for table in TABLES}
    for name, hospital in hospitals.items():
        for table in TABLES:
            rows = getattr(hospital, table).drop(columns=["day", "died"])
            rows = rows.assign(**{key: f"{name}/" + rows[key] for key in ("encounter_id", "patient_id") if key in rows})
            if table == "encounters":
                rows["facility_id"] = rows["facility_id"].where(rows["facility_id"].isna(), name)
            tables[table].append(rows)
    return {table: pd.concat(parts, ignore_index=True) for table, parts in tables.items()}


def fitted_consumer(new_consumer, warehouse, hospitals, models=("pooled_inpatient",), **variables):
    outcomes = {"encounters": {"died_in_hospital": {"Expired": True, "Home": False, "Deceased": False}}}
    consumer = new_consumer(warehouse, network(hospitals), casemix_values=outcomes, **variables)
    result = consumer.casemix("fit", *models)
    assert result.status == 0, result.output
    return consumer


def load(consumer, hospitals):
    for table, rows in network(hospitals).items():
        consumer.warehouse.load(table, rows)
    return consumer


def ratios(consumer, model="pooled_inpatient"):
    """The all-time and monthly rows, by facility and then period."""
    rows = consumer.query(f"""
        select *, coalesce(cast(period_start as varchar(10)), 'all') as period
        from casemix__facility_mortality
        where model_name = '{model}' and period_grain in ('all', 'month')
    """)
    return rows.set_index(["facility_id", "period"]).sort_index()


def unexplained_moves(rows, control, limit):
    """The periods whose ratio is further from the control's than `limit`, and the chance of having fewer stays."""
    both = rows.query("ratio_status == 'ok'").join(control.add_suffix("_control"), how="inner")
    kept = (both["encounters"] / both["encounters_control"]).clip(upper=1)
    deaths = both[["observed_control", "expected_control"]].max(axis=1)
    chance = 3 * np.sqrt(deaths * (1 - kept) / kept) / both["expected_control"]
    is_moved = (both["ratio"] - both["ratio_control"]).abs() > limit * both["ratio_control"] + chance
    return both.loc[
        is_moved, ["encounters", "encounters_control", "observed", "observed_control", "ratio", "ratio_control"]
    ]


def times(factor):
    return lambda values: (values.astype(float) * factor).astype("string")


def later(hours):
    return lambda values: (pd.to_datetime(values) + pd.Timedelta(hours=hours)).astype("string")
