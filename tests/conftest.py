import pytest
from hypothesis import settings

pytest.register_assert_rewrite(
    "tests.browsing", "tests.processes", "tests.serving", "tests.faults.school"
)
pytest_plugins = ["tests.fixtures", "tests.browsing"]

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
