"""Rebuild what `dbt build` must know of the specs, as seeds: cd python && python -m tools.build_spec_seeds"""

from casemix.specs.features import registry
from casemix.specs.merging import KEYS, read_specs
from casemix.specs.schema import Horizon
from tools.seed_files import SEEDS, write_csv


def shipped_models() -> list[dict[str, str]]:
    return [
        {
            "model_name": name,
            "description": spec.description.replace("'", "\N{RIGHT SINGLE QUOTATION MARK}"),
            "grain": spec.grain,
            "outcome": spec.outcome.of if isinstance(spec.outcome, Horizon) else spec.outcome,
            "death_within_days": str(spec.outcome.death_within_days if isinstance(spec.outcome, Horizon) else 0),
            "compare_hospitals": str(spec.compare_hospitals).lower(),
            "min_events": str(spec.min_events),
            "needs": "; ".join(spec.needs),
        }
        for name, spec in read_specs({}).items()
        if spec
    ]


def feature_names() -> list[dict[str, str]]:
    listed = registry()
    names = {*listed["stay"], *listed["surgery"], *listed["item_sets"], *listed["reserved"]}
    return [{"feature_name": name} for name in sorted(names)]


def spec_keys() -> list[dict[str, str]]:
    return [{"spec_key": key} for key in KEYS]


SEEDS_AND_ROWS = {
    SEEDS / "specs" / "casemix_shipped_models.csv": shipped_models,
    SEEDS / "specs" / "casemix_feature_names.csv": feature_names,
    SEEDS / "specs" / "casemix_spec_keys.csv": spec_keys,
}

if __name__ == "__main__":
    for seed, build in SEEDS_AND_ROWS.items():
        rows = build()
        write_csv(seed, list(rows[0]), (list(row.values()) for row in rows))
