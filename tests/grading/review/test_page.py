from dataclasses import replace

import pytest
from django.urls import reverse

from assignments.files import store_file
from assignments.rubrics.criteria import CriterionSpec
from assignments.rubrics.shipped import RUBRICS
from documents.pictures import Picture
from grading.models import CopyNotice, Job
from grading.queue import claiming
from grading.review.services import release
from grading.review.starter_comments import COMMENTS, starter_comments
from grading.students.accommodations import set_waivers
from grading.submissions.pages import store_pages
from grading.submissions.services import Work, hand_in
from mlcore.findings import Answer, Flag
from mlcore.task import Basis, Trait
from tests.making import SPEC, confirm, make_assessed, make_assignment


@pytest.fixture
def workspace(owner_client):
    return lambda submission: owner_client.get(reverse("review", args=[submission.pk])).text


def test_the_page_explains_its_suggestion_and_records_the_visit(workspace, submission, assignment):
    assignment.main_points = [[0, 0, 39], [0, 40, 94]]
    assignment.save()
    page = workspace(submission)
    for words in (
        *("Suggested 3</strong>, likely 2–3", "General scorer (provisional)", "95% likely met"),
        *("find:</strong> Give a counterargument", "1 used, 1 missed", 'id="e1-source"'),
    ):
        assert words in page
    submission.refresh_from_db()
    assert submission.opened_at


def test_notices_name_no_classmate_while_names_are_hidden(
    owner_client, workspace, assignment, students, submission
):
    flags, answers = (Flag("repetition", "Said twice."),), (Answer(True, 0.5, 0, 5, True),) * 2
    essay = make_assessed(assignment, students[2], flags=flags, answers=answers)
    CopyNotice.objects.create(submission=essay, other=submission, share=0.6)
    for words in ("Said twice.", "Ana Rivera’s</a> share about 60%", "Check this"):
        assert words in workspace(essay)

    owner_client.post(reverse("preferences"), {"hide_names": "on", "hide_suggestions": "on"})
    for words in ("Ana", "Chloé", "Suggested 3", "data-suggested", " checked"):
        assert words not in workspace(essay)
    preview = owner_client.get(reverse("review-preview", args=[essay.pk])).text
    assert "Chloé" not in preview and "Said twice." not in preview


def test_each_missing_suggestion_has_its_reason(workspace, classroom, students):
    criteria = (CriterionSpec("Voice", 0, 3, teacher_only=True), CriterionSpec("Style", 0, 3))
    assignment = make_assignment(classroom, replace(SPEC, criteria=criteria))
    page = workspace(make_assessed(assignment, students[0], suggested=None))
    assert "for the teacher alone" in page and "no basis for a suggestion yet" in page

    students[1].machine_scores = False
    students[1].save()
    assert "Machine scores are off" in workspace(make_assessed(assignment, students[1]))


def test_waiting_says_why_and_a_failure_can_be_retried(
    owner_client, workspace, assignment, students
):
    essay = hand_in(assignment=assignment, student=students[0], work=Work("Some words."))
    jobs = Job.objects.filter(kind="assess")
    jobs.update(message="The model has not been downloaded.")
    assert "The model has not been downloaded." in workspace(essay)
    claiming.fail(jobs, "It broke.")
    assert "could not be graded. It broke." in workspace(essay)
    owner_client.post(reverse("review-retry", args=[essay.pk]))
    assert jobs.get().state == Job.State.WAITING


def test_a_waiver_after_release_can_be_released(workspace, submission, assignment, teacher):
    confirm(submission)
    release(submission=submission, by=teacher)
    assert "Release the changes" not in workspace(submission)
    key = assignment.version.requirement_list[1].key
    set_waivers(assignment=assignment, student=submission.student, keys=[key])
    assert "Release the changes" in workspace(submission)


def test_handwriting_shows_its_picture(workspace, assignment, students):
    work = Work("", original=store_file(name="page.png", data=b"\x89PNG"))
    essay = hand_in(assignment=assignment, student=students[0], work=work)
    store_pages([Picture(b"", 3, 4)], original=work.original, name="a", read={}, submission=essay)
    assert f'src="{reverse("page-picture", args=[essay.pages.get().pk])}"' in workspace(essay)


def test_an_earlier_draft_links_to_the_one_that_counts(workspace, submission, assignment):
    later = make_assessed(assignment, submission.student)
    page = workspace(submission)
    assert "not the draft that counts" in page and reverse("review", args=[later.pk]) in page


@pytest.mark.services
def test_saved_comments_are_each_teachers_own(owner_client, workspace, submission, outsider):
    outsider.saved_comments.create(text="Not mine")
    url = reverse("saved-comments")
    for text in ("Cite <it>", " Cite <it>\n", "Gone"):
        owner_client.post(url, {"text": text})
    for text in ("Gone", "Not mine"):
        owner_client.post(url, {"text": text, "forget": "on"})
    assert owner_client.post(url, {"text": " "}).json() == {"error": "Type a comment first."}
    assert [c.text for c in submission.assignment.teacher.saved_comments.all()] == ["Cite <it>"]
    assert "Cite &lt;it&gt;" in workspace(submission) and "Not mine" not in workspace(submission)
    assert outsider.saved_comments.exists()


def test_the_comment_bank_starts_with_comments_for_each_criterion(workspace, classroom, students):
    criteria = (*RUBRICS["argument"].criteria, CriterionSpec("Flair", 0, 3, basis=Basis.OTHER))
    assignment = make_assignment(classroom, replace(SPEC, criteria=criteria))
    bank = dict(starter_comments(assignment.version.rubric))
    assert len(set(bank.values())) == len(criteria)
    assert "Start a new paragraph" in workspace(make_assessed(assignment, students[0]))
    assert COMMENTS.keys() == set(Trait)
