import os

import pytest
from hypothesis import settings

from support.consumer import Consumer
from support.quick_dbt import speed_up_dbt

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if item.get_closest_marker("slow_on_postgres") and "[postgres" in item.name:
            item.add_marker("slow")
    # The longest module goes first, so that the other worker is not left idle at the end.
    items.sort(key=lambda item: "test_warehouses.py" not in item.nodeid)
    speed_up_dbt()


@pytest.fixture(scope="module", params=os.environ.get("CASEMIX_TEST_WAREHOUSES", "duckdb,postgres").split(","))
def warehouse(request):
    return request.param


@pytest.fixture(scope="module")
def new_consumer(tmp_path_factory):
    """Makes consumers that last for a module: new_consumer("duckdb", {"encounters": frame}, casemix_x=1)."""
    made = []

    def make(warehouse, tables, **variables):
        made.append(Consumer(tmp_path_factory.mktemp("consumer"), warehouse, tables, **variables))
        return made[-1]

    yield make
    for consumer in made:
        consumer.warehouse.drop()
