import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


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
