"""An official release of the diagnosis groups, which overrides ours on the codes that it holds."""

from casemix.storage.seeds import Seed

SEED = Seed(
    "casemix_imported_ccsr",
    "The diagnosis group of each code in an official release. Written by casemix import ccsr.",
    ("code_system", "code", "diagnosis_group"),
    tag="casemix_scores",
)
