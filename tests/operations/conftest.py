import pytest

from tests.operations import sample_school


@pytest.fixture
def school(db):
    """The sample school's assignment."""
    return sample_school.build()[0]


@pytest.fixture
def as_admin(client, admin):
    client.force_login(admin)
    return client
