"""Times casemix beside its peers, checks that the answers agree, and prints Markdown. See docs/performance.md."""

import argparse
import os
import platform
import tempfile
from pathlib import Path

from benchmarks import accuracy, builds, comorbidity, fitting, scores

JOBS = {
    "comorbidity": comorbidity.against_peers,
    "scores": scores.against_scans,
    "shapes": builds.awkward_shapes,
    "commands": builds.commands,
    "build": builds.everything,
    "fit": fitting.fit_and_bootstrap,
    "stepwise": fitting.stepwise,
    "accuracy": accuracy.against_lightgbm,
    "examples": accuracy.examples,
}


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("jobs", nargs="*", metavar="JOB", help=f"default: all of {', '.join(JOBS)}")
    parser.add_argument("--most", type=int, default=10_000_000, help="leave out sizes above this many stays")
    parser.add_argument("--only", choices=["duckdb", "postgres"], help="leave out the other warehouse")
    options = parser.parse_args()
    sizes = {"duckdb": [10_000, 1_000_000, 10_000_000], "postgres": [10_000, 100_000, 1_000_000]}
    if "CASEMIX_TEST_POSTGRES" not in os.environ:
        print("CASEMIX_TEST_POSTGRES names no server, so PostgreSQL is left out.")
        del sizes["postgres"]
    cases = [(name, n) for name in sizes for n in sizes[name] if n <= options.most and options.only in (None, name)]

    print(f"{platform.platform()}, {os.cpu_count()} cores")
    for name in options.jobs or JOBS:
        print(f"\n### {name}\n")
        with tempfile.TemporaryDirectory() as folder:
            for number, row in enumerate(JOBS[name](Path(folder), cases)):
                if not number:
                    print("| " + " | ".join(row) + " |\n|" + " --- |" * len(row))
                print("| " + " | ".join(map(_cell, row.values())) + " |", flush=True)


def _cell(value):
    if isinstance(value, float):
        return f"{value:.3g}"
    return f"{value:,}" if isinstance(value, int) else value or ""


if __name__ == "__main__":
    main()
