"""Adds to a user's YAML as text, so that their comments and layout stay as they are."""

import json
from pathlib import Path

import yaml

from casemix.errors import CasemixError
from casemix.storage.atomic import write_atomically


def wire_seed(project_dir: Path, project_name: str, name: str) -> None:
    path = project_dir / "dbt_project.yml"
    text = path.read_bytes().decode()
    if (edited := with_seed(text, project_name, name)) != text:
        write_atomically(path, edited)


def with_seed(text: str, project_name: str, name: str) -> str:
    """A dbt_project.yml with the var `name` pointed at the seed of that name, unless it sets that var already."""
    project = yaml.safe_load(text)
    variables = project.get("vars") or {}
    if name in variables or name in (variables.get("casemix") or {}):
        return text
    # A ref that names the project is one that a package may make without a warning.
    ref = f"{{{{ ref('{project_name}', '{name}') }}}}"
    edited = with_entry(text, "vars", f"{name}: {json.dumps(ref)}")
    if not parses_as(edited, project | {"vars": variables | {name: ref}}):
        raise CasemixError(f'Could not add a var to dbt_project.yml. Add it under vars yourself: {name}: "{ref}"')
    return edited


def with_entry(text: str, key: str, entry: str) -> str:
    """The YAML with one line added first under the top-level `key`, which is made if need be."""
    newline = "\r\n" if "\r\n" in text else "\n"
    document = yaml.compose(text)
    found = [(name, node) for name, node in (document.value if document else []) if name.value == key]
    if not found:
        return (text.rstrip("\r\n") + newline * 2 if text.strip() else "") + f"{key}:{newline}  {entry}{newline}"
    name, node = found[-1]
    start = node.start_mark.index
    if not node.value or isinstance(node, yaml.ScalarNode):
        text = text[:start] + text[node.end_mark.index :]
        end = (text + newline).index(newline, name.end_mark.index)
        return f"{text[:end]}{newline}  {entry}{text[end:]}"
    if node.flow_style:
        return f"{text[: start + 1]}{entry.removeprefix('- ')}, {text[start + 1 :]}"
    line = text.rindex("\n", 0, start) + 1
    indent = len(text[line:]) - len(text[line:].lstrip(" "))
    return f"{text[:line]}{' ' * indent}{entry}{newline}{text[line:]}"


def parses_as(text: str, expected: object) -> bool:
    try:
        return yaml.safe_load(text) == expected
    except yaml.YAMLError:
        return False
