"""Reads the YAML that holds a user's settings."""

from pathlib import Path
from typing import Any

import yaml

from casemix.errors import CasemixError

MAX_DEPTH = 50


class _Loader(yaml.SafeLoader):
    """Leaves the error in place of a date such as 2024-06-31, so that its key can be named."""

    def construct_date(self, node: yaml.ScalarNode) -> object:
        try:
            return self.construct_yaml_timestamp(node)
        except ValueError:
            return ValueError(f"{node.value} is a date that does not exist")


_Loader.add_constructor("tag:yaml.org,2002:timestamp", _Loader.construct_date)


def load_mapping(text: bytes, where: str, fix: str) -> dict[str, Any]:
    """where: the option or file that holds the text. fix: what to say if it is no mapping."""
    try:
        content = yaml.load(text.decode(), _Loader) or {}
        _require_sound(content, [where])
    except RecursionError:
        raise CasemixError(f"{where} is nested more than {MAX_DEPTH} deep. Check its brackets and indents.") from None
    except yaml.YAMLError, ValueError:
        content = None
    if not isinstance(content, dict):
        raise CasemixError(f"{where} is not a YAML mapping in UTF-8. {fix}")
    return content


def read_mapping(path: Path) -> dict[str, Any]:
    """One of a dbt project's files; empty if it is not there."""
    text = path.read_bytes() if path.exists() else b""
    return load_mapping(text, str(path), "`dbt parse` says where it goes wrong.")


def project_vars(directory: Path) -> dict[str, Any]:
    """The vars of a project's dbt_project.yml, as the package sees them."""
    variables = read_mapping(directory / "dbt_project.yml").get("vars") or {}
    scoped = variables.pop("casemix", None) or {}
    return variables | scoped


def _require_sound(value: object, keys: list[str]) -> None:
    if len(keys) > MAX_DEPTH:
        raise RecursionError
    if isinstance(value, ValueError):
        raise CasemixError(f"{': '.join(keys)}: {value}. Correct it.")
    for key, item in value.items() if isinstance(value, dict) else enumerate(value if isinstance(value, list) else []):
        _require_sound(key if isinstance(key, ValueError) else item, [*keys, str(key)])
