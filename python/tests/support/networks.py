"""Networks of hospitals with planted habits, in which each patient's true risk is known."""

import numpy as np
import pandas as pd
from scipy.special import expit

CANCERS = ["C34.90", "C25.9", "C18.9", "C22.0", "C16.9", "C50.919"]
OTHERS = [
    "A41.9",
    "I50.9",
    "J18.9",
    "J44.1",
    "I21.4",
    "I63.9",
    "N17.9",
    "N39.0",
    "K92.2",
    "S72.001A",
    "J96.00",
    "K56.609",
]
INTERCEPTS = pd.Series(
    [-2.6, -2.4, -3.6, -2.5, -3, -4, -2.5, -3.5, -3.3, -4, -3.4, -3.1, -3.8, -5, -4, -4.1, -2.3, -4], CANCERS + OTHERS
)
# The prevalence and the effect of each chronic condition.
CHRONIC = {
    "N18.4": (0.14, 0.7),
    "K74.60": (0.05, 0.9),
    "I50.22": (0.16, 0.6),
    "J44.9": (0.16, 0.3),
    "E11.9": (0.22, 0.1),
    "F03.90": (0.09, 0.5),
    "C78.7": (0.05, 1.1),
}
COMPLICATIONS = ["I21.4", "I63.9", "E87.2", "I26.99", "D65", "I48.91", "K72.00", "I50.21", "G93.1", "N17.9"]
ODDS = {"specialist": 2, "bad": 2, "good": 0.5}
PLANTED = ["sender", "receiver", "specialist", "discharger", "coder", "hospice", "kidney", "bad", "good"]
FIRST_DAY, DAY, HOUR = pd.Timestamp("2023-01-01"), pd.Timedelta(days=1), pd.Timedelta(hours=1)
VARIABLES = {"casemix_deaths_complete_through": "2026-01-01", "casemix_diagnosis_code_system": "icd10cm"}


def patients(seed, planted=PLANTED, hospitals=24, size=3000, odds=ODDS):
    """One row for each, before any habit. `risk` is that at an ordinary hospital, and `dies` is what happens."""
    random = np.random.default_rng(seed)
    facility = np.repeat([*planted, *(f"h{n}" for n in range(hospitals - len(planted)))], size)
    n = len(facility)
    # The specialist treats nine tenths of the cancers, and little else.
    has_cancer = random.random(n) < np.where(facility == "specialist", 0.9, 0.1 / (hospitals - 1))
    rows = pd.DataFrame(
        {
            "facility_id": facility,
            "code": np.where(has_cancer, random.choice(CANCERS, n), random.choice(OTHERS, n)),
            "age_years": np.clip(random.normal(68, 15, n), 18, 99).astype(int),
            "sex": random.choice(["f", "m"], n),
            "admission_type": np.where(random.random(n) < 0.75, "emergent", "elective"),
            "admitted_at": FIRST_DAY + pd.to_timedelta(random.integers(0, 700 * 1440, n), "min"),
        }
    )
    log_odds = (
        rows["code"].map(INTERCEPTS)
        - 0.7
        + 0.035 * (rows["age_years"] - 68)
        + 0.6 * rows["admission_type"].eq("emergent")
    )
    for code, (share, effect) in CHRONIC.items():
        is_doubled = (facility == "kidney") & (code in ("N18.4", "K74.60"))
        rows[code] = random.random(n) < share * (1 + is_doubled) * rows["age_years"] / 68
        log_odds += effect * rows[code]
    effects = np.log(rows["facility_id"].map(odds).fillna(1))
    dies = random.random(n) < expit(log_odds + effects)
    later = ~dies & (random.random(n) < expit(log_odds - 1))
    return rows.assign(
        discharged_at=rows["admitted_at"] + HOUR * random.integers(24, 240, n),
        risk=expit(log_odds),
        risk_30d=expit(log_odds) + (1 - expit(log_odds)) * expit(log_odds - 1),
        dies=dies,
        dies_30d=dies | later,
    )


def true_ratios(rows, deaths="dies", risk="risk"):
    """On a scale where the network is 1."""
    sums = rows.groupby("facility_id")[[deaths, risk]].sum()
    return sums[deaths] / sums[risk] / (sums[deaths].sum() / sums[risk].sum())


def recorded(rows, seed=0, depth=0.5, complications=0.0):
    """The input tables, as each hospital's habits leave them. Only the coder records every condition."""
    random, n, at = np.random.default_rng(seed), len(rows), rows["facility_id"].eq
    share_sent = np.where(at("sender") & rows["dies"], 0.45, 0.01 * ~at("receiver")) * at("receiver").any()
    is_sent = pd.Series(random.random(n) < share_sent)
    is_sent_home = at("discharger") & rows["dies"] & ~is_sent & (random.random(n) < 0.45)
    is_palliative = rows["dies"] & (random.random(n) < np.where(at("hospice"), 0.6, 0.05))
    ends = rows["discharged_at"] + 4 * DAY * is_sent.astype(int)
    days_later = (rows["dies_30d"] & ~rows["dies"] | is_sent_home) * random.integers(1, 30, n)
    first = rows.assign(
        encounter_id="e" + rows.index.astype(str),
        patient_id="p" + rows.index.astype(str),
        died_in_hospital=rows["dies"] & ~is_sent & ~is_sent_home,
        death_date=(ends.dt.floor("D") + DAY * days_later).where(rows["dies_30d"]),
        transferred_in=False,
        transferred_out=is_sent,
    )
    second = (
        first[is_sent]
        .assign(
            encounter_id="t" + first["encounter_id"],
            facility_id="receiver",
            admitted_at=first["discharged_at"] + 2 * HOUR,
            discharged_at=ends,
            died_in_hospital=first["dies"],
            transferred_in=True,
            transferred_out=False,
        )
        .loc[first.index[is_sent]]
    )
    stays = pd.concat([first, second], ignore_index=True)
    chance = np.where(stays["facility_id"] == "coder", 1, depth)
    has = {code: stays[code] & (random.random(len(stays)) < chance) for code in CHRONIC}
    has["Z51.5"] = stays["encounter_id"].isin(first.loc[is_palliative, "encounter_id"])
    is_complicated = random.random(len(stays)) < complications * np.where(stays["dies"], 1, 0.05)
    drawn = random.choice(COMPLICATIONS, len(stays))
    has |= {code: is_complicated & (drawn == code) for code in COMPLICATIONS}
    secondaries = [
        stays.loc[where, ["encounter_id"]].assign(code=code, is_principal=False) for code, where in has.items()
    ]
    return {
        "encounters": stays.drop(columns=["code", *CHRONIC, "risk", "risk_30d", "dies", "dies_30d"]),
        "diagnoses": pd.concat([stays[["encounter_id", "code"]].assign(is_principal=True), *secondaries]),
    }
