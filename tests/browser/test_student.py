from dataclasses import replace

import pytest
from django.db import transaction
from django.urls import reverse
from playwright.sync_api import expect

from assignments.models import WorkingDraft
from grading.feedback.content import Edits
from grading.models import Assessment, Job
from grading.review import services as reviews
from mlcore.findings import Answer
from tests.browsing import PHONE, check_page
from tests.making import ESSAY, confirm, make_assessed, make_assignment, note, student_user

pytestmark = [pytest.mark.browser, pytest.mark.django_db(transaction=True)]

MORE = " Some farmers disagree, because they lost their fields."


def test_a_student_reads_feedback_and_revises_through_a_lost_connection(
    page_as, classroom, students, teacher
):
    assignment = make_assignment(classroom, student_drafts=3)
    first = make_assessed(assignment, students[0], by_student=True)
    notes = (note("Who do you mean by everyone?", 109, 117),)
    edits = Edits("A clear opinion, Ana. Now think about the other side.", notes)
    reviews.save_edits(submission=first, by=teacher, edits=edits)
    confirm(first)
    reviews.release(submission=first, by=teacher)

    page = page_as(student_user(students[0]))
    page.on("dialog", lambda dialog: dialog.accept())
    page.goto(reverse("my-work"))
    check_page(page, "my-work")
    page.get_by_role("link", name="Beavers").click()
    assert page.locator(".paper").text_content() == ESSAY
    check_page(page, "released")
    page.set_viewport_size(PHONE)
    page.locator("#e1").click()
    expect(page.locator(".explanation")).to_contain_text("cut floods by a third")
    page.locator(".strength").get_by_role("link", name="Show me").press("Enter")
    expect(page.locator("#g1.chosen")).to_be_in_viewport()
    check_page(page, "released-pointing")
    page.keyboard.press("Escape")
    expect(page.locator(".strength a")).to_be_focused()
    page.get_by_role("link", name="Task", exact=True).click()
    check_page(page, "task")

    page.set_viewport_size(PHONE)
    page.get_by_role("link", name="Write your next draft").click()
    editor, status = page.get_by_label("Your draft"), page.locator("#saving")
    assert editor.bounding_box()["y"] < PHONE["height"] / 2
    page.route("**/autosave/", lambda route: route.abort())
    editor.fill(ESSAY + MORE)
    expect(status).to_contain_text("kept on this device")
    page.get_by_role("button", name="Hand in and get feedback").click()
    check_page(page, "write")
    assert assignment.submissions.count() == 1
    page.reload()
    expect(editor).to_have_value(ESSAY + MORE)
    page.unroute("**/autosave/")
    expect(status).to_have_text("Saved")
    assert WorkingDraft.objects.get().text == ESSAY + MORE
    assert page.evaluate("localStorage.length") == 0

    WorkingDraft.objects.update(text=ESSAY)  # from another device
    editor.fill(MORE.strip())
    expect(page.get_by_role("region", name="The other version")).to_have_text(ESSAY)
    check_page(page, "write-two-versions")
    page.reload()  # the other way round: the server's is in the box, and this device's is shown
    expect(page.get_by_role("region", name="The other version")).to_have_text(MORE.strip())
    assert WorkingDraft.objects.get().text == ESSAY
    page.get_by_role("button", name="Keep both").click()
    expect(status).to_have_text("Saved")
    assert WorkingDraft.objects.get().text == f"{MORE.strip()}\n\n{ESSAY}"
    editor.fill(ESSAY + MORE)

    page.get_by_role("button", name="Hand in and get feedback").click()
    expect(page.get_by_text("I’m reading it now")).to_be_visible()
    second = assignment.submissions.get(number=2)
    answers = (Answer(True, 0.9, 0, 32), Answer(True, 0.9, len(ESSAY) + 1, len(ESSAY + MORE)))
    found = replace(first.assessment.findings(second.text), answers=answers)
    with transaction.atomic():  # as the worker would
        Job.objects.all().delete()
        second.revision.assessments.create(
            version=assignment.version, current_for=second, **Assessment.fields_of(found)
        )
    expect(page.get_by_text("This feedback is automatic")).to_be_visible()
    check_page(page, "automatic")
    page.get_by_role("link", name="See what changed").click()
    expect(page.locator(".paper ins")).to_have_text(MORE)
    check_page(page, "changes")

    page = page_as(teacher)
    page.goto(reverse("student", args=[students[0].pk]))
    for summary in page.locator("summary").all():
        summary.click()
    check_page(page, "student")
