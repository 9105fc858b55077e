import zipfile
from datetime import timedelta

import pytest
from django.utils import timezone
from playwright.sync_api import expect

from accounts.models import User
from assignments.models import Submission
from grading.models import Job, UploadItem, Worker
from grading.queue import claiming
from sourcemark.models import Retention
from tests.browsing import check_page
from tests.operations import sample_school
from tests.sending import essay, send

pytestmark = [pytest.mark.browser, pytest.mark.django_db(transaction=True)]


def test_an_admin_retries_backs_up_erases_and_sets_a_retention_period(page_as):
    sample_school.build()
    send(Submission.objects.first().assignment, {"Anna Rivera.txt": essay("stray")})
    claiming.fail(Job.objects.all(), claiming.STOPPED)
    soon = timezone.now() + timedelta(seconds=20)
    for name, lanes in (("school:7", ["drafts", "grading"]), ("school:8", ["reading"])):
        has_model = {"reader": True} if "grading" in lanes else {}
        Worker.objects.create(name=name, lanes=lanes, has_model=has_model, seen_at=soon)
    page = page_as(User.objects.get(username="head"))

    page.goto("/manage/system/")
    check_page(page, "system")
    page.get_by_role("button", name="Retry all").click()
    expect(page.get_by_text("Trying 1 again.")).to_be_visible()

    page.get_by_role("link", name="Data").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download a backup").click()
    with zipfile.ZipFile(download.value.path()) as archive:
        assert archive.testzip() is None

    page.get_by_label("Name, email or school ID").fill("ana")
    page.get_by_role("button", name="Find").click()
    erase = page.get_by_role("link", name="Erase Ana Rivera")
    expect(erase).to_be_visible()
    erase_path = erase.get_attribute("href")
    check_page(page, "data")
    page.get_by_role("link", name="Export Ana Rivera").click()
    page.get_by_label("Anna Rivera.txt").check()
    check_page(page, "export")
    page.goto(erase_path)
    page.get_by_label("Anna Rivera.txt").check()
    page.get_by_label("I understand").check()
    check_page(page, "erase")
    page.get_by_role("button", name="Erase this student").click()
    expect(page.get_by_text("have been erased")).to_be_visible()
    assert not UploadItem.objects.filter(name="Anna Rivera.txt").exists()

    Submission.objects.update(created_at=timezone.now() - timedelta(days=800))
    Retention.objects.update(months=24, checked_at=timezone.now() - timedelta(days=700))
    page.reload()
    expect(page.get_by_text("Retention is on hold")).to_be_visible()
    check_page(page, "retention-held")
    page.get_by_label("Months to keep").fill("24")
    page.get_by_role("button", name="Save the period").click()
    expect(page.get_by_text("2 essays are")).to_be_visible()
    check_page(page, "retention")
    page.get_by_role("button", name="Save and delete").click()
    expect(page.get_by_text("The retention period is saved.")).to_be_visible()
