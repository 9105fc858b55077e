"""An LMS that is registered, and the steps of a launch without a browser."""

from functools import cache

import pytest
from django.http import QueryDict
from django.test import Client
from django.urls import reverse
from pylti1p3.dynamic_registration import generate_key_pair

from accounts.identities import Outsider, connect
from lti.keys import key_set
from lti.models import Platform, ToolKey
from tests.lti.lms import CLIENT, DEPLOYMENT, Lms
from tests.making import make_assignment, make_class

one_key_pair = cache(lambda: generate_key_pair(2048))


@pytest.fixture(scope="session")
def running_lms():
    lms = Lms()
    yield lms
    lms.server.shutdown()


@pytest.fixture
def family():
    return "moodle"


@pytest.fixture
def lms(running_lms, family, db):
    private_pem, public_pem = one_key_pair()
    ToolKey.objects.create(private_pem=private_pem, public_pem=public_pem)
    running_lms.reset(family)
    running_lms.tool_keys = key_set()
    return running_lms


@pytest.fixture
def platform(lms):
    urls = {"login_url": "auth", "token_url": "token", "keys_url": "keys"}
    return Platform.objects.create(
        name=lms.family.title(),
        issuer=lms.issuer,
        client_id=CLIENT,
        deployments=[DEPLOYMENT],
        **{name: f"{lms.url}/{path}" for name, path in urls.items()},
    )


@pytest.fixture
def token_for(lms, platform):
    """Logs in, and returns what the LMS would post back. `changes` replace its claims."""

    def login(client, person, changes=None, signer=None, **link):
        asked = {"iss": lms.issuer, "client_id": CLIENT, "login_hint": person}
        sent = QueryDict(client.post(reverse("lti-login"), asked).url.partition("?")[2])
        claims = lms.claims(person, sent["nonce"], **link) | (changes or {})
        return {"id_token": lms.sign(claims, signer), "state": sent["state"]}

    return login


@pytest.fixture
def launch(token_for):
    """Launches as one of the LMS's people, and returns the page that they end on."""

    def as_person(person, changes=None, client=None, **link):
        client = client or Client()
        posted = token_for(client, person, changes, **link)
        return client.post(reverse("lti-launch"), posted, follow=True)

    return as_person


@pytest.fixture
def tess(lms, teacher):
    """The course's teacher, whose account is connected."""
    connect(user=teacher, outsider=Outsider(lms.issuer, "1"))
    return teacher


@pytest.fixture
def names():
    """Who is on the class list before the LMS is."""
    return ()


@pytest.fixture
def activity(platform, tess, launch, names):
    """An assignment that its teacher has opened from the LMS."""
    assignment = make_assignment(make_class(tess, names), student_drafts=2)
    course = platform.courses.create(context_id="course-1", classroom=assignment.classroom)
    made = course.activities.create(assignment=assignment, link_id="link-1")
    launch("1")
    return type(made).objects.get(pk=made.pk)
