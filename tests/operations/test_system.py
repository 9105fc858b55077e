"""The System tab, the health routes, regrading after an upgrade, and the logs."""

import logging
from datetime import timedelta

import pytest
from django.db.migrations.recorder import MigrationRecorder
from django.urls import reverse
from django.utils import timezone

from accounts.errors import Refused
from accounts.links import password_path
from grading.models import Assessment, Job, Lane, Worker
from grading.queue import claiming
from lti.keys import current_key
from mlcore.hub import ModelSettings
from mlcore.pipeline.versions import step_versions
from sourcemark.commands.migrate import migrate
from sourcemark.web.logs import PrivateFormatter
from tests import making
from tests.operations.tables import contents

pytestmark = pytest.mark.services


def test_the_system_tab_says_what_is_not_running(as_admin):
    def page():
        return as_admin.get(reverse("system")).text

    now = timezone.now()
    Worker.objects.create(name="gone", lanes=["training"], seen_at=now - timedelta(minutes=5))
    worker = Worker.objects.create(
        name="a:1", lanes=["drafts", "grading", "reading"], has_model={"big": False}, seen_at=now
    )
    assert "No worker takes the training queue" in page()
    assert "No worker takes the grading queue" not in page()
    assert "The scheduler is not running" in page()
    assert "Not downloaded</span> big" in page()

    worker.lanes = Lane.values
    worker.save()
    Worker.objects.create(name="a:2", lanes=[], seen_at=now)
    assert "Everything is running" in page()


def test_failures_are_grouped_without_names_and_can_be_retried(school, as_admin):
    for subject in (901, 902):
        claiming.enqueue("assess", subject, assignment=school)
    claiming.enqueue("train", 1, lane="training")
    claiming.fail(Job.objects.all(), "It <b>broke</b>.")
    response = as_admin.get(reverse("system"))
    training, essays = response.context["failures"]
    assert (training["count"], essays["count"]) == (1, 3)
    assert "It &lt;b&gt;broke" in response.text
    assert "Zhang" not in response.text

    failed, url = Job.objects.filter(state=claiming.FAILED), reverse("system-retry")
    for choice, left in (("²", 4), ("9" * 5000, 4), (essays["first"], 1), ("", 0)):
        as_admin.post(url, {"like": choice})
        assert failed.count() == left


def test_ready_needs_a_migrated_database_and_health_needs_none(
    db, client, django_assert_num_queries
):
    assert client.get("/ready/").status_code == 200
    MigrationRecorder.Migration.objects.filter(app="grading").delete()
    assert client.get("/ready/").status_code == 503
    with django_assert_num_queries(0):
        assert client.get("/health/").status_code == 200


def test_a_database_from_a_later_release_is_left_alone(db):
    MigrationRecorder.Migration.objects.create(app="grading", name="9999_later")
    with pytest.raises(Refused, match="later release"):
        migrate()


def test_an_upgrade_reads_outdated_essays_again_and_touches_no_review(assignment, students):
    current = step_versions(ModelSettings())
    old = making.make_assessed(assignment, students[0], versions=current | {"flags": "older"})
    making.make_assessed(assignment, students[1], versions=current)
    making.confirm(old, 1)
    current_key()  # as any installation has, from its first `migrate`
    before = contents()
    migrate()
    migrate()
    assert Job.objects.get(kind="assess", priority=claiming.SPARE_TIME).subject == old.pk
    assert {name for name, rows in contents().items() if rows != before[name]} == {"grading.Job"}
    assert Assessment.objects.filter(current_for=old).exists()


def test_an_error_is_logged_by_its_route_without_the_link_or_the_message(
    teacher, client, caplog, monkeypatch
):
    def broken(*arguments, **options):
        raise KeyError(teacher.name)

    link = password_path(user=teacher)
    monkeypatch.setattr("accounts.links.digest", broken)
    client.raise_request_exception = False
    assert client.get(link).status_code == 500
    logging.getLogger("waitress").error(f"Exception while serving {link}")
    page, server = map(PrivateFormatter().format, caplog.records)
    assert page.startswith("500 at /welcome/<slug:secret>/")
    assert page.endswith("builtins.KeyError")
    assert teacher.name not in page
    assert server == "Exception while serving a page"
