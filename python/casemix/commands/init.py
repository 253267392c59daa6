"""`casemix init`: adds the package, its seeds and commented settings to a dbt project, and keeps all that is there."""

import json
import os
import re
from pathlib import Path
from typing import Any

from casemix.errors import CasemixError
from casemix.files.settings import read_mapping
from casemix.storage import imported, models, validations
from casemix.storage.atomic import write_atomically
from casemix.storage.seeds import declare
from casemix.storage.wiring import parses_as, with_entry, with_seed
from casemix.warehouse.package import PACKAGE_COPY, copy_package

CODE_SETS = "casemix_code_sets"
CODE_SET_COLUMNS = ("code_set", "code_system", "prefix", "category", "weight", "combine", "applies_to")
STORED_SEEDS = (imported.SEED, validations.SEED, models.SEED)
HEADING = "casemix builds its models once casemix_encounters or casemix_preset is set under vars."
SETTINGS = """\
See docs/inputs.md and docs/settings.md of casemix.
casemix_encounters: "{{ ref('PROJECT', 'stays') }}"
casemix_diagnoses: "{{ source('hospital', 'diagnoses') }}"
casemix_procedures: "{{ source('hospital', 'procedures') }}"
casemix_labs: "{{ source('hospital', 'labs') }}"
casemix_preset: tuva  # or mimic_iv, cihi
casemix_diagnosis_code_system: icd10cm  # or icd10ca, icd10, icd9cm
casemix_procedure_code_system: icd10pcs  # or cci, icd9cm, cpt
casemix_columns:
  encounters: {encounter_id: visit_number, died_in_hospital: discharge_status}
  diagnoses: {code: dx01...dx40, present_on_admission: poa01...poa40}
casemix_values:
  encounters: {died_in_hospital: {20: yes, 30: null, "*": no}}
casemix_patient_schema: casemix_patients
casemix_aggregate_schema: casemix"""


def initialise(directory: Path, package: str | None) -> list[Path]:
    """Returns what it wrote. Every edit is worked out first, so that a refusal leaves the project as it was."""
    project_file = directory / "dbt_project.yml"
    text, project = _read_yaml(project_file)
    if "name" not in project:
        raise CasemixError(f"{directory} has no dbt_project.yml with a name. Name your dbt project with --project-dir.")
    for name in (CODE_SETS, *(seed.name for seed in STORED_SEEDS)):
        text = with_seed(text, project["name"], name)
    edits = {project_file: _with_settings(text, project["name"])}

    packages_file = _packages_file(directory)
    text, listed = _read_yaml(packages_file)
    entry = _package_entry(package, directory)
    packages = listed.get("packages") or []
    present = [other for other in packages if other == entry or _is_casemix(other, directory)]
    if package and present and entry not in present:
        raise CasemixError(f"{packages_file} has casemix already. Change where it comes from there.")
    if not present:
        edits[packages_file] = with_entry(text, "packages", f"- {json.dumps(entry, ensure_ascii=False)}")
        if not parses_as(edits[packages_file], listed | {"packages": [entry, *packages]}):
            raise CasemixError(f"Could not add to {packages_file}. Add this under packages yourself: - {entry}")

    written = []
    copy = directory / PACKAGE_COPY
    if {"local": PACKAGE_COPY} in (present or [entry]) and not copy.exists():
        copy_package(copy)
        written.append(copy)
    written += _write_seeds([directory / path for path in project.get("seed-paths") or ["seeds"]])
    for path, edited in edits.items():
        if edited != _read_yaml(path)[0]:
            write_atomically(path, edited)
            written.append(path)
    return written


def _read_yaml(path: Path) -> tuple[str, dict[str, Any]]:
    content = read_mapping(path)
    return path.read_bytes().decode() if path.exists() else "", content


def _with_settings(text: str, project_name: str) -> str:
    """The comments go among the vars, where a line needs only its # removed, or else last."""
    if HEADING in text:
        return text
    newline = "\r\n" if "\r\n" in text else "\n"
    first = re.search(rf"^( +){models.SEED.name}:", text, re.MULTILINE)
    lines = [HEADING, *SETTINGS.replace("PROJECT", project_name).splitlines()]
    block = "".join(f"{first[1] if first else ''}# {line}{newline}" for line in lines)
    return text[: first.start()] + block + text[first.start() :] if first else text + newline + block


def _packages_file(directory: Path) -> Path:
    """dbt refuses packages in both files."""
    dependencies = directory / "dependencies.yml"
    return dependencies if "packages" in read_mapping(dependencies) else directory / "packages.yml"


def _package_entry(package: str | None, directory: Path) -> dict[str, str]:
    if package is None:
        if (directory / PACKAGE_COPY).exists() and not _holds_casemix(directory / PACKAGE_COPY):
            raise CasemixError(f"{directory / PACKAGE_COPY} is not the casemix package. Move it, or give --package.")
        return {"local": PACKAGE_COPY}
    if re.match(r"\w+://|[\w.-]+@[\w.-]+:", package):
        url, _, revision = package.partition("#")
        return {"git": url} | ({"revision": revision} if revision else {})
    folder = Path(package)
    if not _holds_casemix(folder):
        raise CasemixError(f"{package} is neither a git URL nor a folder that holds the casemix package.")
    return {"local": (folder if folder.is_absolute() else Path(os.path.relpath(folder, directory))).as_posix()}


def _is_casemix(entry: dict[str, Any], directory: Path) -> bool:
    if "local" in entry:
        return entry["local"] == PACKAGE_COPY or _holds_casemix(directory / entry["local"])
    return any(re.search(r"\b(dbt_)?casemix([.]git)?/?$", str(value)) for value in entry.values())


def _holds_casemix(folder: Path) -> bool:
    return read_mapping(folder / "dbt_project.yml").get("name") == "casemix"


def _write_seeds(seed_paths: list[Path]) -> list[Path]:
    """An empty one of each that the project lacks, beside any that it has."""
    found = {path.stem: path for root in seed_paths for path in root.rglob("casemix_*.csv")}
    folder = found[models.SEED.name].parent if models.SEED.name in found else seed_paths[0] / "casemix"
    for seed in STORED_SEEDS:
        if seed.name not in found:
            seed.write(folder, [])
    if CODE_SETS not in found:
        declare(
            folder, CODE_SETS, "Your own code sets, and your additions to ours.", CODE_SET_COLUMNS, "casemix_scores"
        )
        write_atomically(folder / f"{CODE_SETS}.csv", ",".join(CODE_SET_COLUMNS) + "\n")
    return sorted(set(folder.glob("casemix_*.csv")) - set(found.values()))
