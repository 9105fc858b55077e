import re
from dataclasses import replace
from datetime import timedelta
from html import unescape

import pytest
from django.urls import reverse
from django.utils import timezone

from assignments.files import store_file
from assignments.library import retire
from assignments.models import Assignment, StoredFile, Submission
from assignments.prompts import ArticleSpec, create_prompt, edit_prompt
from assignments.rubrics.criteria import CriterionSpec
from grading.feedback.content import Edits
from grading.models import Job
from grading.review import services as reviews
from grading.review.state import marking_of
from grading.setup.assigning import change_settings, move_to_latest_version, set_main_points
from mlcore.task import Passage
from tests.making import ARTICLE, SPEC, confirm, make_assessed, make_class

FIRST_SENTENCE = Passage(0, 0, 39)


def post(client, route, assignment, **data):
    drawn = client.get(reverse("assignment-settings", args=[assignment.pk])).context["versions"]
    data.setdefault(
        "version", drawn.get({"main-points": "points", "delete": "work"}.get(route, route), "")
    )
    page = client.post(reverse(f"assignment-{route}", args=[assignment.pk]), data, follow=True)
    return page.text


def points(assignment):
    assignment.refresh_from_db()
    return [assignment.version.task.quote(point) for point in assignment.points]


def test_a_prompt_is_set_for_a_class(owner_client, teacher, classroom, outsider):
    url = reverse("assign", args=[classroom.pk])
    assert "Write a prompt" in owner_client.get(url).text
    mine, theirs = (create_prompt(owner=owner, spec=SPEC) for owner in (teacher, outsider))
    form = {"due_at": "2031-05-01T09:00", "student_drafts": 2}
    assert "Select a valid choice" in owner_client.post(url, {**form, "prompt": theirs.pk}).text
    owner_client.post(url, {**form, "prompt": mine.pk})
    made = Assignment.objects.get()
    assert (made.title, made.student_drafts, made.version.prompt) == ("Beavers", 2, mine)
    assert timezone.localtime(made.due_at).hour == 9


def test_refused_settings_keep_what_was_typed(owner_client, assignment):
    form = {"title": "Week 3", "student_drafts": 1}
    page = post(owner_client, "settings", assignment, due_at="0026-05-01T09:00", **form)
    assert "Check the year" in page
    assert 'value="Week 3"' in page
    post(owner_client, "settings", assignment, **form)
    assert Assignment.objects.get().title == "Week 3"


def test_a_new_due_date_decides_lateness_afresh(assignment, students):
    make_assessed(assignment, students[0], by_student=True)
    for days, late in ((-1, True), (1, False)):
        due = timezone.now() + timedelta(days=days)
        change_settings(
            assignment=assignment, by=assignment.teacher, title="", due_at=due, student_drafts=1
        )
        assert Submission.objects.get().late is late


def test_main_points_are_ticked_or_derived_again(owner_client, assignment):
    frogs = f"0-{ARTICLE.index('Frogs')}"
    page = post(owner_client, "main-points", assignment, point=[frogs, "9-9"])
    assert points(assignment) == ["Frogs and dragonflies now breed there."]
    assert f'value="{frogs}" checked' in page
    assert "main points have changed" in post(owner_client, "main-points", assignment, version=0)
    assert points(assignment)

    Job.objects.all().delete()
    post(owner_client, "main-points", assignment, derive="")
    assert Assignment.objects.get().main_points is None
    assert Job.objects.get().kind == "refresh"


@pytest.mark.services
def test_moving_keeps_reviews_and_warns_of_those_that_reopen(owner_client, submission, teacher):
    assignment = submission.assignment
    set_main_points(assignment=assignment, points=[FIRST_SENTENCE])
    reviews.save_edits(submission=submission, by=teacher, edits=Edits(comment="Good"))
    confirm(submission, 2)
    released = reviews.release(submission=submission, by=teacher).snapshot
    spec = replace(
        SPEC,
        articles=(ArticleSpec("A new opening. " + ARTICLE),),
        criteria=(*SPEC.criteria, CriterionSpec("Style", 1, 3)),
    )
    edit_prompt(prompt=assignment.version.prompt, spec=spec)
    page = owner_client.get(reverse("assignment-settings", args=[assignment.pk])).text
    assert "New criterion: Style, 1–3" in page
    assert "1 confirmed review will reopen" in page

    post(owner_client, "move", assignment)
    marking = marking_of(Submission.objects.get())
    assert [score.value for score in marking.scores.values()] == [2]
    assert (marking.edits.comment, marking.confirmed) == ("Good", False)
    assert marking.release.snapshot == released
    assert marking.job.kind == "assess"
    assert points(assignment) == ["Beavers returned to the valley in 2015."]

    edit_prompt(prompt=assignment.version.prompt, spec=SPEC)
    move_to_latest_version(assignment=assignment, by=teacher)
    assert marking_of(Submission.objects.get()).confirmed


@pytest.mark.services
def test_reuse_copies_settings_and_no_essays(owner_client, submission, teacher, outsider):
    Assignment.objects.update(student_drafts=3, directions="Type here", main_points=[[0, 0, 39]])
    assignment, other = submission.assignment, make_class(teacher, name="8C")
    refusal = post(owner_client, "reuse", assignment, classroom=make_class(outsider).pk)
    assert "Choose another of your classes" in refusal
    post(owner_client, "reuse", assignment, classroom=other.pk)
    copy = other.assignments.get()
    assert (copy.version, copy.student_drafts) == (assignment.version, 3)
    assert (copy.directions, copy.points) == ("Type here", [FIRST_SENTENCE])
    assert not copy.submissions.exists()

    retire(prompt=assignment.version.prompt)
    assert "has been retired" in post(owner_client, "reuse", assignment, classroom=other.pk)


@pytest.mark.services
def test_deleting_needs_confirmation_and_takes_the_files(owner_client, submission):
    Submission.objects.update(original=store_file(name="ana.docx", data=b"essay"))
    assert "Nothing was deleted" in post(owner_client, "delete", submission.assignment)
    assert "is deleted" in post(owner_client, "delete", submission.assignment, sure="on")
    assert [m.objects.count() for m in (Assignment, Submission, StoredFile, Job)] == [0] * 4


def test_an_earlier_versions_page_sets_that_version(owner_client, submission, teacher):
    first, other = submission.assignment.version, make_class(teacher, name="8C")
    edit_prompt(prompt=first.prompt, spec=replace(SPEC, instructions="Should they go?"))
    page = owner_client.get(reverse("prompt", args=[first.prompt_id]), {"version": 1}).text
    [link] = re.findall(r'href="([^"]+)">Set version 1 for 8C', page)
    owner_client.post(unescape(link), {"prompt": first.prompt_id, "student_drafts": 0})
    assert other.assignments.get().version == first
