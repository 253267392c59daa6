"""Every version of every fitted model, in one long seed."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import pandas as pd

from casemix.errors import CasemixError
from casemix.fitting.fitted import KEY, Fit
from casemix.storage.seeds import NONE, Row, Seed, from_number, from_text, to_number, to_text

Feed = dict[tuple[str, str], float]

SEED = Seed(
    "casemix_fitted_models",
    "Every version of every fitted model. Written by casemix fit; an edited version is refused.",
    ("model_name", "model_version", "step", "stratum", "term", "level", "field", "value"),
)


@dataclass(frozen=True)
class Model:
    """One version: rows of step, stratum, term, level, field and value, which hold all that scoring needs."""

    rows: tuple[Row, ...]

    @classmethod
    def of(cls, spec: dict[str, Any], fit: Fit, cohort: list[tuple[str, str]], rate: float, feed: Feed) -> Self:
        """cohort: labelled counts of the rows that were fitted on and left out. rate: the reference death rate.

        feed: the value of each feed measure, among deaths or survivors, on those rows.
        """
        measures = (
            (NONE, NONE, from_text(measure), from_text(among), "feed", from_number(value))
            for (measure, among), value in sorted(feed.items())
        )
        return cls((*_rows(spec, fit, cohort, rate), *measures))

    @cached_property
    def version(self) -> str:
        """A hash of the rows. The dbt package computes it too, to notice a seed that was edited."""
        lines = "\n".join(sorted(",".join(row) for row in self.rows))
        return "v" + hashlib.md5(lines.encode(), usedforsecurity=False).hexdigest()[:12]

    @cached_property
    def spec(self) -> dict[str, Any]:
        return json.loads(self._texts("spec")[0])

    @property
    def name(self) -> str:
        return self.spec["name"]

    @property
    def cohort(self) -> list[tuple[str, str]]:
        return [(to_text(row[2]) or "", to_text(row[5]) or "") for row in self.rows if row[4] == "cohort"]

    @cached_property
    def fit(self) -> Fit:
        coefficients: dict[tuple, dict[str, float]] = defaultdict(dict)
        pools: dict[int, dict[str | None, str]] = defaultdict(dict)
        for step, stratum, term, level, field, value in self.rows:
            if field == "pool":
                pools[int(step)][to_text(level)] = to_text(stratum) or ""
            elif step != NONE:
                coefficients[int(step), *map(to_text, (stratum, term, level))][field] = to_number(value)
        keys = pd.DataFrame(list(coefficients), columns=KEY, dtype=object).astype({"step": int})
        table = keys.join(pd.DataFrame(coefficients.values()))
        return Fit(table, dict(pools), self._texts("note"), self._texts("warning"))

    def _texts(self, field: str) -> list[str]:
        return [to_text(row[5]) or "" for row in self.rows if row[4] == field]


def _rows(spec: dict[str, Any], fit: Fit, cohort: list[tuple[str, str]], rate: float) -> Iterator[Row]:
    yield NONE, NONE, NONE, NONE, "spec", from_text(json.dumps(spec, ensure_ascii=False))
    yield NONE, NONE, NONE, NONE, "reference_rate", from_number(rate)
    for label, count in cohort:
        yield NONE, NONE, from_text(label), NONE, "cohort", from_text(count)
    for field, sentences in (("note", fit.notes), ("warning", fit.warnings)):
        yield from ((NONE, NONE, NONE, NONE, field, from_text(sentence)) for sentence in sentences)
    for step, pools in fit.pools.items():
        for level, stratum in pools.items():
            yield str(step), from_text(stratum), NONE, from_text(level), "pool", NONE
    fields = [column for column in fit.coefficients if column not in KEY]
    for step, stratum, term, level, *values in fit.coefficients[[*KEY, *fields]].to_numpy(object, na_value=None):
        key = str(step), from_text(stratum), from_text(term), from_text(level)
        yield from ((*key, f, from_number(v)) for f, v in zip(fields, values, strict=True) if v is not None)


@dataclass
class ModelStore:
    """latest: each model's version in use unless one is pinned, or NONE for a model that is set aside."""

    folder: Path
    versions: dict[tuple[str, str], Model]
    latest: dict[str, str]

    @classmethod
    def read(cls, folder: Path) -> Self:
        rows: dict[tuple[str, str], list[Row]] = defaultdict(list)
        latest = {}
        for name, version, *row in SEED.read(folder):
            if row[4] == "latest":
                latest[name] = version
            else:
                rows[name, version].append(tuple(row))
        versions = {key: Model(tuple(found)) for key, found in rows.items()}
        for name, version in [*latest.items(), *versions]:
            model = versions.get((name, version))
            if version != NONE and not (model and model.version == version and model.name == name and name in latest):
                raise SEED.damaged(folder, f"the rows of {name} no longer match its version, {version}")
        return cls(folder, versions, latest)

    def add(self, model: Model) -> None:
        self.versions.pop((model.name, model.version), None)
        self.versions[model.name, model.version] = model
        self.latest[model.name] = model.version

    def in_use(self, pins: dict[str, str]) -> dict[str, Model]:
        chosen = {name: version for name, version in (self.latest | pins).items() if version != NONE}
        if unknown := [f"{name} {version}" for name, version in chosen.items() if (name, version) not in self.versions]:
            raise CasemixError(f"casemix_model_versions pins {unknown[0]}, which was never fitted. Correct the pin.")
        return {name: self.versions[name, version] for name, version in chosen.items()}

    def save(self) -> None:
        # The `latest` rows come first. A file that is cut short then names a version that it lacks, and is refused.
        pointers = [(name, version, NONE, NONE, NONE, NONE, "latest", NONE) for name, version in self.latest.items()]
        rows = [(*key, *row) for key, model in self.versions.items() for row in model.rows]
        SEED.write(self.folder, [*sorted(pointers), *rows])
