"""Errors that a user can act on, and that quote no patient's values."""

import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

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


class CasemixError(Exception):
    """Something that the user can put right. The message names the cause and the fix, and no patient."""


class CannotFit(CasemixError):
    """The data cannot support this model. Other models may still be fitted."""


@contextmanager
def writing_to(path: Path) -> Iterator[None]:
    """The system names no file when a write fails, as on a full disk."""
    try:
        yield
    except shutil.Error as error:
        # A copy of a folder goes on, and lists each file that failed.
        _, target, cause = error.args[0][0]
        raise OSError(None, cause, target) from None
    except OSError as error:
        raise OSError(error.errno, error.strerror or str(error), error.filename or str(path)) from None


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
