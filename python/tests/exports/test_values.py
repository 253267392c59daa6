"""Each spelling of a value, read from text-typed columns on each warehouse."""

import random
import uuid
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pandas as pd
import pytest

from casemix.errors import CasemixError
from casemix.warehouse.project import Project

MOMENT, DAY = datetime(2024, 1, 2, 22, 30), datetime(2024, 1, 2)
TORONTO = ZoneInfo("America/Toronto")
REQUIRED = {
    "encounters": {"encounter_id": "e"},
    "diagnoses": {"encounter_id": "e", "code": "I50.9", "code_system": "icd10cm"},
    "labs": {"encounter_id": "e", "test": "sodium", "value": "1", "collected_at": "2024-01-02"},
}


@pytest.fixture(scope="module")
def consumer(new_consumer, warehouse):
    return new_consumer(warehouse, {})


@pytest.fixture(scope="module")
def project(consumer):
    """Parsed once for all the tests, which set its vars in place."""
    with Project(consumer.folder) as project:
        yield project


@pytest.fixture
def load(consumer):
    """Loads lists as text and series as they are typed, and gives the table's name in SQL."""

    def load(table, **columns):
        typed = {name: pd.Series(cells, dtype=getattr(cells, "dtype", "string")) for name, cells in columns.items()}
        # A run of dbt remembers what it has asked of a table, so other rows need another name.
        name = f"{table}_{uuid.uuid4().hex}"
        consumer.warehouse.load(name, pd.DataFrame(REQUIRED[table] | typed))
        return f"{consumer.warehouse.schema}.{name}"

    return load


@pytest.fixture
def read(consumer, project, load):
    """What casemix.read_input makes of some columns, in the order of their rows."""

    def read(table, variables=(), **columns):
        settings = dict(variables, **{table: load(table, **columns)})
        project.config.cli_vars = {f"casemix_{name}": value for name, value in settings.items()}
        return consumer.query(project.macro("read_input", table=table))

    return read


def values(column):
    return [None if pd.isna(value) else value for value in column]


DATES = {
    MOMENT: [
        *["2024-01-02 22:30", "2024-01-02T22:30:00", "2024-01-02 22:30:00.000", "2024-01-02 22:30:00,0000001"],
        *["2024/01/02 22:30", "2024.1.2 22:30:00", "20240102223000", "202401022230", "20240102T223000"],
        *["02JAN2024:22:30:00", "2-Jan-2024 22:30", "Jan 2, 2024 10:30 PM", "January 2, 2024, 10:30 p.m."],
        *["Jan  2 2024 10:30PM", "2024-01-02 10:30:00\u202fpm", "\t2024-01-02 22:30\xa0", "2024-01-02T22:30:00-05:00"],
    ],
    DAY: [
        *["2024-01-02", "2024-1-2", "2024/01/02", "20240102", "20240102.0", "02JAN2024", "2-Jan-2024", "Jan 2, 2024"],
        *["2 January 2024", "2024-01-02 12:00 AM", "2024-01-02 0:00"],
    ],
    datetime(2024, 2, 29, 12, 12): ["2024-02-29 12:12 PM", "29FEB2024:12:12:00"],
    datetime(2024, 1, 2, 23, 59, 59, 999999): ["2024-01-02 23:59:59.9999999"],
}
NOT_DATES = [
    *["2023-02-29", "2024-02-30", "2024-13-01", "2024-01-02 24:00", "2024-01-02 10:61", "31APR2024"],
    *["20241301", "2024-01", "24-01-02", "45293", "today", "infinity", "2024-01-02 10:30+25:00", "2024-01-02x"],
]
MISSING = [None, "", " ", ".", "NA", "NULL", "#N/A", "NaN", "<NA>", r"\N"]


def test_dates_in_every_spelling(read):
    expected = {text: moment for moment, texts in DATES.items() for text in texts}
    expected |= dict.fromkeys([*NOT_DATES, *MISSING, "NaT"])
    rows = read("encounters", admitted_at=list(expected), death_date=list(expected))
    assert dict(zip(expected, values(rows["admitted_at"]), strict=True)) == expected
    assert values(pd.to_datetime(rows["death_date"])) == values(rows["admitted_at"].dt.normalize())
    assert [text for text, bad in zip(expected, rows["unreadable_columns"].notna(), strict=True) if bad] == NOT_DATES


@pytest.mark.parametrize(
    "spelling",
    [
        *["%d/%m/%Y %H:%M:%S", "%m/%d/%Y %I:%M:%S %p", "%d.%m.%Y %H:%M:%S", "%m-%d-%Y %H:%M:%S", "%Y%m%d%H%M%S"],
        *["%d%b%Y:%H:%M:%S", "%B %d, %Y %I:%M:%S%p", "%Y/%m/%d %H:%M:%S", "%Y-%m-%dT%H:%M:%S.%f", "%Y%m%dT%H%M%S"],
    ],
)
def test_random_times_come_back_from_strftime(read, spelling):
    rng = random.Random(spelling)
    moments = [datetime(1971, 1, 1) + timedelta(seconds=rng.randrange(1_800_000_000)) for _ in range(200)]
    rows = read("encounters", admitted_at=[moment.strftime(spelling) for moment in moments])
    assert values(rows["admitted_at"]) == moments
    assert not rows["admitted_at_is_date"].any()


def test_placeholder_dates_are_missing_and_shifted_ones_are_not(read):
    placeholders = [
        *["1801-01-01", "1899-12-30 00:00", "1900-01-01", "1970-01-01", "2099-12-31 23:59:59", "2100-01-01"],
        *["9999-12-31", "31/12/9999", "31DEC9999:23:59:59", "99991231", "0000-00-00", "0001-01-01T00:00:00"],
    ]
    real = ["1950-06-01", "2024-01-01", "2110-04-11", "2201-12-24"]
    rows = read("encounters", admitted_at=placeholders + real)
    assert values(rows["admitted_at"]) == [None] * len(placeholders) + list(pd.to_datetime(real))
    assert rows["placeholder_columns"].notna().tolist() == rows["admitted_at"].isna().tolist()
    assert rows["unreadable_columns"].isna().all()


@pytest.mark.parametrize(
    ("given", "expected"),
    [(["Y", "N", "0", "1"], ["Y", "N", "1", "1"]), (["0", "1"], ["N", "Y"]), (pd.Series([0, 1]), ["N", "Y"])],
)
def test_zero_is_exempt_only_beside_letters(read, given, expected):
    assert values(read("diagnoses", present_on_admission=given)["present_on_admission"]) == expected


@pytest.mark.parametrize(
    "sql",
    [
        "age_in_months / 12.0",
        'floor("Age_In_Months") / 12',
        "case when age_in_months > 12 then 50 end",
        "nullif(age_in_months, 0) / 12",
    ],
)
def test_an_expression_calculates_with_a_column_of_text(read, sql):
    columns = {"encounters": {"age_years": {"sql": sql}, "facility_id": {"sql": "ward || '/' || 'ward / 2'"}}}
    rows = read("encounters", {"columns": columns}, age_in_months=["600", "NA"], ward=["01", "01"])
    assert values(rows["age_years"]) == [50, None]
    assert values(rows["facility_id"]) == ["01/ward / 2"] * 2


@pytest.mark.parametrize(
    "sql", ["case when left(code, 1) <> '2' then 50 end", "49 + code::int / 10", "48 + length(supplied.code)"]
)
def test_an_expression_that_takes_a_column_as_text_is_left_alone(read, sql):
    rows = read("encounters", {"columns": {"encounters": {"age_years": {"sql": sql}}}}, code=["10"], length=["1"])
    assert values(rows["age_years"]) == [50]


def test_an_expression_does_not_lose_what_is_no_number(read):
    with pytest.raises(CasemixError, match=r'"age \* 1" calculates with "age", of whose values over 1% are not'):
        read("encounters", {"columns": {"encounters": {"age_years": {"sql": "age * 1"}}}}, age=["80", "85", "90+"])


def test_an_integer_column_of_dates(read):
    rows = read("encounters", admitted_at=pd.Series([20240102]), death_date=pd.Series([20240102.0]))
    assert (rows["admitted_at"][0], pd.Timestamp(rows["death_date"][0])) == (DAY, DAY)
    assert rows["admitted_at_is_date"][0]


@pytest.mark.parametrize(
    ("other", "variables", "month"),
    [("25/4/2024", {}, 4), ("4/25/2024", {}, 3), (None, {"date_order": "dmy"}, 4), (None, {"date_order": "mdy"}, 3)],
)
def test_another_column_or_the_var_settles_the_order(read, other, variables, month):
    assert read("encounters", variables, admitted_at=["3/4/2024"], death_date=[other])["admitted_at"][0].month == month


@pytest.mark.parametrize(
    ("column", "texts", "message"),
    [
        ("admitted_at", ["05/06/2021", "2024-01-25"], "1 dates could be day-first.*casemix_date_order"),
        ("admitted_at", ["25/06/2021", "06/25/2021"], "only be day-first.*casemix_date_order"),
        ("admitted_at", ["25/06/21", "25JUN21"], "admitted_at: 2 dates have a two-digit year"),
        ("admitted_at", ["45293", "45293.5"], "admitted_at: 2 dates are serial numbers"),
        ("admitted_at", ["2021-01-02 10:00Z", "2021-01-02 10:00"], "casemix_time_zone"),
        ("admitted_at", ["2021-01-02 10:00Z", "2021-01-02 10:00-05"], "several time zones.*casemix_time_zone"),
        ("age_years", ["5,021", "40"], "age_years: in 1 values.*casemix_decimal_mark"),
        ("age_years", ["5.021", "40,5", "40.5"], "casemix_decimal_mark"),
        ("patient_id", ["5.021E+11", "5,021E+11"], "patient_id: 2 values.*rounded"),
    ],
)
def test_what_is_ambiguous_is_refused_without_its_values(read, column, texts, message):
    with pytest.raises(CasemixError, match=message) as refusal:
        read("encounters", **{column: texts})
    assert not any(text in str(refusal.value) for text in texts if len(text) > 2)


@pytest.mark.parametrize(("name", "value"), [("time_zone", "+02:00"), ("date_order", "ymd"), ("decimal_mark", ";")])
def test_a_wrong_setting_is_refused(read, name, value):
    with pytest.raises(CasemixError, match=f"casemix_{name}: .* is not known"):
        read("encounters", {name: value}, admitted_at=["2024-01-02 10:00Z"], age_years=["1"])


def test_offsets_convert_to_the_time_zone_whatever_the_session_has(read, monkeypatch):
    monkeypatch.setenv("PGTZ", "Asia/Tokyo")
    instants = [datetime(2024, 3, 10, tzinfo=UTC) + timedelta(hours=hours) for hours in range(1, 12)]
    local = [instant.astimezone(TORONTO).replace(tzinfo=None) for instant in instants]
    rows = read(
        "encounters",
        {"time_zone": "America/Toronto"},
        arrived_at=pd.Series(instants),
        admitted_at=[instant.astimezone(ZoneInfo("America/St_Johns")).isoformat() for instant in instants],
        discharged_at=[local[0].isoformat(), *(f"{instant:%Y-%m-%dT%H:%M}Z" for instant in instants[1:])],
        birth_date=["1950-05-01T00:00:00Z"] * len(instants),
        death_date=[f"{instant.astimezone(ZoneInfo('Asia/Kolkata')):%Y%m%d%H%M%z}" for instant in instants],
    )
    for column in ("arrived_at", "admitted_at", "discharged_at"):
        assert values(rows[column]) == local
    assert [pd.Timestamp(day).date() for day in rows["death_date"]] == [moment.date() for moment in local]
    assert set(pd.to_datetime(rows["birth_date"])) == {datetime(1950, 5, 1)}


def test_without_a_time_zone_a_stay_keeps_its_local_day(read):
    rows = read("encounters", discharged_at=["2024-01-31T23:30-05:00", "2024-07-31T23:30-04:00", "2024-07-31 23:30"])
    assert values(rows["discharged_at"].dt.strftime("%d %H:%M")) == ["31 23:30"] * 3


def test_utc_is_kept_unless_it_would_meet_a_local_date(read, monkeypatch):
    monkeypatch.setenv("PGTZ", "Asia/Tokyo")
    times = {"admitted_at": ["2024-01-02T22:30Z"], "discharged_at": pd.Series([MOMENT.replace(tzinfo=UTC)])}
    assert read("encounters", **times).loc[0, list(times)].tolist() == [MOMENT, MOMENT]
    with pytest.raises(CasemixError, match=r"death_date has local times or dates\. Set casemix_time_zone"):
        read("encounters", **times, death_date=["2024-01-03"])
    rows = read("encounters", {"time_zone": "as_written"}, **times, death_date=["2024-01-03"])
    assert rows["discharged_at"][0] == MOMENT


def test_two_tables_on_different_clocks_stop_the_gate_and_the_public_macros(project, load):
    stays, labs = load("encounters", admitted_at=["2024-01-02 10:00"]), load("labs", collected_at=["2024-01-02T14:00Z"])
    project.config.cli_vars = {"casemix_encounters": stays, "casemix_labs": labs}
    for macro, arguments in {"checked_inputs": {}, "laps": {"labs": labs, "encounters": stays}}.items():
        with pytest.raises(CasemixError, match=r"labs\.collected_at has times in UTC.*casemix_time_zone"):
            project.macro(macro, **arguments)


@pytest.mark.parametrize(
    ("variables", "expected"),
    [
        ({}, {"7.352": 7.352, "140": 140, "1e2": 100, ".5": 0.5, "1_0": None, "inf": None, "1e999": None}),
        ({}, {"4,2": 4.2, "7,352": 7.352, "1.234,5": 1234.5, "1.234": 1234, "1\xa0234,5": 1234.5, "1,2,3": None}),
        ({}, {"4.2": 4.2, "7,352": 7352, "1,234.5": 1234.5, "1'234.5": 1234.5, "1 2": None, "\u22122": -2}),
        ({}, {"4.2": 4.2, "4,3": 4.3, "0,125": 0.125}),
        ({}, {"1,234,567": 1234567, "1,234": 1234}),
        ({"decimal_mark": ","}, {"1,234": 1.234, "2.345": 2345}),
        ({"decimal_mark": "."}, {"1,234": 1234, "2.345": 2.345}),
    ],
)
def test_numbers_go_by_their_column(read, variables, expected):
    rows = read("labs", variables, value=list(expected))
    assert values(rows["value"]) == list(expected.values())
    assert rows["unreadable_columns"].notna().tolist() == [number is None for number in expected.values()]


def test_results_with_a_comparator(read):
    rows = read("labs", value=["<0,2", "≥ 5", "≤5", ">= 1,5", "> 100", "=3"])
    assert values(rows["value"]) == [0.2, 5, 5, 1.5, 100, 3]
    assert values(rows["comparator"]) == ["<", ">=", "<=", ">=", ">", None]


@pytest.mark.parametrize(
    ("column", "expected"),
    [
        ("age_years", {">89": 90, "90+": 90, "≥ 90": 90, ">=85": 85, "<1": 0, "0,5": 0.5, " 45.0 ": 45, "999": None}),
        ("died_in_hospital", dict.fromkeys(["Y", "yes", "1", "TRUE", "1.0", "1,0", " t\t"], True)),
        ("died_in_hospital", dict.fromkeys(["N", "No", "0", "False", "0.0"], False) | dict.fromkeys(MISSING[1:])),
        ("sex", {"M": "male", "f": "female", " FEMALE\xa0": "female", "Unknown": None}),
        (
            "patient_id",
            {"123.0": "123", "00123": "00123", "123.10": "123.10", "A1.0": "A1.0", "1e5": "1e5", "NA": None},
        ),
    ],
)
def test_other_spellings(read, column, expected):
    assert values(read("encounters", **{column: list(expected)})[column]) == list(expected.values())
