import os
import shutil
from pathlib import Path

from casemix.errors import writing_to


def write_atomically(path: Path, text: str) -> None:
    """One rename replaces the file, so that an interrupted write leaves the old one whole."""
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    try:
        with writing_to(path), draft.open("w", encoding="utf-8", newline="") as file:
            file.write(text)
            file.flush()
            os.fsync(file.fileno())
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
