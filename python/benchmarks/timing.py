import io
import json
import shutil
import subprocess
import sys
import time
from contextlib import redirect_stdout
from pathlib import Path

from casemix.warehouse.project import Project

REPEATS = 3
RSCRIPT = shutil.which("Rscript")
# A process starts with the peak memory of its parent, so a small one stands between.
LAUNCHER = """
import resource, subprocess, sys, time
started = time.perf_counter()
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
print(time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def seconds(job, repeats=1):
    """The shortest of some runs, and what the last returned."""
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        result = job()
        times.append(time.perf_counter() - started)
    return min(times), result


def repeats_for(warehouse, size):
    """Long runs vary little, and are timed once."""
    return REPEATS if warehouse == "duckdb" and size <= 1_000_000 else 1


def node_seconds(consumer, *selection, repeats=1):
    """What dbt reports for each node of a build, compilation included: the shortest of some runs."""
    shortest = {}
    with redirect_stdout(io.StringIO()), Project(consumer.folder) as project:
        for _ in range(repeats):
            for result in project.invoke("build", *selection):
                shortest[result.node.name] = min(result.execution_time, shortest.get(result.node.name, float("inf")))
    return shortest


def command(*arguments):
    """The seconds and the peak gigabytes of a module run as its own process."""
    launch = [sys.executable, "-c", LAUNCHER, sys.executable, "-m", *map(str, arguments)]
    elapsed, kilobytes = subprocess.run(launch, check=True, stdout=subprocess.PIPE).stdout.split()
    return float(elapsed), int(kilobytes) / 1e6


def in_r(job, *arguments):
    """What a job of peers.R prints, or nothing where R is not installed."""
    if not RSCRIPT:
        return {}
    script = Path(__file__).with_name("peers.R")
    return json.loads(subprocess.run([RSCRIPT, script, job, *arguments], check=True, stdout=subprocess.PIPE).stdout)


def ratio(numerator, denominator):
    return None if numerator is None else numerator / denominator
