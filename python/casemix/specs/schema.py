"""Every key of a spec, with its kind and its default. docs/own-models.md says what each does."""

from typing import Annotated, Any, get_args

from pydantic import BeforeValidator, NonNegativeInt, PlainValidator, PositiveInt, field_validator, model_validator

from casemix.specs.checking import Mistake, Number, Section, Text, one_of, require_known, under
from casemix.specs.choices import KNOT_PERCENTILES, VALIDATION_METHODS, Imputation
from casemix.specs.selection import Selection, read_selection

# The options that each kind of term takes, besides `keep`.
ITEM_OPTIONS = ["without", "within_days", "within_hours", "characters", "variants_after"]
TERM_OPTIONS = {
    "number": ["by", "shrink"],
    "category": ["shrink"],
    "spline": ["knots"],
    "product": ["shrink"],
    "flags": ["exclude", "shrink", *ITEM_OPTIONS],
    "values": ["exclude", *ITEM_OPTIONS],
}


class Terms(Section):
    """One entry of `terms`. kind: None for a bare name, which is a number or a category as its column is."""

    kind: str | None = None
    names: list[Text]
    keep: bool = False
    shrink: bool = False
    by: Text | None = None
    knots: Annotated[int, one_of(KNOT_PERCENTILES)] = 5
    exclude: list[Text] = []
    # features.yml says which set of items takes each of these, and gives its default there.
    without: Text | None = None
    within_days: PositiveInt | None = None
    within_hours: NonNegativeInt | None = None
    characters: dict[Text, PositiveInt] | None = None
    variants_after: Text | None = None


def _read_terms(entry: Any) -> Terms:
    if not isinstance(entry, dict):
        return Terms(names=_listed(entry))
    kinds = [key for key in entry if key in TERM_OPTIONS]
    if len(kinds) != 1:
        raise Mistake(f": {', '.join(map(str, entry))}: a term has exactly one of {', '.join(TERM_OPTIONS)}.")
    (kind,) = kinds
    with under(kind):
        require_known(entry, [kind, "keep", *TERM_OPTIONS[kind]])
    options = {key: value for key, value in entry.items() if key != kind}
    return Terms(kind=kind, names=_listed(entry[kind]), **options)


def _listed(names: Any) -> list[str]:
    return [str(name) for name in (names if isinstance(names, list) else [names])]


class Strata(Section):
    min_events: Number = 150
    column: Text


def _read_strata(given: Any) -> Any:
    return {"column": given} if isinstance(given, str) else given


class Horizon(Section):
    death_within_days: Number
    of: Text


def _read_outcome(given: Any) -> Horizon | str:
    return Horizon.model_validate(given) if isinstance(given, dict) else str(given)


class Step(Section):
    """One logistic model: a `base`, or one of `steps`."""

    terms: list[Annotated[Terms, PlainValidator(_read_terms)]] = []
    strata: Annotated[Strata, BeforeValidator(_read_strata)] | None = None
    selection: Annotated[Selection, PlainValidator(read_selection)] | None = None
    imputation: Annotated[str, one_of(get_args(Imputation))] | None = None
    scale: bool = False
    bootstrap_intervals: int = 0
    hospital_effects: bool = False
    exclude: dict[Text, Text] = {}


class ModelSpec(Step):
    """A whole model, once `extends` has been followed. The keys of a step are the defaults of its `steps`."""

    description: Text = ""
    enabled: bool = True
    grain: Annotated[str, one_of(["stay", "surgery"])] = "stay"
    needs: list[Text] = []
    population: Text | None = None
    outcome: Annotated[Horizon | str, PlainValidator(_read_outcome)]
    episodes: bool = False
    without_complications: bool = False
    base: Step | None = None
    steps: list[Step] = []
    drop_terms: list[Text] = []
    min_events: Number = 30
    holdout: Number = 0
    validation: Annotated[str, one_of(VALIDATION_METHODS)] = "split"
    compare_hospitals: bool = True
    counts: dict[Text, Text] = {}
    warn_without: dict[Text, Text] = {}
    benchmarks: dict[Text, Text] = {}

    @model_validator(mode="before")
    @classmethod
    def _share_with_steps(cls, given: dict[str, Any]) -> dict[str, Any]:
        """A model without `steps` has one. Its own `exclude` holds for all of them, so it is not repeated in each."""
        shared = {key: given[key] for key in Step.model_fields if key in given and key != "exclude"}
        steps = given.get("steps") or [{}]
        if not isinstance(steps, list):
            return given
        return given | {"steps": [shared | step if isinstance(step, dict) else step for step in steps]}

    @field_validator("holdout")
    @classmethod
    def _is_a_share(cls, holdout: float) -> float:
        if not 0 <= holdout < 1:
            raise Mistake(" must be at least 0 and under 1.")
        return holdout


def read_spec(given: dict[str, Any]) -> ModelSpec:
    if given.get("outcome") is None:
        raise Mistake(": outcome is missing. Name a yes/no column, or give {death_within_days: 30, of: admitted_at}.")
    spec = ModelSpec.model_validate(given)
    if given.get("steps") and spec.grain == "stay":
        raise Mistake(": steps is for models of surgeries. A model of stays has terms, and may have a base.")
    if not given.get("steps") and not spec.terms:
        raise Mistake(": terms is missing. List at least one, such as [age_years].")
    return spec
