"""A teacher with a class and an assignment, and the people around them."""

import pytest

from accounts.models import Role
from tests import making


@pytest.fixture
def teacher(db):
    return making.make_user("owner")


@pytest.fixture
def outsider(db):
    """A teacher of some other class."""
    return making.make_user("outsider")


@pytest.fixture
def admin(db):
    return making.make_user("admin", Role.ADMIN)


@pytest.fixture
def classroom(teacher):
    return making.make_class(teacher)


@pytest.fixture
def students(classroom):
    return list(classroom.students.all())


@pytest.fixture
def assignment(classroom):
    return making.make_assignment(classroom)


@pytest.fixture
def submission(assignment, students):
    return making.make_assessed(assignment, students[0])


@pytest.fixture
def owner_client(client, teacher):
    client.force_login(teacher)
    return client
