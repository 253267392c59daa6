"""Builds input tables a stay at a time. A stay is sound, but for what a test changes."""

from collections import defaultdict

import pandas as pd

STAY = {
    "facility_id": "Elm",
    "arrived_at": None,
    "admitted_at": "2024-03-10 12:00",
    "discharged_at": "2024-03-15 12:00",
    "age_years": "70",
    "sex": "F",
    "admission_type": "emergent",
    "died_in_hospital": "0",
}
ROWS = {
    "diagnoses": {"code": "I50.9", "code_system": "icd10cm", "is_principal": "0", "present_on_admission": "Y"},
    "procedures": {"code": "1NM87", "code_system": "cci", "performed_at": "2024-03-10 13:00"},
    "labs": {"test": "sodium", "value": "140", "unit": "mmol/L", "collected_at": "2024-03-10 11:00"},
    "surgeries": {"started_at": "2024-03-10 13:00", "ended_at": "2024-03-10 15:00", "asa_class": "2"},
    "vitals": {"measured_at": "2024-03-10 14:00", "heart_rate": "70"},
}
PRINCIPAL = {"code": "J18.9", "is_principal": "1"}


class Extract:
    def __init__(self):
        self.rows = defaultdict(list)

    def add(self, name, **changes):
        """A change is a column of the stay, or a table with a list of its rows' changes."""
        changes = {"diagnoses": [PRINCIPAL, {}], "labs": [{}]} | changes
        for table, sound in ROWS.items():
            keys = {"encounter_id": name} | ({"surgery_id": f"s-{name}"} if table in ("surgeries", "vitals") else {})
            self.rows[table] += [keys | sound | row for row in changes.pop(table, [])]
        self.rows["encounters"].append({"encounter_id": name, "patient_id": f"p-{name}"} | STAY | changes)

    def tables(self):
        return {table: pd.DataFrame(rows, dtype="string") for table, rows in self.rows.items() if rows}
