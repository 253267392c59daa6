"""A project's model specs, resolved against what its features were last built from."""

from casemix.specs.features import Inputs
from casemix.specs.merging import read_specs
from casemix.specs.resolving import Resolved, resolve
from casemix.specs.schema import ModelSpec
from casemix.warehouse.project import Project


def declared_specs(project: Project) -> dict[str, ModelSpec | None]:
    """None for a model that is disabled. It needs nothing built."""
    return read_specs(project.macro("setting", name="models"))


def resolved_specs(project: Project) -> dict[str, Resolved]:
    """Every model that is enabled."""
    specs, inputs = declared_specs(project), read_inputs(project)
    return {name: resolve(name, spec, inputs) for name, spec in specs.items() if spec}


def read_inputs(project: Project) -> Inputs:
    built_with = project.macro("built_with")
    code_sets = project.query(f"select distinct code_set from {project.macro('code_lists')} as lists")
    return Inputs(
        contract=project.macro("contract"),
        passthrough_columns=project.macro("passthrough_columns"),
        index_catalog=project.macro("index_catalog"),
        code_sets=sorted(code_sets["code_set"]),
        procedure_systems=list(project.macro("code_shapes")["procedures"]),
        flags=list(project.macro("wide_columns", code_sets=["elixhauser"])["flags"]),
        built_with=built_with,
        corrections=list(project.macro("corrections", built_with=built_with)),
        identifier=lambda name: project.macro("identifier", name=name),
    )
