"""The lead model's published rows, arranged for the page."""

from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Any

import pandas as pd

from casemix.report.tables import Tables

ENOUGH_COVERAGE = 0.75
MAX_PANELS = 6
# The heading of each check, and how a flag that it takes away is described.
CHECKS = {
    "principal_diagnosis_only": ("Principal diagnosis alone", "on the principal diagnosis alone"),
    "within_30_days": ("Within 30 days", "with deaths up to 30 days after discharge"),
    "without_palliative": ("Without palliative care", "without palliative stays"),
    "without_transfers": ("Without transfers", "without transfers"),
}


def unless(flag_removed_by: Any) -> str:
    """What is said beside a flag that a check takes away."""
    if pd.isna(flag_removed_by):
        return ""
    return "not flagged " + " or ".join(CHECKS[name][1] for name in flag_removed_by.split(", "))


def yardstick_of(hospitals: pd.DataFrame) -> str:
    """What a flag says that a hospital is higher or lower than. Far from 1, "expected" would be untrue."""
    return "the peers" if (hospitals["peer_ratio"].astype(float) - 1).abs().max() > 0.1 else "expected"


@dataclass
class Comparison:
    tables: Tables

    @cached_property
    def model(self) -> pd.Series:
        return self.tables["lead"].merge(self.tables["models"]).iloc[0]

    @cached_property
    def cells(self) -> pd.DataFrame:
        return self._of_lead("mortality").sort_values(["facility_id", "period_start"])

    @cached_property
    def hospitals(self) -> pd.DataFrame:
        """Those that are named, from the highest ratio down, with their signals."""
        named = self._all_time.query("facility_id.notna() and ratio_status == 'ok'")
        group_names = self.tables["groups"].set_index("diagnosis_group")["diagnosis_group_name"].dropna()
        signals = self._of_lead("signals").sort_values(["month_start", "diagnosis_group"])
        alarms = signals.query("signal == 'alarm'").groupby("facility_id")["month_start"].agg(list)
        excesses = signals.query("signal == 'excess'").groupby("facility_id")["diagnosis_group"].agg(list)
        return named.assign(
            alarms=[alarms.get(name, []) for name in named["facility_id"]],
            excesses=[[group_names.get(g, g) for g in excesses.get(name, [])] for name in named["facility_id"]],
        ).sort_values("ratio", ascending=False, kind="stable")

    @property
    def unnamed(self) -> list[str]:
        return self._all_time.query("facility_id.notna() and ratio_status == 'suppressed'")["facility_id"].tolist()

    @cached_property
    def faults(self) -> pd.DataFrame:
        """The broken feeds, from the most deaths down, with what is left of each hospital's ratio."""
        hospitals = self._all_time[["facility_id", "ratio_status", "alert"]]
        faults = self.tables["feeds"].astype({"facility_id": "str"}).merge(hospitals.astype("str"), how="left")
        return faults.sort_values(["deaths", "facility_id", "cause"], ascending=[False, True, True])

    @property
    def without_ratio(self) -> list[str]:
        return self._all_time.query("facility_id.notna() and ratio_status not in ['ok', 'suppressed']")[
            "facility_id"
        ].tolist()

    @property
    def pool(self) -> pd.DataFrame:
        return self._all_time.query("facility_id.isna() and not is_suppressed")

    @property
    def total(self) -> Any:
        return next(self.tables["trend"].query("period_grain == 'all'").itertuples(), None)

    @cached_property
    def flagged(self) -> pd.DataFrame:
        """Outliers, the high ones first, then alerts, then the hospitals that only set off the CUSUM."""
        hospitals = self.hospitals
        return hospitals[hospitals["alert"].notna() | hospitals["alarms"].astype(bool)].sort_values(
            ["outlier", "alert"], kind="stable"
        )

    @cached_property
    def checks(self) -> pd.DataFrame:
        """A row for each hospital, and a column of ratios for each check that was made."""
        ratios = self.tables["checks"].pivot(index="facility_id", columns="check_name", values="ratio")
        made = {name: heading for name, (heading, _) in CHECKS.items() if name in ratios}
        return ratios.reindex(index=self.hospitals["facility_id"], columns=list(made)).rename(columns=made)

    @cached_property
    def received(self) -> pd.DataFrame:
        return self.tables["checks"].query("check_name == 'transfers_received'").sort_values("facility_id")

    @property
    def funnels(self) -> list[tuple[str, pd.DataFrame, pd.DataFrame]]:
        """Each peer group, or "" for those compared with the network, with its hospitals and its limits."""
        groups, limits = self.hospitals["peer_group"].fillna(""), self.tables["funnel"].fillna({"peer_group": ""})
        return [(str(name), self.hospitals[groups == name], rows) for name, rows in limits.groupby("peer_group")]

    @property
    def is_lone(self) -> bool:
        return bool(self._all_time["facility_id"].nunique() < 2)

    @property
    def is_own_yardstick(self) -> bool:
        """Whether there is one hospital, and the model is not known to be a network's."""
        return self.is_lone and not (pd.notna(self.model["fitted_facilities"]) and self.model["fitted_facilities"] > 1)

    @property
    def drift(self) -> Any:
        """The latest quarter in which all have drifted, if it is one of the last two; or else such a year, or all."""
        trend = self.tables["trend"].sort_values("period_start", ascending=False)
        latest = [
            trend[trend["period_grain"] == grain].head(n) for grain, n in (("quarter", 2), ("year", 1), ("all", 1))
        ]
        return next(pd.concat(latest).dropna(subset="drift").itertuples(), None)

    @cached_property
    def trend(self) -> pd.DataFrame:
        return _finest_periods(self.tables["trend"], most=72)

    @cached_property
    def hospital_trends(self) -> dict[str, pd.DataFrame]:
        """Of the flagged hospitals, then of the largest. A lone hospital's is the overall trend."""
        if len(self._all_time) < 2:
            return {}
        chosen = pd.concat([self.flagged, self.hospitals.sort_values("encounters", ascending=False)], ignore_index=True)
        shown = self.cells.query("ratio.notna()").groupby("facility_id")
        # A trend needs two periods, and one more row is the total for all time.
        names = chosen.loc[chosen["facility_id"].map(shown.size()) > 2, "facility_id"].unique()
        trends = ((name, _finest_periods(shown.get_group(name), most=20)) for name in names)
        return dict(islice(((name, periods) for name, periods in trends if len(periods)), MAX_PANELS))

    @property
    def _all_time(self) -> pd.DataFrame:
        return self.cells.query("period_grain == 'all'")

    def _of_lead(self, table: str) -> pd.DataFrame:
        return self.tables[table][self.tables[table]["model_name"] == self.model["model_name"]]


def _finest_periods(cells: pd.DataFrame, most: int) -> pd.DataFrame:
    """The shortest periods that fit a chart and have few gaps; failing that, those with the fewest gaps."""
    stays = cells.groupby("period_grain")["encounters"].sum()
    choices = [
        cells[(cells["period_grain"] == grain) & cells["ratio"].notna()] for grain in ("month", "quarter", "year")
    ]
    return max(
        (periods for periods in choices if 1 < len(periods) <= most),
        key=lambda periods: min(periods["encounters"].sum() / stays["all"], ENOUGH_COVERAGE),
        default=cells[:0],
    ).sort_values("period_start")
