import json

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import brier_score_loss, roc_auc_score

from casemix.cli import main
from support.consumer import casemix

COLUMNS = ("--outcome", "died", "--risk", "risk")


@pytest.fixture
def evaluate(tmp_path, capsys):
    def evaluate(content, *options, name="risks.csv"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        assert main(["evaluate", str(tmp_path / name), *COLUMNS, "--json", *options]) == 0
        return json.loads(capsys.readouterr().out, parse_constant=pytest.fail)

    return evaluate


@pytest.fixture
def frame():
    rng = np.random.default_rng(0)
    risk = rng.random(300).round(3)
    return pd.DataFrame({"died": rng.random(300) < risk, "risk": risk, "old": (risk + rng.random(300)) / 2})


def test_metrics_equal_those_of_scikit_learn(evaluate, frame):
    metrics = evaluate(frame.to_csv(), "--against", "old", "--threshold", "0.2")
    c = roc_auc_score(frame["died"], frame["risk"])
    assert metrics["c_statistic_lower"] < metrics["c_statistic"] == pytest.approx(c)
    assert metrics["c_statistic_gain"] == pytest.approx(c - roc_auc_score(frame["died"], frame["old"]))
    assert metrics["brier"] == pytest.approx(brier_score_loss(frame["died"], frame["risk"]))
    assert metrics["true_positives"] == len(frame.query("died and risk >= 0.2"))


def test_a_spreadsheet_export_and_parquet_give_the_same(evaluate, frame):
    clean = evaluate(frame.to_csv())
    saved = frame.assign(died=frame["died"].map({True: " Yes", False: "N"})).rename(columns=str.upper)
    assert evaluate("\ufeffVendor\r\n\r\n" + saved.to_csv(sep=";", decimal=",") + "Total;;;\r\n") == clean
    assert evaluate(frame.to_parquet(), name="risks.parquet") == clean


def test_the_two_intercepts_differ(evaluate):
    metrics = evaluate("died,risk\n" + "1,0.2\n" * 2 + "0,0.2\n" * 8 + "1,0.5\n" * 8 + "0,0.5\n" * 2)
    found = [metrics[f"calibration_{name}"] for name in ("slope", "intercept", "in_the_large")]
    assert found == pytest.approx([2, 1.386, 0.693], abs=1e-3)


def test_certain_predictions_stay_and_missing_ones_are_counted(evaluate):
    metrics = evaluate("died,risk\n0,0\n1,0.5\n1,1\nNA,0.3\n1,.\n0,\n")
    assert (metrics["n"], metrics["rows_left_out"]) == (3, 3)


def test_risks_of_0_or_1_are_counted(evaluate, tmp_path):
    assert evaluate("died,risk\n0,0\n1,0.5\n1,1.0\n1,0\n0,0.001\nNA,1\n")["risks_of_0_or_1"] == 3
    assert "Risks of exactly 0 or 1: 3." in casemix("evaluate", tmp_path / "risks.csv", *COLUMNS).output


@pytest.mark.parametrize("rows", ["0,0.1\n", "0,0.1\n0,0.3\n", "1,0.1\n1,0.3\n"])
def test_what_is_undefined_is_null(evaluate, rows):
    assert evaluate("died,risk\n" + rows)["c_statistic"] is None


def test_a_constant_risk_does_not_discriminate(evaluate):
    metrics = evaluate("died,risk\n0,0.2\n1,0.2\n0,0.2\n")
    assert (metrics["c_statistic"], metrics["calibration_slope"]) == (0.5, None)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("died,risk\n0,0.5\n1,35\n1,12%\n0,Secret\n", '3 values of "risk" are not probabilities'),
        ("died,risk\nSecret,0.5\n2,0.5\n0,0.1\n", '2 values of "died" are not yes or no'),
        ("died,risks\n1,0.5\n", 'no column "risk". Did you mean "risks"?'),
        ("died,risk,Risk %\n1,0.5,50\n", "read as one name"),
        ("died,risk\n", "No row has both"),
    ],
)
def test_what_cannot_be_read_is_refused(tmp_path, content, message):
    (tmp_path / "risks.csv").write_text(content)
    status, output = casemix("evaluate", tmp_path / "risks.csv", *COLUMNS)
    assert (status, message in output, "Secret" in output) == (1, True, False)


def test_a_missing_file_is_named(tmp_path):
    status, output = casemix("evaluate", tmp_path / "gone.parquet", *COLUMNS)
    assert (status, "gone.parquet: No such file" in output) == (1, True)
