"""What a run says of its data."""

from typing import Any

from casemix.fitting.counts import shown
from casemix.terminal import say
from casemix.warehouse.project import Project

MOST_PROBLEMS = 6


def show_feed_faults(project: Project) -> None:
    if faults := project.macro("feed_faults"):
        say("\nNo ratio from a broken feed", style="bold red")
        say(project.macro("describe_faults", faults=faults))


def show_months_left_out(project: Project, spec: dict[str, Any]) -> None:
    months = project.macro("months_to_leave_out", spec=spec)
    feeds = sorted({f"{month['facility_id'] or 'no facility'} ({month['cause']})" for month in months})
    if feeds:
        rest = f" and {len(feeds) - MOST_PROBLEMS} more" if len(feeds) > MOST_PROBLEMS else ""
        say(f"  It leaves out months of broken feeds: {', '.join(feeds[:MOST_PROBLEMS])}{rest}.")


def show_quality(project: Project) -> None:
    """The largest errors and warnings, a line each, and what is absent. Silent if the build stopped before them."""
    if not project.is_built("casemix__data_quality"):
        return
    rows = project.query(f"""
        select * from {project.relation("casemix__data_quality")}
        order by severity, stay_count desc, row_count desc, source_table, problem
    """)
    # A gate that has failed names the errors itself.
    has_passed = project.is_built("int_casemix__quality_gate")
    severities = ("error", "warning") if has_passed else ("warning",)
    problems = [row for row in rows.itertuples() if row.severity in severities]
    absent = [row for row in rows.itertuples() if row.problem.startswith("absent_")]

    if has_passed and not problems:
        say(
            f"\nData quality: no {'other faults' if project.macro('feed_faults') else 'errors or warnings'}",
            style="bold",
        )
    else:
        say("\nData quality", style="bold")
    for row in problems[:MOST_PROBLEMS]:
        count, noun = (row.stay_count, "stay") if row.stay_count else (row.row_count, "row")
        size = f", {shown(count)} {noun}s" if count else ""
        say(f"{row.severity}: {row.source_table}{size}: {row.description}")
    if len(problems) > MOST_PROBLEMS:
        say(f"And {len(problems) - MOST_PROBLEMS} more, in casemix__data_quality.")
    if absent:
        names = (f"{row.source_table}.{row.problem.removeprefix('absent_')}".removesuffix(".table") for row in absent)
        say(f"Absent: {', '.join(names)}. casemix__data_quality says what that switches off.", style="dim")
