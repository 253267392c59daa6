"""The folders of macros call only downward, and only the reading of inputs queries the data."""

import re

import pytest

from support.consumer import REPOSITORY

# "" is the files at the top: settings, errors and queries.
LAYERS = ["", "dialects", "inputs", "matching", "scores", "risk", "feeds", "statistics", "reporting", "checks"]
MACROS = REPOSITORY / "macros"
BODIES = {
    match[1]: ("/".join(path.relative_to(MACROS).parts[:-1]), match[0])
    for path in MACROS.rglob("*.sql")
    for match in re.finditer(r"\{%-? macro (\w+)\(.*?endmacro", path.read_text(encoding="utf-8"), re.DOTALL)
}


def calls(text):
    return set(re.findall(r"\bcasemix\.(\w+)", text)) & set(BODIES)


def reached(text, without=()):
    found, waiting = set(), calls(text)
    while waiting := waiting - found - set(without):
        found |= waiting
        waiting = {name for macro in waiting for name in calls(BODIES[macro][1])}
    return found


def test_no_macro_calls_one_in_a_higher_folder():
    upward = [
        f"{name} calls {callee}"
        for name, (folder, body) in BODIES.items()
        for callee in calls(body)
        if LAYERS.index(BODIES[callee][0]) > LAYERS.index(folder)
    ]
    assert upward == []


def test_every_macro_that_is_called_exists():
    paths = [path for folder in ("macros", "models", "tests") for path in (REPOSITORY / folder).rglob("*.sql")]
    called = {name for path in paths for name in re.findall(r"\bcasemix\.(\w+)\(", path.read_text(encoding="utf-8"))}
    assert called - set(BODIES) == set()


@pytest.mark.parametrize("model", sorted(REPOSITORY.glob("models/scores/*.sql")), ids=lambda path: path.stem)
def test_a_score_model_never_profiles_its_input(model):
    """It may read the seeds for the names of its columns. own_rows() reads an input only in a user's model."""
    seed_readers = ["index_catalog", "laps_tests", "own_rows", "stored_seed"]
    assert not reached(model.read_text(encoding="utf-8"), seed_readers) & {"query_rows", "columns_of"}
