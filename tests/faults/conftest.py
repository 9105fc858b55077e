import os
import sys

import pytest
from django.core.management import call_command

from mlcore.hub import ModelSettings, fetch_model
from tests.faults.school import School, new_assignment


@pytest.fixture(scope="module")
def _school(django_db_setup, django_db_blocker, tmp_path_factory):
    if sys.platform == "win32":
        pytest.skip("The faults are made with POSIX signals.")
    on_servers = os.environ["DATABASE_URL"] or os.environ["REDIS_URL"]
    if on_servers and "TEST_SERVICES" not in os.environ:
        pytest.skip("These tests restart the servers. Run them under .ci/with-services.")
    fetch_model(ModelSettings.from_environment().encoder)
    school = School(tmp_path_factory.mktemp("school"))
    with django_db_blocker.unblock():
        yield school
        school.stop(*school.started)
        call_command("flush", interactive=False, verbosity=0)


@pytest.fixture
def transactional_db(_school):
    """pytest-django's own would empty the tables under the running workers after each test."""


@pytest.fixture
def school(_school, transactional_db, request):
    _school.use_models(real=request.node.get_closest_marker("real_models") is not None)
    for role in ("web", "grader", "reader", "scheduler"):
        _school.start(role)
    seen = _school.log.stat().st_size
    yield _school
    print(_school.log.read_bytes()[seen:].decode())


@pytest.fixture
def assignment(school):
    return new_assignment()
