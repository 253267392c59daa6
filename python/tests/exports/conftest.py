import subprocess
import sys
from contextlib import contextmanager

import pytest


@pytest.fixture
def opened_elsewhere():
    """Holds a DuckDB file open in another process, as a BI tool does."""

    @contextmanager
    def opened(path):
        script = "import duckdb, sys; held = duckdb.connect(sys.argv[1], read_only=True); print(); sys.stdin.read()"
        command = [sys.executable, "-u", "-c", script, path]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as tool:
            tool.stdout.readline()
            yield

    return opened
