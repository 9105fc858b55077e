"""A teacher with a class and an assignment, and the people around them."""

import pytest

from accounts.models import Role
from accounts.sso.provider import Provider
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


@pytest.fixture(scope="session")
def sso_issuer():
    from oidc_provider_mock import run_server_in_thread  # slow to import

    with pytest.MonkeyPatch.context() as patch, run_server_in_thread(require_nonce=True) as server:
        patch.setenv("AUTHLIB_INSECURE_TRANSPORT", "1")  # the mock serves plain HTTP
        yield f"http://localhost:{server.server_port}"


@pytest.fixture
def sso(settings, sso_issuer):
    """Single sign-on for school.example, against a mock provider."""
    settings.SSO = Provider(sso_issuer, "sourcemark", "secret", ("school.example",))
    return settings.SSO
