"""Turns what dbt said into a few lines: the cause, and any fix that we know."""

import re
from collections.abc import Iterable

from casemix.errors import OUR_MESSAGE, CasemixError

LOCKED = re.compile(r"Could not set lock|being used by another process")
FIXES = {
    LOCKED.pattern: "Another program has the database open. Close it, and retry.",
    r"connection to server|could not (connect|translate)": "Check the server and your profile with `dbt debug`.",
    r"Could not find profile|profiles-dir": "Name the folder of its profiles.yml with --profiles-dir.",
    r"Could not find adapter type": "Install that dbt adapter beside casemix, such as `pip install dbt-postgres`.",
}


def explained(failures: Iterable[str]) -> CasemixError:
    """Our own messages, without dbt's trace of macros around them; or else what dbt said, and any fix that we know."""
    failures = list(failures)
    ours = [match[1] for failure in failures if (match := OUR_MESSAGE.search(failure))]
    text = "\n".join(dict.fromkeys(ours or failures))
    fixes = [fix for symptom, fix in FIXES.items() if re.search(symptom, text)]
    return CasemixError("\n".join(line.strip() for line in [*text.splitlines(), *fixes] if line.strip()))
