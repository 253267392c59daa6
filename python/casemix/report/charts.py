"""The report's charts."""

from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.ticker import LogLocator, MaxNLocator, NullLocator

from casemix.report.comparison import unless
from casemix.report.svg import BLUE, GREY, HIGH, INK, LOW, add_tooltips, chart

MAX_LABELS = 10
PERIODS = {"month": ("M", "%b %Y"), "quarter": ("Q", "Q%q %Y"), "year": ("Y", "%Y")}
SURGICAL_STEPS = ["The patient", "Before surgery", "The procedure", "During surgery", "After surgery", "Day 6"]
SCORES = {
    "charlson_index": "Charlson index",
    "charlson_quan": "Charlson, Quan",
    "charlson_deyo": "Charlson, Deyo",
    "elixhauser_van_walraven": "Elixhauser, weighted",
    "elixhauser_count": "Elixhauser, count",
    "laps": "Laboratory score (LAPS)",
    "pimr": "Procedure index (PIMR)",
    "asa_class": "ASA class",
    "surgical_apgar": "Surgical Apgar",
    "s_mpm": "S-MPM",
    "pospom": "POSPOM",
}


@chart(9.6, 4.2)
def funnel(axes: Axes, hospitals: pd.DataFrame, limits: pd.DataFrame) -> None:
    limits = limits.sort_values("expected")
    for level, label, colour in (("998", "99.8% limits", "#e8eef5"), ("95", "95% limits", "#cfdceb")):
        bounds = limits[f"limit_{level}_lower"], limits[f"limit_{level}_upper"]
        axes.fill_between(limits["expected"], *bounds, color=colour, linewidth=0, label=label)
    axes.axhline(limits["peer_ratio"].iloc[0], color=GREY, linewidth=0.9)
    _scatter_hospitals(axes, hospitals, hospitals["expected"], hospitals["ratio"])
    outliers = hospitals.dropna(subset="outlier")
    for row in outliers.itertuples() if len(outliers) <= MAX_LABELS else []:
        name = row.facility_id if len(row.facility_id) <= 24 else row.facility_id[:23] + "…"
        offset = (0, 8 if row.outlier == "high" else -13)
        axes.annotate(name, (row.expected, row.ratio), offset, textcoords="offset points", ha="center", color=INK)
    axes.set(xscale="log", xlim=limits["expected"].iloc[[0, -1]], ylim=(0, max(2, 1.25 * hospitals["ratio"].max())))
    axes.set(xlabel="Expected deaths (larger hospitals to the right)", ylabel="Observed ÷ expected deaths")
    axes.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    axes.xaxis.set_minor_locator(NullLocator())
    axes.xaxis.set_major_formatter("{x:,g}")
    axes.legend(loc="upper right", ncols=6, columnspacing=1.2, handletextpad=0.4)


def _trend(axes: Axes, periods: pd.DataFrame, ticks: int, top: float) -> None:
    frequency, pattern = PERIODS[periods["period_grain"].iloc[0]]
    index = pd.PeriodIndex(pd.to_datetime(periods["period_start"]), freq=frequency)
    span = pd.period_range(index.min(), index.max())
    # A suppressed period is a gap in the line.
    rows, places = periods.set_axis(index).reindex(span), range(len(span))
    axes.axhline(1, color=GREY, linewidth=0.9)
    axes.vlines(places, rows["ratio_lower"], rows["ratio_upper"], color="#b9cbe0", linewidth=2.5)
    axes.plot(places, rows["ratio"], color=BLUE, linewidth=1.2)
    fills = [BLUE if complete else "white" for complete in rows["is_complete"]]
    axes.scatter(places, rows["ratio"], s=20, c=fills, edgecolors=BLUE, zorder=3)
    every = -(-len(span) // ticks)
    axes.set_xticks(places[::every], span.strftime(pattern)[::every])
    axes.set(xlim=(-0.6, len(span) - 0.4), ylim=(0, max(2, 1.05 * top)), ylabel="Observed ÷ expected")
    axes.yaxis.set_major_locator(MaxNLocator(5, steps=[1, 5, 10]))


@chart(9.6, 2.6, right=0.3)
def overall_trend(axes: Axes, periods: pd.DataFrame) -> None:
    _trend(axes, periods, 10, periods["ratio_upper"].max())


@chart(3.2, 2.1, right=0.3)
def hospital_trend(axes: Axes, periods: pd.DataFrame, top: float) -> None:
    _trend(axes, periods, 3, top)


@chart(3.2, 3.0)
def calibration(axes: Axes, bands: pd.DataFrame) -> None:
    expected, observed = bands["expected_rate"], bands["observed_rate"]
    axes.vlines(expected, bands["observed_rate_lower"], bands["observed_rate_upper"], color="#b9cbe0", linewidth=2)
    axes.scatter(expected, observed, s=16, color=BLUE, zorder=3)
    _rate_axes(axes, pd.concat([expected, observed]))


@chart(3.2, 3.0)
def hospital_calibration(axes: Axes, hospitals: pd.DataFrame) -> None:
    expected, observed = hospitals["expected_rate"], hospitals["observed_rate"]
    _scatter_hospitals(axes, hospitals, expected, observed, scale=0.5)
    _rate_axes(axes, pd.concat([expected, observed]))


@chart(3.2, 3.0, right=0.25)
def roc(axes: Axes, bands: pd.DataFrame) -> None:
    bands = bands.sort_values("band", ascending=False)
    axes.plot([0, 1], [0, 1], color=GREY, linewidth=0.9)
    axes.plot([0, *bands["false_positive_rate"]], [0, *bands["sensitivity"]], color=BLUE, linewidth=1.8, clip_on=False)
    axes.set(xlim=(0, 1), ylim=(0, 1), xlabel="Share of survivors", ylabel="Share of deaths")
    _percent_ticks(axes.xaxis, axes.yaxis)


@chart(2.4, 1.9, right=0.12)
def distribution(axes: Axes, bins: pd.DataFrame) -> None:
    widths = bins["bin_width"]
    axes.bar(bins["bin_start"] + (widths - 1) / 2, bins["share"], width=0.85 * widths, color=BLUE)
    axes.set(xlabel="Points", ylabel="Share of stays")
    axes.xaxis.set_major_locator(MaxNLocator(5, integer=True))
    _percent_ticks(axes.yaxis)


@chart(9.6, 3.3, right=2.1)
def steps(axes: Axes, statistics: pd.DataFrame, is_surgical: bool) -> None:
    own = statistics.query("subgroup == 'overall'")
    axes.fill_between(own["step"], own["lower_bound"], own["upper_bound"], color=INK, alpha=0.08, linewidth=0)
    axes.plot(own["step"], own["value"], "o-", color=INK, linewidth=2.2, label="This model", zorder=3)
    others = statistics.query("subgroup != 'overall'").groupby("subgroup")
    for number, (subgroup, rows) in enumerate(others):
        name = subgroup.removeprefix("score:")
        marker = "s^vDP"[number % 5]
        axes.plot(rows["step"], rows["value"], marker=marker, markersize=4, linewidth=1, label=SCORES.get(name, name))
    axes.set(xlabel="What is known at each step", ylabel="c-statistic", xticks=own["step"])
    if is_surgical and len(own) == len(SURGICAL_STEPS):
        axes.set_xticklabels(SURGICAL_STEPS)
    axes.legend(loc="upper left", bbox_to_anchor=(1.01, 1))


def _scatter_hospitals(axes: Axes, hospitals: pd.DataFrame, x: pd.Series, y: pd.Series, scale: float = 1) -> None:
    flags = hospitals["outlier"].fillna(hospitals["alert"].where(hospitals["alert"].isna(), "alert")).fillna("")
    usual = 36 if len(hospitals) < 60 else 14
    for flag, label, colour, marker, size in (
        ("", "Not flagged", BLUE, "o", usual),
        ("alert", "Alert", INK, "D", usual),
        ("high", "Higher", HIGH, "^", 60),
        ("low", "Lower", LOW, "v", 60),
    ):
        if (chosen := flags == flag).any():
            style: dict[str, Any] = {
                "s": size * scale,
                "color": colour,
                "marker": marker,
                "linewidths": 0,
                "alpha": 0.85,
                "zorder": 3,
            }
            points = axes.scatter(x[chosen], y[chosen], label=label, **style)
            rows = hospitals[chosen].itertuples()
            add_tooltips(points, (f"{r.facility_id}: {r.ratio:.2f} {unless(r.flag_removed_by)}".strip() for r in rows))


def _rate_axes(axes: Axes, rates: pd.Series) -> None:
    extent = (0, min(1, 1.1 * rates.max()))
    axes.plot(extent, extent, color=GREY, linewidth=0.9)
    axes.set(xlim=extent, ylim=extent, xlabel="Expected death rate", ylabel="Observed death rate")
    _percent_ticks(axes.xaxis, axes.yaxis)


def _percent_ticks(*axes: Axis) -> None:
    for axis in axes:
        axis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
        axis.set_major_formatter(lambda share, _: f"{100 * share:g}%")
