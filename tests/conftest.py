import gc

import pytest
from hypothesis import settings

pytest.register_assert_rewrite(
    "tests.browsing", "tests.processes", "tests.serving", "tests.faults.school"
)
pytest_plugins = ["tests.fixtures", "tests.browsing"]

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

# By default a tenth of the time goes on searching Django's and torch's objects for garbage.
gc.set_threshold(50_000, 10, 10)
