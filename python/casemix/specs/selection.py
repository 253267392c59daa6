"""The options of each way to select terms, with their defaults. casemix.selection does the selecting."""

from typing import Annotated, Any

from casemix.specs.checking import Mistake, Number, Section, one_of, require_known, under


class Selection(Section):
    method: str

    def given(self) -> dict[str, Any]:
        """As a fitted model stores it: the method, and the options that its spec sets."""
        return {key: value for key, value in self if key in self.model_fields_set}


class Stepwise(Selection):
    """enter, stay: the p-values of the score test to enter, and of Wald's to stay. `stay` is `enter` unless given.
    min_rows, min_rows_per_month, min_events: what a candidate needs, among the rows where it is not zero.
    screen: `adjusted` tests each candidate beside the forced terms, `chi_squared` alone, against `screen_p`.
    events_per_candidate: only the best candidate for each so many events is offered.
    drop_negative: candidates of one column that end with a negative estimate are dropped.
    points: the flags' estimates become whole points.
    min_events_for_points: with `points`, a flag that ends with a positive estimate on fewer events is dropped.
    """

    enter: Number = 0.05
    stay: Number | None = None
    min_rows: Number = 0
    min_rows_per_month: Number = 0
    min_events: Number = 0
    screen: Annotated[str, one_of(["adjusted", "chi_squared"])] | None = None
    screen_p: Number = 0.5
    events_per_candidate: Number = 0
    drop_negative: bool = False
    points: bool = False
    min_events_for_points: Number = 5


class InformationGain(Selection):
    """min_gain: in bits. bins: how many a number is cut into, of equal count."""

    min_gain: Number = 0.01
    bins: int = 10


class ForwardC(Selection):
    folds: int = 5


METHODS: dict[str, type[Selection]] = {
    "stepwise": Stepwise,
    "information_gain": InformationGain,
    "forward_c": ForwardC,
}


def read_selection(given: Any) -> Selection:
    """`given` is the name of a method, or a mapping of `method` and its options."""
    options = {"method": given} if isinstance(given, str) else given
    if not isinstance(options, dict):
        raise Mistake(f" must be a method or a mapping, not {given}.")
    with under("method"):
        if options.get("method") is None:
            raise Mistake(f" is missing. Choose from: {', '.join(METHODS)}.")
        require_known([options["method"]], METHODS)
    return METHODS[options["method"]].model_validate(options)
