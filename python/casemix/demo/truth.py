"""What the simulator plants, and so what a fit should find. Effects are in log odds."""

# The share of stays at each hospital, and its effect on death in hospital.
HOSPITALS = {
    "Alder General": (0.14, 0.0),
    "Birch Memorial": (0.12, 0.05),
    "Cedar University": (0.13, -0.05),
    "Dogwood Regional": (0.10, 0.7),
    "Elm Street": (0.09, 0.0),
    "Fir Valley": (0.10, -0.7),
    "Ginkgo Community": (0.07, 0.1),
    "Hazel County": (0.07, -0.1),
    "Ironwood": (0.06, 0.0),
    "Juniper Hills": (0.05, 0.05),
    "Larch District": (0.04, -0.05),
    "Maple Cottage": (0.03, 0.0),
}

# Adults' principal diagnoses: the share of stays, and the intercept.
DIAGNOSES = {
    "A41.9": (0.10, -4.4),
    "I50.9": (0.12, -5.4),
    "J18.9": (0.12, -5.2),
    "J44.1": (0.08, -6.0),
    "I21.09": (0.03, -4.7),
    "I21.4": (0.04, -5.4),
    "I63.9": (0.06, -5.0),
    "N17.9": (0.05, -5.7),
    "N39.0": (0.07, -7.0),
    "K92.2": (0.05, -6.0),
    "E11.65": (0.04, -6.8),
    "S72.001A": (0.05, -6.0),
    "C18.9": (0.07, -6.0),
    "K35.80": (0.05, -8.0),
    "M17.11": (0.07, -8.0),
}
SURGICAL_DIAGNOSES = ["S72.001A", "C18.9", "K35.80", "M17.11"]

# Under the names that kp_inpatient gives its terms.
COEFFICIENTS = {
    "age_squared": 0.00022,
    "sex=male": 0.2,
    "admission_type=emergent": 0.5,
    "laps": 0.03,
    "charlson_index": 0.18,
}

# Secondary diagnoses: the prevalence at 70 years, and the Charlson points.
COMORBIDITIES = {
    "I10": (0.40, 0),
    "E78.5": (0.20, 0),
    "I48.91": (0.12, 0),
    "E66.9": (0.08, 0),
    "I50.9": (0.14, 1),
    "J44.9": (0.13, 1),
    "E11.9": (0.18, 1),
    "F03.90": (0.07, 1),
    "I73.9": (0.05, 1),
    "N18.4": (0.10, 2),
    "K72.10": (0.02, 3),
    "C78.7": (0.04, 6),
}

# Each test's unit, and values from normal to grave with their LAPS points.
# No pair of urea and creatinine reaches the ratio that earns points.
LABS = {
    "sodium": ("mmol/L", [(139, 0), (133, 6), (125, 10)]),
    "bun": ("mg/dL", [(12, 0), (19, 4), (21, 12)]),
    "creatinine": ("mg/dL", [(0.9, 0), (1.4, 1), (2.8, 7)]),
    "albumin": ("g/dL", [(3.9, 0), (2.2, 18), (1.7, 23)]),
    "wbc": ("K/uL", [(8.0, 0), (3.5, 6), (17.0, 15)]),
    "hematocrit": ("%", [(42.0, 0), (33.0, 5), (18.0, 7)]),
    "glucose": ("mg/dL", [(105, 0), (260, 3), (52, 12)]),
}
# The other tests of LAPS, which one stay in 20 has: the unit, and a normal value.
NORMAL_LABS = {
    "arterial_ph": ("pH", 7.4),
    "arterial_pco2": ("mmHg", 40.0),
    "arterial_po2": ("mmHg", 90.0),
    "bilirubin": ("mg/dL", 0.7),
}

# CCI procedures in emergent stays: the share of them, and the published PIMR points.
PROCEDURES = {
    "1.GZ.31.CA-ND": (0.020, 5),
    "1.OT.52.HA": (0.020, 2),
    "1.HZ.09.JA-FS": (0.010, 4),
    "1.IL.35.HA-C1": (0.020, -2),
    "1.ZZ.35.HA-M0": (0.040, 0),
    "1.NM.50.BA-BD": (0.020, 0),
}
PER_PIMR_POINT = 0.38

# Children's secondary diagnoses: the pediatric group, the prevalence, and the effect on death within a year.
CHILD_DIAGNOSES = {
    "C71.9": ("brain_cancer", 0.02, 3.2),
    "C91.00": ("leukaemia", 0.03, 2.4),
    "G40.909": ("seizure_or_epilepsy", 0.10, 1.2),
    "J45.909": ("asthma", 0.15, 0.0),
    "E86.0": ("dehydration", 0.15, 0.0),
}
CHILD_INTERCEPT = -4.4
# The Charlson points of those diagnoses, by prefix.
CHILD_CHARLSON = {"C": 2, "J45": 1}

# Adults with these diagnoses have an abdominal operation. Each of its features has levels, with a share and an effect.
ABDOMINAL_DIAGNOSES = ["C18.9", "K35.80"]
OPERATIONS: dict[str, dict] = {
    "asa_class": {1: (0.08, -0.9), 2: (0.32, -0.3), 3: (0.5, 0.3), 4: (0.1, 0.9)},
    "is_emergency": {False: (0.92, 0.0), True: (0.08, 0.9)},
    "start_location": {"home": (0.9, 0.0), "ward": (0.09, 0.7), "emergency": (0.008, 0.7), "icu": (0.002, 1.5)},
    "code": {
        "1.NM.89.RN": (0.35, 0.0),
        "1.PC.89.LB": (0.3, -0.5),
        "1.OA.87.LA": (0.2, 0.2),
        "1.OJ.87.LA": (0.1, 0.9),
        "1.OB.89.LA": (0.05, 0.0),
    },
    "extended_pacu": {False: (0.94, 0.0), True: (0.06, 0.0)},
    "destination": {"ward": (0.86, 0.0), "icu": (0.12, 1.3), "discharge": (0.02, -1.0)},
    "day6_location": {"home": (0.54, -0.6), "ward": (0.42, 0.3), "home_care": (0.02, 0.0), "icu": (0.02, 1.9)},
}
# The parts of the surgical Apgar score: values from best to worst, each worth a point less than the one before.
APGAR_VALUES = {
    "blood_loss_ml": [50, 300, 800, 1500],
    "mean_pressure": [75, 62, 48],
    "heart_rate": [52, 60, 70, 80, 95],
}
PER_APGAR_POINT_LOST = 0.45
