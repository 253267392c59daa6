"""Turns what dbt or a warehouse said into a few lines that hold no patient's values."""

import re
from collections.abc import Iterable

from casemix.errors import CasemixError

OUR_MESSAGE = re.compile(r"casemix: (.*?) \(casemix\)", re.DOTALL)
WAREHOUSE_ERROR = re.compile(r"(?:(?:Database|Runtime) Error.*\n\s*)+(.*)")
# These speak of names, files and servers. Any other message of a warehouse may quote a row.
ABOUT_NAMES = re.compile(
    r"(Binder|Catalog|Parser|IO|Out of Memory) Error"
    r"|(relation|column|schema|function|operator|type|database|role) .*does not exist"
    r"|syntax error|permission denied|connection |could not (connect|translate)|Got \d+ results?, configured"
)
WORDS_BEFORE_VALUES = re.compile(r"([A-Za-z ]+ Error: )?[A-Za-z ,-]*")
FAILED_WRITE = re.compile(r'Could not \w+ file ".*?": [A-Za-z ]+')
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


def without_values(message: str) -> str:
    """What a statement failed with, cut short where the warehouse may begin to quote a row."""
    if OUR_MESSAGE.search(message) or message.startswith("Compilation Error"):
        return message
    if failed := FAILED_WRITE.search(message):
        return failed[0]
    wrapped = WAREHOUSE_ERROR.match(message)
    cause = wrapped[1] if wrapped else message.partition("\n")[0]
    if ABOUT_NAMES.match(cause):
        return cause
    words = WORDS_BEFORE_VALUES.match(cause)
    return f"{words[0].strip() if words else ''} ... (the rest may quote a patient's row; `dbt build` shows it)"
