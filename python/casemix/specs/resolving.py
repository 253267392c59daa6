"""A spec as it will be fitted on the inputs that are there. A fitted model stores the result, and scores by it."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from casemix.specs.checking import Mistake, in_model, require_known, under
from casemix.specs.features import Feature, Inputs
from casemix.specs.schema import ITEM_OPTIONS, Horizon, ModelSpec, Step, Strata, Terms

IDENTIFIERS = ("encounter_id", "patient_id", "surgery_id")
HORIZON_STARTS = ("admitted_at", "discharged_at", "started_at")
ITEM_KINDS = ("flags", "values")
# A model that was fitted on the demo depends on this, so it never scores real patients.
DEMO = Feature(needs=("the simulated stays of the demo",))
# What the build records where complications cannot be told from comorbidities.
NO_INDICATOR = "diagnoses that mostly lack present_on_admission"

Resolved = dict[str, Any]


def resolve(name: str, spec: ModelSpec, inputs: Inputs) -> Resolved:
    """`obstacle` says why it cannot be fitted, if so. That and `cannot_gain` are for the fit, and are not stored."""
    population = {"outside_population": f"not coalesce({spec.population}, false)"} if spec.population else {}
    exclude = population | spec.exclude
    resolver = _Resolver(spec, inputs)
    with in_model(name):
        resolver.use_conditions(exclude.values())
        steps = resolver.steps()
        with under("outcome"):
            outcome_obstacle = resolver.outcome_obstacle()

    is_death = isinstance(spec.outcome, Horizon) or spec.outcome == "died_in_hospital"
    chronic_only = spec.without_complications and spec.grain == "stay" and inputs.has(NO_INDICATOR)
    episodes = spec.episodes and is_death and spec.grain == "stay"
    if episodes:
        resolver.used.append(Feature(uses=("encounters.patient_id", "encounters.transferred_out")))
    if chronic_only:
        resolver.used.append(Feature(needs=(NO_INDICATOR,), maps=("may_arise_in_hospital",)))

    absent = " and ".join(need for need in spec.needs if not inputs.has(need))
    warnings = [warning for need, warning in spec.warn_without.items() if not inputs.has(need)]
    if lacking := ", ".join(dict.fromkeys(resolver.lacking)):
        warnings.append(f"The inputs lack {lacking}, so the terms that need them are left out.")
    if chronic_only:
        warnings.append("The inputs lack present_on_admission, so Charlson and Elixhauser leave out acute codes.")
    copied = ("description", "grain", "min_events", "holdout", "validation", "compare_hospitals", "counts")
    return {key: getattr(spec, key) for key in copied} | {
        "name": name,
        "benchmarks": {score: score for score in inputs.own_scores} | spec.benchmarks if spec.benchmarks else {},
        "outcome": dict(spec.outcome) if isinstance(spec.outcome, Horizon) else {"column": spec.outcome},
        "episodes": episodes,
        "chronic_only": chronic_only,
        "exclude": [list(pair) for pair in exclude.items()],
        "steps": steps,
        "warnings": warnings,
        "depends_on": _dependencies(resolver.used, inputs),
        "cannot_gain": _union(resolver.used, "cannot_gain"),
        "obstacle": f"it needs {absent}, which the inputs lack" if absent else outcome_obstacle,
    }


class _Resolver:
    """Goes through one spec, and notes the features that it uses and the inputs that it lacks."""

    def __init__(self, spec: ModelSpec, inputs: Inputs) -> None:
        self.spec, self.inputs = spec, inputs
        self.features = inputs.features[spec.grain]
        self.used = [DEMO]
        self.lacking: list[str] = []
        self.term_names: list[str] = []

    def steps(self) -> list[Resolved]:
        base = []
        if self.spec.base:
            with under("base"):
                base = [self._step(self.spec.base, 0)]
        first, *later = (self._step(step, number) for number, step in enumerate(self.spec.steps, 1))
        if base:
            first["terms"].insert(0, {"name": "base_risk", "kind": "risk", "columns": []})
        with under("drop_terms"):
            require_known(self.spec.drop_terms, dict.fromkeys(self.term_names))
        # A later step with none of its inputs would only repeat the one before.
        return [*base, first, *(step for step in later if step["terms"])]

    def use_conditions(self, conditions: Iterable[str]) -> None:
        """Notes the features that some SQL names. Scoring does without the outcome, so that is not among them."""
        words = re.findall(r"\w+", " ".join(conditions))
        self.used += [self.features[word] for word in words if word in self.features and word != "died_in_hospital"]

    def outcome_obstacle(self) -> str | None:
        outcome = self.spec.outcome
        if isinstance(outcome, Horizon):
            with under("of"):
                require_known([outcome.of], [start for start in HORIZON_STARTS if start in self.features])
        names = [outcome.of, "death_date"] if isinstance(outcome, Horizon) else [outcome]
        if absent := self._absent(_look_up(names, self.features)):
            return f"its outcome needs {' and '.join(absent)}, which the inputs lack"
        is_followed = self.inputs.has("encounters.followed_until")
        has_all_deaths = self.inputs.built_with["setting"]["deaths_complete_through"] != "false"
        if isinstance(outcome, Horizon) and not (is_followed or has_all_deaths):
            return (
                "without follow-up only the dead would have an outcome: "
                "add followed_until, or set casemix_deaths_complete_through"
            )
        return None

    def _step(self, step: Step, number: int) -> Resolved:
        with under("strata"):
            strata = self._strata(step.strata) if step.strata else None
        with under("terms"):
            terms = self._usable_terms(step)
        if not step.imputation and any(term["kind"] == "values" for term in terms):
            raise Mistake(": a values term has missing values, so it needs imputation: chained or mean.")
        self.use_conditions(step.exclude.values())
        return dict(step) | {
            "terms": terms,
            "strata": strata,
            "selection": step.selection and step.selection.given(),
            "number": number,
            "cumulative": number > 1,
            "reads": _union(self.used, "reads"),
        }

    def _strata(self, strata: Strata) -> Resolved | None:
        return dict(strata) if self._use(_look_up([strata.column], self.features)) else None

    def _usable_terms(self, step: Step) -> list[Resolved]:
        terms: dict[str, Resolved] = {}
        for entry in step.terms:
            for kind, columns in self._split(entry):
                name = "_x_".join(columns) + (f"_by_{entry.by}" if entry.by else "")
                if name in terms:
                    raise Mistake(f': "{name}" is there twice. Drop one with drop_terms, or list the terms anew.')
                self.term_names.append(name)
                if name in self.spec.drop_terms:
                    continue
                known = self.inputs.item_sets if kind in ITEM_KINDS else self.features
                features = _look_up([*columns, *filter(None, [entry.by])], known)
                term = {
                    "name": name,
                    "kind": kind,
                    "columns": columns,
                    "by": entry.by,
                    "knots": entry.knots if kind == "spline" else None,
                    "exclude": entry.exclude,
                    "without": None,
                    "shrink": entry.shrink,
                    "candidate": step.selection is not None and not entry.keep,
                    "known_when": features[0].known_when if kind in ITEM_KINDS else None,
                    **self._item_options(entry, name, features[0]),
                }
                if self._use([*features, Feature(maps=(entry.without,) if entry.without else ())]):
                    terms[name] = term
        return list(terms.values())

    def _split(self, entry: Terms) -> Iterator[tuple[str, list[str]]]:
        """The kind and the columns of each term of one entry."""
        for columns in [entry.names] if entry.kind == "product" and entry.names else [[name] for name in entry.names]:
            texts = [name for name in columns if name in self.features and self.features[name].is_text]
            kind = entry.kind or ("category" if texts else "number")
            if texts and kind in ("number", "spline", "product"):
                raise Mistake(f": {kind}: {texts[0]} is text. Use category: {texts[0]}.")
            yield kind, columns

    def _item_options(self, entry: Terms, name: str, items: Feature) -> dict[str, Any]:
        """The defaults are stored too, so that a later change to one leaves a fitted model as it was."""
        given = {key: getattr(entry, key) for key in ITEM_OPTIONS if getattr(entry, key) is not None}
        for key in given:
            if key not in items.options:
                takers = ", ".join(other for other, each in self.inputs.item_sets.items() if key in each.options)
                raise Mistake(f": {name}: {key} is only for {takers}.")
        with under("without"):
            require_known([entry.without] if entry.without else [], self.inputs.code_sets)
        if entry.characters:
            with under("characters"):
                require_known(entry.characters, self.inputs.procedure_systems)
            given["characters"] = items.options["characters"] | entry.characters
        return items.options | given

    def _use(self, features: list[Feature]) -> bool:
        """Whether the inputs hold all that these need. Notes the features as used, or else what they lack."""
        absent = self._absent(features)
        self.lacking += absent
        self.used += [] if absent else features
        return not absent

    def _absent(self, features: list[Feature]) -> list[str]:
        return [need for need in _union(features, "needs") if not self.inputs.has(need)]


def _look_up(names: list[str], known: dict[str, Feature]) -> list[Feature]:
    for name in names:
        if name not in known:
            raise Mistake(
                f': "{name}" is not known. Add a column of encounters to casemix_passthrough, '
                f"or choose from: {', '.join(known)}."
            )
        if name in IDENTIFIERS:
            raise Mistake(f": {name} would put identifiers into the stored model. Use a column that groups patients.")
    return [known[name] for name in names]


def _dependencies(features: list[Feature], inputs: Inputs) -> Resolved:
    """What a model of these features must find unchanged. The macro staleness() compares it with a later build."""

    def recorded(kind: str, names: list[str]) -> dict[str, str]:
        return {name: inputs.built_with[kind][name] for name in names if name in inputs.built_with[kind]}

    present = [name for name in _union(features, "uses", "needs") if inputs.has(name)]
    absent = [name for name in _union(features, "uses") if not inputs.has(name)]
    return {
        "inputs": recorded("input", sorted(present + absent, key=str.lower)),
        "settings": recorded("setting", _union(features, "settings")),
        "maps": recorded("map", _union(features, "maps")),
        "corrections": inputs.corrections,
    }


def _union(features: list[Feature], *keys: str) -> list[str]:
    return sorted({name for feature in features for key in keys for name in getattr(feature, key)})
