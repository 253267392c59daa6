"""One file into one table: the same rows however it was saved, or a reason."""

import csv
import gzip
import io

import duckdb
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from casemix.commands.inputs import find_inputs
from casemix.errors import CasemixError
from casemix.files.reader import load_table

CLEAN = "encounter_id,code,note\n007,042,Zoë\n#8,1e5,\n9,Secret,x\n"
ROWS = [("encounter_id", "code", "note"), ("007", "042", "Zoë"), ("#8", "1e5", None), ("9", "Secret", "x")]


def load(folder, content, name="table.csv"):
    path = folder / name
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    with duckdb.connect() as database:
        load_table(database, "loaded", path)
        rows = database.table("loaded")
        return [tuple(rows.columns), *rows.fetchall()]


SAVED = {
    "clean": CLEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "semicolons": "sep=;\n" + CLEAN.replace(",", ";"),
    "pipes": CLEAN.replace(",", "|"),
    "windows": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "mixed line ends": CLEAN.replace("\n", "\r\n", 1).replace("\n9", "\r9"),
    "no last line end": CLEAN.strip(),
    "blank rows": "\n" + CLEAN.replace("\n", "\n\n  \n,,\n"),
    "title": 'Discharges; all sites\n\n"Run on\nJan 2, 2024"\n\n' + CLEAN,
    "title from a spreadsheet": "Discharges,,\nRun on,2024-01-02,\n,,\n" + CLEAN,
    "padded header": CLEAN.replace("encounter_id,code", ' encounter_id , "code"'),
    "total": CLEAN + "Total,,3\n,,\nPrinted by the registry,,\n",
    "separators end every line": CLEAN.replace("\n", ",,\n"),
    "separators end the rows": CLEAN.replace("\n", ",\n").replace("note,", "note"),
    "pandas index": ",encounter_id,code,note\n0,007,042,Zoë\n1,#8,1e5,\n2,9,Secret,x\n",
    "two files joined": CLEAN.replace("9,", "\ufeffencounter_id,code,note\n9,"),
    "decomposed accents": CLEAN.replace("ë", "e\u0308"),
}


@pytest.mark.parametrize("form", SAVED)
def test_the_same_rows_however_saved(tmp_path, form):
    assert load(tmp_path, SAVED[form]) == ROWS


def test_gzip_and_parquet(tmp_path):
    assert load(tmp_path, gzip.compress(SAVED["title"].encode()), "T.CSV.GZ") == ROWS
    assert load(tmp_path, pd.DataFrame(ROWS[1:], columns=ROWS[0]).to_parquet(), "T.Parquet") == ROWS


def test_decimal_commas_are_not_taken_for_separators(tmp_path):
    assert load(tmp_path, "a;b\n1,5;2,5\n3,5;4,5\n") == [("a", "b"), ("1,5", "2,5"), ("3,5", "4,5")]


def test_a_header_alone_and_a_column_alone(tmp_path):
    assert load(tmp_path, "encounter_id,code,note\n") == ROWS[:1]
    assert load(tmp_path, "encounter_id\nstay one\n\nstay two\n") == [("encounter_id",), ("stay one",), ("stay two",)]


def test_a_blank_line_within_quotes_is_part_of_the_value(tmp_path):
    rows = load(tmp_path, 'a,b\n1,5" tall\n  \n2,"one\n\n  \n""two"""\n  \n3,x\n')
    assert rows[1:] == [("1", '5" tall'), ("2", 'one\n\n  \n"two"'), ("3", "x")]


def test_a_long_cell_in_the_first_rows(tmp_path):
    assert load(tmp_path, CLEAN.replace("Zoë", "z" * 140_000))[1] == ("007", "042", "z" * 140_000)


def test_a_path_is_not_a_pattern_or_a_partition(tmp_path):
    folder = tmp_path / "code=1" / "it's {{ é }} *"
    folder.mkdir(parents=True)
    load(folder, pd.DataFrame({"other": [1]}).to_parquet(), "t1.parquet")
    assert load(folder, pd.DataFrame(ROWS[1:], columns=ROWS[0]).to_parquet(), "t[1].parquet") == ROWS
    assert load(tmp_path, pd.DataFrame(ROWS[1:], columns=ROWS[0]).to_parquet(), "a\\b.parquet") == ROWS
    assert load(folder, CLEAN, 't[1] "a\\b"?.csv') == ROWS


PIECES = st.sampled_from([*"ab1,;|\t\"'#\\é\n", "\n\n", "\n \n"])
CELLS = st.lists(PIECES, max_size=5).map(lambda pieces: f"<{'.'.join(pieces)}>")


@given(
    rows=st.lists(st.tuples(*[CELLS] * 3), max_size=5),
    delimiter=st.sampled_from(",;|\t"),
    line_end=st.sampled_from(["\n", "\r\n"]),
)
def test_whatever_a_csv_writer_wrote_comes_back(tmp_path_factory, rows, delimiter, line_end):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, lineterminator=line_end).writerows([ROWS[0], *rows])
    assert load(tmp_path_factory.getbasetemp(), text.getvalue()) == [ROWS[0], *rows]


LONG = CLEAN + "10,A,b\n" * 30_000
REFUSED = {
    "short row.csv": ("Title\n\n" + CLEAN + "\n10,Secret\n11,a,b\n", "line 8 has 2 fields, and the header has 3"),
    "slipped row.csv": (CLEAN + "10,Secret,Jo,\n", "line 5 has 4 fields"),
    "row names.csv": ("code,note\n1,Secret,x\n2,b,y\n", "line 2 has 3 fields"),
    "cut.csv": (LONG + "11,Secret", "line 30,005 has 2 fields"),
    "open quote.csv": (CLEAN + '10,a,"Secret\n11,a,b\n', "quotation mark on line 5"),
    "early open quote.csv": (LONG.replace("Secret", '"Secret'), "quotation mark on line 4"),
    "early essay.csv": (CLEAN.replace("Secret", "Secret" * 400_000), "over 2 MB"),
    "late essay.csv": (LONG + "11,a," + "Secret" * 400_000 + "\n12,a,b\n", "line 30,005 has over 2 MB"),
    "empty.csv": ("\ufeff\n", "is empty"),
    "numbers.csv": ("1,0.5,Secret\n2,0.25,b\n", "no header"),
    "twice.csv": ("Secret,a, secret\n1,2,3\n", "columns 1 and 3 have the same name"),
    "utf-16.csv": (CLEAN.encode("utf-16"), "not text in UTF-8"),
    "utf-16 unmarked.csv": ("a,b\n1,2\n".encode("utf-16-le"), "not text in UTF-8"),
    "late latin-1.csv": (LONG.encode() + "11,Secret,é\n".encode("latin-1"), "iconv"),
    "cut.csv.gz": (gzip.compress(LONG.encode())[:-20], "cut short"),
    "cut.parquet": (pd.DataFrame({"a": ["Secret"]}).to_parquet()[:-9], "cut short"),
    "book.xlsx": (b"PK", "Save it as CSV UTF-8"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_a_broken_file_is_refused_without_its_values(tmp_path, name):
    content, message = REFUSED[name]
    with pytest.raises(CasemixError, match=message) as refusal:
        load(tmp_path, content, name)
    assert "secret" not in str(refusal.value).lower()


def test_a_misnamed_file_is_mentioned(tmp_path, capsys):
    for name in ("encounters.csv", "diagnosis.csv", "Lab Results.XLSX", "settings.yml"):
        (tmp_path / name).touch()
    find_inputs(tmp_path, {})
    assert "Not read: Lab Results.XLSX, diagnosis.csv. " in capsys.readouterr().out


def test_file_names_match_in_any_case_or_padding_but_only_once(tmp_path):
    for name in (" Encounters .CSV", "LABS.xlsx", "labs_old.csv"):
        (tmp_path / name).touch()
    files, _ = find_inputs(tmp_path, {})
    assert {table: path.name for table, path in files.items()} == {
        "encounters": " Encounters .CSV",
        "labs": "LABS.xlsx",
    }
    (tmp_path / "encounters.parquet").touch()
    with pytest.raises(CasemixError, match="both the encounters table"):
        find_inputs(tmp_path, {})
