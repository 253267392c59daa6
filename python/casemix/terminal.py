"""What the user sees while a command runs."""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager

from rich import box
from rich.console import Console
from rich.progress import Progress
from rich.table import Table

OnProgress = Callable[[int, int], None]

# Without markup, a facility named "[bold]" stays text.
console = Console(markup=False, highlight=False, emoji=False, soft_wrap=True)
say = console.print
warn = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True).print


@contextmanager
def stage(description: str) -> Iterator[OnProgress]:
    """A progress bar on a terminal, and one line with the time taken once the stage has succeeded."""
    started = time.perf_counter()
    with Progress(console=console, transient=True, disable=not console.is_terminal) as progress:
        task = progress.add_task(description, total=None)
        yield lambda done, total: progress.update(task, completed=done, total=total)
    say(f"{description} ({time.perf_counter() - started:.1f} s)", style="dim")


def show_table(title: str, headers: Sequence[str], rows: Iterable[Sequence[object]], text_columns: int = 1) -> None:
    table = Table(title=title, title_justify="left", title_style="bold", box=box.SIMPLE_HEAD, pad_edge=False)
    for number, header in enumerate(headers):
        table.add_column(header, justify="left" if number < text_columns else "right", overflow="fold")
    for row in rows:
        table.add_row(*map(str, row))
    say()
    say(table, soft_wrap=False)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
