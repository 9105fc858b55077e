"""Editing a prompt, or changing or deleting an assignment, under other people's work."""

from dataclasses import replace

import pytest

from assignments.models import Assignment
from assignments.prompts import edit_prompt
from assignments.rubrics.saved import change_rubric, save_rubric
from assignments.rubrics.shipped import RUBRICS
from grading.portal.writing import save_working_draft
from grading.setup.assigning import assign
from tests.making import SPEC, make_class

pytestmark = pytest.mark.services

EDITED = replace(SPEC, instructions="Write a poem.")


def instructions(assignment):
    return Assignment.objects.get(pk=assignment.pk).version.instructions


def test_an_edit_leaves_another_teachers_assignment_alone(assignment, teacher, outsider):
    prompt = assignment.version.prompt
    theirs = assign(classroom=make_class(outsider), prompt=prompt, by=outsider)
    assert edit_prompt(prompt=prompt, spec=EDITED, by=teacher).number == 2
    assert instructions(theirs) == SPEC.instructions


def test_an_admins_edit_leaves_the_owners_assignment_alone(assignment, admin):
    edit_prompt(prompt=assignment.version.prompt, spec=EDITED, by=admin)
    assert instructions(assignment) == SPEC.instructions


@pytest.mark.parametrize(("typed", "spec"), [("I think", SPEC), ("", EDITED)])
def test_an_edit_leaves_the_task_under_a_saved_draft_alone(assignment, students, typed, spec):
    save_working_draft(assignment=assignment, student=students[0], text=typed)
    edit_prompt(prompt=assignment.version.prompt, spec=EDITED, by=assignment.teacher)
    assert instructions(assignment) == spec.instructions


def test_unsent_drafts_are_not_deleted_unannounced(visit, assignment, students):
    seen = visit("assignment-settings", assignment).context["versions"]["work"]
    save_working_draft(assignment=assignment, student=students[0], text="I think")
    page = visit("assignment-delete", assignment, sure="on", version=seen)
    assert "Nothing was deleted" in page.text
    assert "1 student has writing that is not handed in" in page.text
    visit("assignment-delete", assignment, sure="on", version=page.context["versions"]["work"])
    assert not Assignment.objects.exists()


def test_a_stale_settings_page_does_not_undo_a_colleagues_change(visit, assignment):
    seen = visit("assignment-settings", assignment).context["versions"]["settings"]
    visit("assignment-settings", assignment, student_drafts=3, version=seen)
    page = visit("assignment-settings", assignment, title="New", student_drafts=0, version=seen)
    assert "Not saved. The settings have changed" in page.text
    assert Assignment.objects.get().student_drafts == 3


def test_a_stale_page_does_not_undo_a_colleagues_language_marks(visit, assignment):
    visit("assignment-language", assignment, showing="off", seen="corrections")
    page = visit("assignment-language", assignment, showing="hints", seen="corrections").text
    assert "Not saved" in page and 'name="seen" value="off"' in page


def test_a_stale_page_does_not_delete_a_rubric_that_has_changed(visit, teacher):
    saved = save_rubric(owner=teacher, rubric=RUBRICS["short"])
    change_rubric(saved=saved, rubric=RUBRICS["argument"], shared=True, by=teacher, version=1)
    page = visit("rubric-delete", saved, version=1).text
    assert "was not deleted" in page and 'name="version" value="2"' in page
    visit("rubric-delete", saved, version=2)
    assert not teacher.rubrics.exists()


def test_a_stale_table_does_not_excuse_a_student_whose_essay_has_come_in(visit, submission):
    page = visit("excuse", submission.assignment, submission.student, excused="on")
    assert "was not excused" in page.text and not submission.assignment.excusals.exists()
