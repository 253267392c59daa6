"""Whole jobs: `dbt build`, and the command line."""

from benchmarks import inputs
from benchmarks.timing import REPEATS, command, node_seconds
from support.consumer import SHARED_DATA


def everything(folder, cases):
    for warehouse, size in cases:
        tables = {"encounters": inputs.encounters(size), "diagnoses": inputs.diagnoses(size), "labs": inputs.labs(size)}
        with inputs.project(folder, warehouse, tables) as consumer:
            nodes = node_seconds(consumer, "--select", "+tag:casemix_scores")
            fit_seconds, fit_peak = command("casemix", "fit", "kp_inpatient", "--project-dir", consumer.folder)
            inputs.add_table(consumer, "copied", "select * from {{ ref('int_casemix__features') }}")
            nodes |= node_seconds(consumer, "--exclude", "tag:casemix_scores")
            copy = nodes.pop("copied")
            pooled_seconds, pooled_peak = command(
                "casemix", "fit", "pooled_inpatient", "--project-dir", consumer.folder
            )
            slowest = max(nodes, key=nodes.get)
            yield {
                "Warehouse": warehouse,
                "Stays": size,
                "dbt build (s)": sum(nodes.values()),
                "Slowest model": f"{slowest}, {nodes[slowest]:.3g} s",
                "Scoring kp_inpatient (s)": nodes["casemix__mortality_risk"],
                "Scoring / copying the features": nodes["casemix__mortality_risk"] / copy,
                "casemix fit kp_inpatient": f"{fit_seconds:.3g} s, {fit_peak:.1f} GB",
                "casemix fit pooled_inpatient": f"{pooled_seconds:.3g} s, {pooled_peak:.1f} GB",
            }


def commands(folder, cases):
    runs = {"casemix --help": (["--help"], REPEATS), "casemix demo": (["demo", "--out", folder / "demo"], 1)}
    for name in ("mimic_iv", "nhds", "sao_paulo") if SHARED_DATA.is_dir() else ():
        runs[f"casemix run on {name}"] = (["run", SHARED_DATA / name / "contract", "--out", folder / name], 1)
    for name, (arguments, repeats) in runs.items():
        seconds, _ = min(command("casemix", *arguments) for _ in range(repeats))
        yield {"Command": name, "Seconds": seconds}
