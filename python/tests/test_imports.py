"""The folders of the Python package import one way."""

import re
from collections import defaultdict
from graphlib import TopologicalSorter

from support.consumer import REPOSITORY

PACKAGE = REPOSITORY / "python" / "casemix"
# Selection is a stage of fitting: the learner calls it, and it runs the learner's regressions.
SAME_PART = {"selection": "fitting"}


def imports():
    """The other parts that each folder or top-level module imports."""
    found = defaultdict(set)
    for path in PACKAGE.rglob("*.py"):
        own = path.relative_to(PACKAGE).parts[0].removesuffix(".py")
        others = re.findall(r"^ *(?:from|import) casemix\.(\w+)", path.read_text(encoding="utf-8"), re.MULTILINE)
        found[SAME_PART.get(own, own)] |= {SAME_PART.get(name, name) for name in others}
    return {part: others - {part} for part, others in found.items()}


def test_no_parts_import_each_other():
    TopologicalSorter(imports()).prepare()


def test_reading_files_needs_no_other_part():
    assert imports()["files"] == {"errors", "terminal"}
