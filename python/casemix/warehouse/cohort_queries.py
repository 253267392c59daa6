"""The queries that give a spec's cohort, around the macros that also score it. None returns an identifier."""

from typing import Any

from casemix.warehouse.project import Project


class CohortQueries:
    """steps: the spec's, with each term as one variable under its `alias`, as model_variables() gives them."""

    def __init__(self, project: Project, resolved: dict[str, Any]) -> None:
        self._project, self._resolved = project, resolved
        self._dialect = project.macro("dialect")
        variables = project.macro("model_variables", spec=resolved)
        self.steps: list[dict[str, Any]] = variables["steps"]
        self.terms: list[dict[str, Any]] = [term for step in self.steps for term in step["terms"]]
        # Step 1 says who is in the cohort. A base, if there is one, is step 0.
        self._in_period = f"""(
            select
                *,
                case
                    when status_1 <> 'scored' then status_1
                    when observed is null then 'unknown_outcome'
                    else coalesce({project.macro("fault_at", spec=resolved, date="feed_date")}, status_1)
                end as cohort_status
            from ({variables["sql"]}) as model_rows
            where {within(resolved["period"])}
        )"""
        self._cohort = f"(select * from {self._in_period} as in_period where cohort_status = 'scored')"

    @property
    def aliases(self) -> dict[str, str]:
        """The column of rows() that holds each variable."""
        aliases: dict[str, str] = {}
        for step in self.steps:
            aliases |= {term["name"]: term["alias"] for term in step["terms"] if "alias" in term}
            aliases |= {term["by"]: term["by_alias"] for term in step["terms"] if term.get("by")}
            aliases |= {step["strata"]["variable"]: step["strata"]["alias"]} if step["strata"] else {}
        return aliases

    def flow(self) -> str:
        return f"""
            select cohort_status as status, count(*) as row_count, count(case when observed = 1 then 1 end) as events
            from {self._in_period} as in_period
            group by cohort_status
        """

    def values(self, term: dict[str, Any]) -> str:
        return f"select {term['alias']} as x from {self._cohort} as cohort"

    def rows(self) -> str:
        numbers = [step["number"] for step in self.steps]
        columns = [
            *dict.fromkeys(self.aliases.values()),
            *(f"case when status_{n} = 'scored' then 1 else 0 end as reached_{n}" for n in numbers),
            *(f"count_{i}" for i, _ in enumerate(self._resolved["counts"], 1)),
            *(f"benchmark_{i}" for i, _ in enumerate(self._resolved["benchmarks"], 1)),
        ]
        month = "12 * extract(year from row_date) + extract(month from row_date) - 1"
        return f"""
            select
                positions.row_position,
                positions.patient,
                coalesce(facility_id, '') as facility,
                cast({month} as {self._dialect["types"]["double"]}) as month_number,
                {", ".join(columns)},
                observed
            from {self._cohort} as cohort
            inner join {self._positions()} as positions on cohort.row_key = positions.row_key
        """

    def items(self, term: dict[str, Any]) -> str:
        items = self._project.macro("item_rows", term=term, stays="cohort")
        return f"""
            with cohort as (select encounter_id, row_position from {self._positions()} as positions)
            select cohort.row_position, items.item, items.value
            from cohort
            inner join {items} as items on cohort.encounter_id = items.encounter_id
        """

    def feed_measures(self) -> str:
        """Each measure over the sound months of the period, where enough stays have it."""
        first = self._resolved["period"]["from"]
        months = within(self._resolved["period"] | {"from": first and f"{str(first)[:7]}-01"}, "month_start")
        fault = self._project.macro("fault_at", spec=self._resolved, date="month_start")
        return f"""
            select measure, among, sum(total) / sum(weight) as value
            from {self._project.relation("int_casemix__input_measures")} as measures
            where {fault} is null and {months} and measure in {self._project.macro("measures_of", spec=self._resolved)}
            group by measure, among
            having sum(stays) >= 200
        """

    def _positions(self) -> str:
        """Numbers the rows and patients by hashes, which sort alike under every warehouse's collation.

        Only the keys are sorted: with the variables, a sort would hold the whole cohort in memory.
        """
        patient, row = (self._dialect["md5"].format(key) for key in ("patient_key", "row_key"))
        return f"""(
            select
                row_key,
                encounter_id,
                row_number() over (order by {patient}, {row}) - 1 as row_position,
                dense_rank() over (order by {patient}) - 1 as patient
            from {self._cohort} as cohort
        )"""


def within(period: dict[str, str | None], date: str = "row_date") -> str:
    signs = {"from": ">=", "until": "<="}
    return " and ".join(f"{date} {signs[end]} cast('{day}' as date)" for end, day in period.items() if day) or "true"
