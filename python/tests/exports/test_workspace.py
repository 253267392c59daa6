"""Nothing is lost: the folder that a run writes, when the run is killed, doubled or pointed at the wrong place."""

import errno
import signal
import subprocess
import sys
from pathlib import Path

import duckdb
import pytest

from casemix.commands.workspace import DATABASE, draft_of, require_apart
from casemix.errors import CasemixError
from support.consumer import REPOSITORY, casemix

OUTPUTS = ["seeds/casemix/fitted.csv", "dbt_packages/casemix/macro.sql", "dbt_project.yml", "report.html"]
# Publishes a draft in one child after another, and kills each at a later rename than the last.
KILLER = """
import itertools, os, shutil, signal, sys
from pathlib import Path
from casemix.commands.workspace import draft_of

for fatal in itertools.count():
    out = Path(shutil.copytree("old", f"killed/{fatal}"))
    if not os.fork():
        renames = itertools.count()
        sys.addaudithook(lambda event, _: event == "os.rename" and next(renames) == fatal and os.kill(os.getpid(), 9))
        with draft_of(out) as draft:
            shutil.copytree("new", draft, dirs_exist_ok=True, ignore=shutil.ignore_patterns(".*"))
        os._exit(0)
    status = os.waitstatus_to_exitcode(os.wait()[1])
    print(status)
    if status >= 0:
        break
"""


def publish(out, version, names=OUTPUTS):
    with draft_of(out) as draft:
        for name in names:
            (draft / name).parent.mkdir(parents=True, exist_ok=True)
            (draft / name).write_text(version)
        with duckdb.connect(draft / DATABASE) as database:
            database.execute("create table outputs as select ? as version", [version])


def versions(out):
    with duckdb.connect(out / DATABASE) as database:
        return [*((out / name).read_text() for name in OUTPUTS), *database.sql("from outputs").fetchall()[0]]


def test_a_kill_at_any_rename_leaves_every_output_whole(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(REPOSITORY / "python"))
    publish(tmp_path / "old", "old")
    publish(tmp_path / "new", "new")
    *killed, last = subprocess.check_output([sys.executable, "-c", KILLER], cwd=tmp_path).split()
    assert (set(map(int, killed)), int(last)) == ({-signal.SIGKILL}, 0)
    states = []
    for out in (tmp_path / "killed").iterdir():
        states.append(versions(out))
        publish(out, "next")
        assert set(versions(out)) == {"next"}
    assert {frozenset(state) for state in states} == set(map(frozenset, [["old"], ["old", "new"], ["new"]]))
    assert all(seed == "new" for seed, *others in states if "new" in others)


def test_a_later_run_drops_old_files_of_the_package_and_keeps_the_users(tmp_path):
    publish(tmp_path, "old", [*OUTPUTS, "dbt_packages/casemix/retired.sql", "models/mine.sql"])
    publish(tmp_path, "new")
    assert {path.name for path in tmp_path.rglob("*.sql")} == {"macro.sql", "mine.sql"}


def test_two_runs_at_once(tmp_path):
    with draft_of(tmp_path) as draft:
        (draft / "report.html").write_text("first")
        with pytest.raises(CasemixError, match="Another casemix run"):
            publish(tmp_path, "second")
    assert (tmp_path / "report.html").read_text() == "first"


def test_a_database_that_another_program_has_open_is_left_alone(tmp_path, opened_elsewhere):
    publish(tmp_path, "old")
    with opened_elsewhere(tmp_path / DATABASE), pytest.raises(CasemixError, match="Close it"):
        publish(tmp_path, "new")
    assert set(versions(tmp_path)) == {"old"}


def test_a_damaged_database_is_replaced(tmp_path):
    publish(tmp_path, "old")
    (tmp_path / DATABASE).write_text("cut short")
    publish(tmp_path, "new")
    assert set(versions(tmp_path)) == {"new"}


@pytest.mark.parametrize(
    ("out", "message"),
    [
        (".", "where casemix writes"),
        ("mine", "did not make"),
        ("a\\b", "backslash"),
        ("mine/notes.txt", "did not make"),
    ],
)
def test_out_is_never_someone_elses(tmp_path, out, message):
    (tmp_path / "mine").mkdir()
    for name in ("encounters.csv", "mine/notes.txt"):
        (tmp_path / name).write_text("encounter_id\n1\n")
    before = set(tmp_path.rglob("*"))
    status, output = casemix("run", tmp_path, "--out", tmp_path / out)
    assert (status, message in output, set(tmp_path.rglob("*"))) == (1, True, before)


def test_inputs_in_a_folder_that_a_run_deletes_are_refused(tmp_path):
    require_apart(tmp_path, [tmp_path / "inputs/encounters.csv"])
    with pytest.raises(CasemixError, match="where casemix writes"):
        require_apart(tmp_path, [tmp_path / "draft/encounters.csv"])


def test_a_read_only_out(tmp_path, monkeypatch):
    """Permissions would not stop root, which is who many containers run tests as."""

    def refuse(*_):
        raise OSError(errno.EROFS, "Read-only file system")

    monkeypatch.setattr(Path, "write_text", refuse)
    with pytest.raises(CasemixError, match=r"Cannot write to .*: Read-only file system\. Give --out"):
        publish(tmp_path, "new")
