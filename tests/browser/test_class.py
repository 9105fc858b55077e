"""A whole class, from the home page to its release."""

import os
from dataclasses import replace

import pytest
from django.urls import reverse
from playwright.sync_api import expect

from assignments.rubrics.shipped import RUBRICS
from grading.models import Release, Score
from mlcore.findings import Answer, Flag
from tests.browsing import check_page
from tests.making import SPEC, make_assignment, make_class, make_long, student_user

pytestmark = pytest.mark.browser

# The aim is 90 actions for 30 essays. A small class is quicker, and no easier: it bears the same
# actions before the first essay and after the last.
SIZE = int(os.environ.get("CLASS_SIZE", "4"))
COUNT_ACTIONS = """for (const type of ["pointerdown", "keydown"]) {
  addEventListener(type, () => sessionStorage.actions = +(sessionStorage.actions ?? 0) + 1, true);
}"""


def test_a_class_is_reviewed_and_released_in_three_actions_an_essay(page_as, teacher):
    """An action is a click, a key or an answer to a dialog. The teacher agrees with every score."""
    classroom = make_class(teacher, [f"Student {number}" for number in range(1, SIZE + 1)])
    assignment = make_assignment(classroom, replace(SPEC, criteria=RUBRICS["argument"].criteria))
    students = list(classroom.students.all())
    for at, student in enumerate(students):
        flags = (Flag("copied_source", "Much of it is the article’s."),) * (at % 10 == 0)
        answers = (Answer(True, 0.95, 0, 32), Answer(True, 0.6, 33, 92, unsure=at % 3 == 0))
        make_long(assignment, student, flags=flags, answers=answers)
    page, dialogs = page_as(teacher), []
    page.set_viewport_size({"width": 1280, "height": 800})
    page.goto(reverse("assignment", args=[assignment.pk]))
    table = page.get_by_role("region", name="Essays")
    assert table.evaluate("table => table.scrollWidth - table.clientWidth") == 0

    page.add_init_script(COUNT_ACTIONS)
    page.on("dialog", lambda dialog: dialogs.append(dialog.accept()))
    page.goto("/")
    with page.expect_navigation():
        page.get_by_role("link", name="Start marking").click()
    for student in students:
        assert page.title().startswith(f"{student.name} ·")
        with page.expect_navigation():
            page.keyboard.press("c")
    page.get_by_role("link", name=f"{SIZE} to release").click()
    page.get_by_role("link", name="Settle them together").click()
    page.get_by_role("button", name="take the best guess").click()
    expect(page.get_by_text(f"Settled {len(students[::3])} checks")).to_be_visible()
    page.get_by_role("button", name=f"Release all confirmed ({SIZE})").click()
    expect(page.get_by_text(f"Released {SIZE} essays")).to_be_visible()
    actions = int(page.evaluate("sessionStorage.actions")) + len(dialogs)
    print(f"{actions} actions")
    assert SIZE < actions <= 3 * SIZE
    assert Release.objects.count() == SIZE
    assert Score.objects.filter(how="teacher").count() == 5 * SIZE

    page.goto(reverse("insights", args=[assignment.pk]))
    page.get_by_role("link", name="Project or print").click()
    check_page(page, "reteach")
    page = page_as(student_user(students[0]))
    page.goto(reverse("my-progress"))
    check_page(page, "my-progress")
