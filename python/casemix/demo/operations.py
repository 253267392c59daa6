"""Simulates one abdominal operation for each of some stays."""

import numpy as np
import pandas as pd

from casemix.demo import truth

MINUTE = pd.Timedelta(minutes=1)
READINGS = 6


def simulate_operations(rng: np.random.Generator, stays: pd.DataFrame) -> tuple[dict[str, pd.DataFrame], pd.DataFrame]:
    """The input tables; and for each stay, its planted `surgical_apgar` and the operation's `effect` on death."""
    size, started_at = len(stays), stays["admitted_at"] + 120 * MINUTE
    surgeries = stays[["encounter_id"]].assign(
        surgery_id=stays["encounter_id"] + "-1",
        started_at=started_at,
        ended_at=started_at + 180 * MINUTE,
        bmi=rng.normal(28, 5, size).clip(15, 60).round(1),
    )
    effect = np.zeros(size)
    for name, levels in truth.OPERATIONS.items():
        shares, effects = np.array(list(levels.values())).T
        drawn = rng.choice(len(levels), size, p=shares)
        surgeries[name] = np.array(list(levels))[drawn]
        effect += effects[drawn]

    lost = {name: rng.binomial(len(values) - 1, 0.35, size) for name, values in truth.APGAR_VALUES.items()}
    lowest = {name: np.array(truth.APGAR_VALUES[name])[points] for name, points in lost.items()}
    points_lost = np.sum(list(lost.values()), axis=0)
    effect += truth.PER_APGAR_POINT_LOST * (np.minimum(points_lost, 5) - 3)

    tables = {
        "surgeries": surgeries.drop(columns="code").assign(blood_loss_ml=lowest["blood_loss_ml"]),
        "procedures": surgeries[["encounter_id", "code"]].assign(code_system="cci", performed_at=started_at),
        "vitals": pd.concat(_reading(surgeries, lowest, number) for number in range(READINGS)),
    }
    return tables, pd.DataFrame({"surgical_apgar": 10 - points_lost, "effect": effect}, stays.index)


def _reading(surgeries: pd.DataFrame, lowest: dict[str, np.ndarray], number: int) -> pd.DataFrame:
    """The first reading is an artefact, and the second is the lowest true one."""
    pressure, heart_rate = (
        lowest[name] + 4 * (number - 1) if number else 20 for name in ("mean_pressure", "heart_rate")
    )
    return surgeries[["surgery_id"]].assign(
        measured_at=surgeries["started_at"] + 30 * number * MINUTE,
        heart_rate=heart_rate,
        systolic=pressure + 24,
        diastolic=pressure - 12,
    )
