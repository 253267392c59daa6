"""Reads one file into a table. Text stays text: SQL reads the values, as in a warehouse.

DuckDB parses the rows, but guesses nothing, since its sniffer may drop rows without a word.
Its errors quote the row at fault, so none is passed on.
"""

import csv
import glob
import gzip
import re
import tempfile
import unicodedata
import zlib
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import TextIO

import duckdb

from casemix.errors import CasemixError, without_values, writing_to
from casemix.files.layout import DELIMITERS, Layout, find_layout
from casemix.terminal import warn

SPREADSHEETS = (".xlsx", ".xls", ".xlsm", ".ods")
SAMPLE_LINES = 200
TOTAL = re.compile(r"(grand )?totals?[\d\s:,.]*", re.IGNORECASE)
OPENS_QUOTE = re.compile(f'(^|[{DELIMITERS}]) *"[^"]*(""[^"]*)*$')
# DuckDB's limit. Python's own is 128 KB a cell.
MAX_ROW = 2_000_000
TOO_LONG = "has over 2 MB, or a quotation mark that is never closed. Export the file without its long notes."
csv.field_size_limit(MAX_ROW)


def load_table(database: duckdb.DuckDBPyConnection, table: str, path: Path) -> None:
    suffix = path.suffix.strip().lower()
    if suffix in SPREADSHEETS:
        raise CasemixError(
            f"{path} is a spreadsheet, whose cells may not hold what they show. Save it as CSV UTF-8 in its place, "
            "with codes and identifiers as text."
        )
    try:
        (_load_parquet if suffix == ".parquet" else _load_text)(database, table, path)
    except UnicodeDecodeError:
        raise _not_utf8(path) from None
    except EOFError, gzip.BadGzipFile, zlib.error:
        raise CasemixError(f"{path} is cut short, or is not a gzip file. Copy or export it again.") from None
    except duckdb.Error as error:
        raise CasemixError(f"{path} could not be loaded: {without_values(str(error))}") from None
    except csv.Error:
        raise CasemixError(f"{path}: a row {TOO_LONG}") from None


def _load_parquet(database: duckdb.DuckDBPyConnection, table: str, path: Path) -> None:
    # Python says why a file cannot be opened more plainly than DuckDB does.
    path.open("rb").close()
    try:
        database.execute(f"create table {table} as from read_parquet(?, hive_partitioning = false)", [_literally(path)])
    except duckdb.InvalidInputException:
        raise CasemixError(f"{path} is cut short, or is not a Parquet file. Copy or export it again.") from None


def _load_text(database: duckdb.DuckDBPyConnection, table: str, path: Path) -> None:
    # DuckDB reads a copy that has just the rows, with line ends and Unicode normalised.
    # It holds patient data, so it stays beside the database, or without one in a private temporary folder.
    home = database.sql("select path from duckdb_databases() where database_name = current_database()").fetchall()[0][0]
    with _open(path) as file, tempfile.TemporaryDirectory(dir=home and Path(home).parent) as folder:
        lines = map(partial(unicodedata.normalize, "NFC"), filter(None, _emptied_if_blank(file)))
        sample = list(islice(lines, SAMPLE_LINES))
        if sample and "\0" in sample[0]:
            raise _not_utf8(path)
        layout = find_layout(sample, path)
        rows = Path(folder) / "rows.csv"
        with writing_to(rows), rows.open("w", encoding="utf-8", newline="") as copy:
            copy.writelines(chain(sample[layout.header_end :], lines))
        try:
            _load_rows(database, table, rows, layout)
        except duckdb.InvalidInputException:
            with _open(path) as original:
                raise CasemixError(f"{path}: {_fault(original, layout)}") from None
    _drop_footer(database, table, path)


def _emptied_if_blank(lines: Iterable[str]) -> Iterator[str]:
    """Each line, or "" for a blank one that is not within a quoted value."""
    is_quoted = False
    for line in lines:
        if '"' in line and line.count('"') % 2:
            is_quoted = not is_quoted and bool(OPENS_QUOTE.search(line))
        yield "" if line.isspace() and not is_quoted else line


def _load_rows(database: duckdb.DuckDBPyConnection, table: str, rows: Path, layout: Layout) -> None:
    """Rows of nothing but separators are left out, and so is the header where joined files repeat it.

    With a nullstr that no file has, DuckDB refuses a row that is too long even if its last cell is empty.
    """
    names = {f"c{number}": name for number, name in enumerate(layout.names) if name}
    quoted = {column: '"' + name.replace('"', '""') + '"' for column, name in names.items()}
    database.execute(
        f"""
        create table {table} as
        select {", ".join(f"nullif({column}, '') as {name}" for column, name in quoted.items())}
        from read_csv(
            ?, auto_detect = false, header = false, columns = ?, delim = ?, quote = '"', escape = '"',
            new_line = '\\n', nullstr = chr(26), strict_mode = true, hive_partitioning = false
        )
        where not ({" and ".join(f"trim({column}) = ''" for column in names)})
            and not ({" and ".join(f"trim(replace({column}, chr(65279), '')) = ?" for column in names)})
        """,
        [
            _literally(rows),
            {f"c{number}": "varchar" for number in range(len(layout.names))},
            layout.delimiter,
            *names.values(),
        ],
    )


def _drop_footer(database: duckdb.DuckDBPyConnection, table: str, path: Path) -> None:
    """A report may end in a row of totals, and in notes: a phrase alone in a row of three or more columns."""
    for number, *cells in database.sql(f"select rowid, * from {table} order by rowid desc limit 5").fetchall():
        filled = [str(cell).strip() for cell in cells if cell]
        if not (TOTAL.fullmatch(str(cells[0]).strip()) or (len(cells) > 2 and len(filled) == 1 and " " in filled[0])):
            return
        database.execute(f"delete from {table} where rowid = ?", [number])
        warn(f"{path.name}: left out a total or note at the end.")


def _fault(file: TextIO, layout: Layout) -> str:
    """Where the rows stop fitting the header, by the line numbers of the user's own file."""
    numbered = (number for number, line in enumerate(_emptied_if_blank(file), 1) if line)
    header_end = next(islice(numbered, layout.header_end - 1, None))
    rows = csv.reader(file, delimiter=layout.delimiter, skipinitialspace=True, strict=True)
    line, width = header_end + 1, len(layout.names)
    try:
        for cells in rows:
            if len(layout.delimiter.join(cells).encode()) >= MAX_ROW:
                return f"line {line:,} {TOO_LONG}"
            if (len(cells) > 1 or "".join(cells).strip()) and len(cells) != width:
                return (
                    f"line {line:,} has {len(cells)} fields, and the header has {width}. Delete a footer, "
                    "put quotes round a value that holds the separator, or copy a file that is cut short again."
                )
            line = header_end + rows.line_num + 1
    except csv.Error as error:
        if "field limit" in str(error):
            return f"line {line:,} {TOO_LONG}"
    return f"a quotation mark on line {line:,} is out of place, or never closed. Export the file again."


def _open(path: Path) -> TextIO:
    if path.suffix.strip().lower() == ".gz":
        return gzip.open(path, "rt", encoding="utf-8-sig")
    return path.open(encoding="utf-8-sig")


def _literally(path: Path) -> str:
    """DuckDB takes a path for a pattern, and would read labs1.csv for labs[1].csv."""
    return glob.escape(str(path.resolve()))


def _not_utf8(path: Path) -> CasemixError:
    return CasemixError(
        f'{path} is not text in UTF-8. Save it as "CSV UTF-8", or convert it, as with iconv -f WINDOWS-1252 -t UTF-8 '
        "(or -f UTF-16)."
    )
