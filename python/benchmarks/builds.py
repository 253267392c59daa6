"""Whole jobs: `dbt build`, and the command line."""

from benchmarks import inputs
from benchmarks.timing import REPEATS, command, node_seconds
from support.consumer import SHARED_DATA

SCORES = ("--select", "+tag:casemix_scores")
THE_REST = ("--exclude", "tag:casemix_scores")
STAY_TABLES = ("encounters", "diagnoses", "labs", "procedures")


def everything(folder, cases):
    smaller = {}
    for warehouse, size in cases:
        with inputs.project(folder, warehouse, inputs.queries(size, *STAY_TABLES)) as consumer:
            nodes = node_seconds(consumer, *SCORES)
            kp = _measured("fit", "kp_inpatient", "--project-dir", consumer.folder)
            inputs.add_table(consumer, "copied", "select * from {{ ref('int_casemix__features') }}")
            nodes |= node_seconds(consumer, *THE_REST)
            copy = nodes.pop("copied")
            tenth = smaller.get((warehouse, size // 10))
            smaller[warehouse, size] = nodes
            yield {
                "Warehouse": warehouse,
                "Stays": size,
                "dbt build (s)": sum(nodes.values()),
                "Slowest (s)": _largest(nodes),
                "Most growth from a tenth, of steps over 2 s": tenth
                and _largest({name: time / tenth[name] for name, time in nodes.items() if time > 2}),
                "Scoring kp_inpatient (s)": nodes["casemix__mortality_risk"],
                "Scoring / copying the features": nodes["casemix__mortality_risk"] / copy,
                "casemix report": _measured("report", "--project-dir", consumer.folder),
                "casemix fit kp_inpatient": kp,
                "casemix fit pooled_inpatient": _measured("fit", "pooled_inpatient", "--project-dir", consumer.folder),
            }


def awkward_shapes(folder, cases):
    """100,000 stays with four years of lookback, as usual and with each awkward shape."""
    size = 100_000
    usual = inputs.queries(size, "encounters", "diagnoses", "labs")
    # Of one age, and never in two stays at once or dead, since casemix would take that for many patients.
    often = {"patient_id": "'often'", "age_years": "70", "discharged_at": "admitted_at", "died_in_hospital": "false"}
    one_patient = ", ".join(f"if(hash(encounter_id) % 50 = 0, {sql}, {name}) as {name}" for name, sql in often.items())
    one_stay = (
        f"select * replace (label('E', 0) as encounter_id, admitted(0) as collected_at) from ({inputs.labs(2500)})"
    )
    shapes = {
        "As usual": {},
        "A patient with 2,000 stays": {"encounters": f"select * replace ({one_patient}) from ({usual['encounters']})"},
        "A stay with 50,000 lab results": {"labs": f"{usual['labs']} union all {one_stay}"},
        "5,000 facilities": {"encounters": inputs.encounters(size, facilities=5000)},
    }
    for warehouse in dict(cases):
        for shape, tables in shapes.items():
            with inputs.project(folder, warehouse, usual | tables, casemix_lookback_days=1461) as consumer:
                nodes = node_seconds(consumer, *SCORES)
                assert consumer.casemix("fit", "kp_inpatient").status == 0
                nodes |= node_seconds(consumer, *THE_REST)
                yield {
                    "Warehouse": warehouse,
                    "Shape": shape,
                    "dbt build (s)": sum(nodes.values()),
                    "Slowest (s)": _largest(nodes),
                }


def commands(folder, cases):
    yield {
        "Command": "casemix --help",
        "Takes": f"{min(command('casemix', '--help') for _ in range(REPEATS))[0]:.2g} s",
    }
    yield {"Command": "casemix demo", "Takes": _measured("demo", "--out", folder / "demo")}
    for name in ("mimic_iv", "nhds", "sao_paulo") if SHARED_DATA.is_dir() else ():
        run = "run", SHARED_DATA / name / "contract", "--out", folder / name
        yield {"Command": f"casemix run on {name}", "Takes": _measured(*run)}
    for size in (size for warehouse, size in cases if warehouse == "duckdb"):
        with inputs.csv_files(folder, inputs.queries(size, *STAY_TABLES)) as files:
            run = "run", files, "--out", files / "out", "--no-fit"
            yield {"Command": f"casemix run --no-fit on CSV files of {size:,} stays", "Takes": _measured(*run)}


def _measured(*arguments):
    return "{:.3g} s, {:.1f} GB".format(*command("casemix", *arguments))


def _largest(values):
    return "; ".join(f"{name} {values[name]:.3g}" for name in sorted(values, key=values.get, reverse=True)[:4])
