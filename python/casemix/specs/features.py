"""What a spec may name, and what each depends on: features.yml, with the project's own columns and indices."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import yaml
from pydantic import BaseModel, ConfigDict

TEXT_KINDS = ("id", "text", "choice")


class Feature(BaseModel):
    """A column, or a set of items: many sparse variables, whose names come from the data.

    needs: inputs without which it is null, so that its terms are left out.
    uses: inputs that shape it, by being there or not.
    cannot_gain: code systems whose stays a model cannot score if it was fitted without them.
    settings, maps: what a fitted model records, and must find unchanged.
    reads: columns of the input whose unreadable values leave a row unscored.
    is_text: its bare name in `terms` is a category.
    known_when: the SQL condition without which a stay's items are unknown.
    options: those that a term of these items takes, with their defaults.
    """

    model_config = ConfigDict(extra="forbid", frozen=True)

    needs: tuple[str, ...] = ()
    uses: tuple[str, ...] = ()
    cannot_gain: tuple[str, ...] = ()
    settings: tuple[str, ...] = ()
    maps: tuple[str, ...] = ()
    reads: tuple[str, ...] = ()
    is_text: bool = False
    known_when: str | None = None
    options: dict[str, Any] = {}


@cache
def registry() -> dict[str, Any]:
    return yaml.safe_load(Path(__file__).with_name("features.yml").read_bytes())


@dataclass(frozen=True)
class Inputs:
    """What a project's features were last built from. flags: the conditions that are columns, as elixhauser.obesity."""

    contract: dict[str, Any]
    passthrough_columns: list[str]
    index_catalog: dict[str, dict[str, Any]]
    code_sets: list[str]
    procedure_systems: list[str]
    flags: list[str]
    built_with: dict[str, dict[str, str]]
    corrections: list[str]
    identifier: Callable[[str], str]

    def has(self, name: str) -> bool:
        return self.built_with["input"].get(name) == "present"

    @property
    def own_scores(self) -> list[str]:
        return [score for score, index in self.index_catalog.items() if index["is_own"]]

    @cached_property
    def features(self) -> dict[str, dict[str, Feature]]:
        """By grain."""
        stay = self._supplied("encounters") | _listed("stay")
        stay |= {score: self._index(score, [score]) for score in self.index_catalog}
        stay |= {flag.replace(".", "_"): self.item_sets[flag.partition(".")[0]] for flag in self.flags}
        stay |= {name: Feature(needs=(f"passthrough.{name}",)) for name in self.passthrough_columns}
        return {"stay": stay, "surgery": stay | self._supplied("surgeries") | _listed("surgery")}

    @cached_property
    def item_sets(self) -> dict[str, Feature]:
        scores: dict[str, list[str]] = {}
        for score, index in self.index_catalog.items():
            scores.setdefault(index["code_set"], []).append(score)
        return _listed("item_sets") | {
            code_set: self._index(names[0], names, self._known_when(names[0])) for code_set, names in scores.items()
        }

    def _supplied(self, table: str) -> dict[str, Feature]:
        return {
            name: Feature(
                needs=(f"{table}.{column.get('of', name)}",), reads=(name,), is_text=column["kind"] in TEXT_KINDS
            )
            for name, column in self.contract[table]["columns"].items()
        }

    def _index(self, score: str, weighed_by: list[str], known_when: str | None = None) -> Feature:
        index = self.index_catalog[score]
        maps = (index["code_set"], *(f"{name} weights" for name in weighed_by))
        coded = registry()["index"]["on_diagnoses" if index["on_diagnoses"] else "on_procedures"]
        return Feature(**coded, maps=maps, known_when=known_when)

    def _known_when(self, score: str) -> str:
        index = self.index_catalog[score]
        if index["on_diagnoses"] and not index["is_own"]:
            return "has_readable_diagnoses"
        return f"{self.identifier(score)} is not null"


def _listed(section: str) -> dict[str, Feature]:
    return {name: Feature(**entry) for name, entry in registry()[section].items()}
