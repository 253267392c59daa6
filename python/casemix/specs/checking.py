"""What every part of the schema shares: strict kinds of value, and errors in a user's words."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, PlainValidator, ValidationError, model_validator

from casemix.errors import CasemixError

# By pydantic's type of error.
KINDS = {
    "bool_type": "true or false",
    "dict_type": "a mapping",
    "int_type": "a whole number",
    "list_type": "a list",
    "model_type": "a mapping",
    "string_type": "text",
}


class Mistake(ValueError):
    """What is wrong with a value. The message goes on from the name of its key, as in " must be a number"."""


class Section(BaseModel):
    """A mapping in a spec. A key that is null has its default."""

    model_config = ConfigDict(strict=True, frozen=True)

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        require_known(given, cls.model_fields)
        # `strata: no`, which YAML reads as false, and `strata: {}` are none.
        unset = [
            key
            for key, value in given.items()
            if (value is False or value == {}) and cls.model_fields[key].default is None
        ]
        return {key: value for key, value in given.items() if value is not None and key not in unset}


def require_known(names: Iterable[Any], known: Collection[Any]) -> None:
    for name in names:
        if name not in list(known):
            raise Mistake(f': "{name}" is not known. Choose from: {", ".join(map(str, known))}.')


def one_of(choices: Collection[Any]) -> BeforeValidator:
    def check(value: Any) -> Any:
        require_known([value], choices)
        return value

    return BeforeValidator(check)


def _number(value: Any) -> float:
    """Unlike pydantic's float, it leaves 150 a whole number."""
    if isinstance(value, bool) or not isinstance(value, int | float):
        raise Mistake(f" must be a number, not {value}.")
    return value


def _text(value: Any) -> Any:
    """YAML reads a column named 2024, or the condition `true`, as something other than text."""
    return value if isinstance(value, list | dict | None) else str(value)


Number = Annotated[float, PlainValidator(_number)]
Text = Annotated[str, BeforeValidator(_text)]


@contextmanager
def under(key: str) -> Iterator[None]:
    """Puts `key` in front of the message of any mistake."""
    try:
        yield
    except ValidationError as error:
        raise Mistake(f": {key}{_in_words(error)}") from None
    except Mistake as mistake:
        raise Mistake(f": {key}{mistake}") from None


@contextmanager
def in_model(name: str) -> Iterator[None]:
    try:
        with under(name):
            yield
    except Mistake as mistake:
        raise CasemixError(f"casemix_models{mistake}") from None


def _in_words(error: ValidationError) -> str:
    first = error.errors()[0]
    keys = "".join(f": {key}" for key in first["loc"] if isinstance(key, str) and key != "[key]")
    if first["type"] == "missing":
        return f"{keys} is missing."
    if first["type"] in KINDS:
        return f"{keys} must be {KINDS[first['type']]}, not {first['input']}."
    return f"{keys}{first['ctx']['error']}" if first["type"] == "value_error" else f"{keys}: {first['msg']}."
