"""Where the dbt package is, and copies of it for a project."""

import shutil
from pathlib import Path

PACKAGE_COPY = "casemix_package"
PACKAGE_PARTS = ("dbt_project.yml", "macros", "models", "seeds", "tests", "analyses")


def package_folder() -> Path:
    """The dbt package: inside a wheel, or else the checkout that this file is in."""
    bundled = Path(__file__).parents[1] / "dbt_package"
    return bundled if bundled.is_dir() else Path(__file__).parents[3]


def copy_package(copy: Path) -> None:
    copy.mkdir(parents=True)
    for source in filter(Path.exists, (package_folder() / part for part in PACKAGE_PARTS)):
        (shutil.copytree if source.is_dir() else shutil.copy)(source, copy / source.name)
