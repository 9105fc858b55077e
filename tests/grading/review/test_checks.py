import pytest
from django.urls import reverse

from assignments.models import Assignment
from grading.calibration.corrections import corrections
from grading.feedback.content import Edits, Met
from grading.review import services as reviews
from grading.review.checks import open_checks
from grading.review.state import marking_of, markings
from mlcore.findings import Answer
from tests.making import confirm, make_assessed

UNSURE = (Answer(True, 0.55, 0, 32, unsure=True), Answer(False, 0.4, 33, 60, unsure=True))


@pytest.fixture
def essays(assignment, students):
    return [make_assessed(assignment, student, answers=UNSURE) for student in students[:2]]


def verdicts(essay):
    return [line.met for line in marking_of(essay).requirements]


def test_the_table_counts_the_checks_before_a_release(essays, assignment, owner_client):
    confirm(essays[0])
    table = owner_client.get(reverse("assignment", args=[assignment.pk])).text
    assert "4 checks are unresolved" in table
    assert "2 checks on them are unresolved" in table
    reviews.release(submission=essays[0], by=assignment.teacher)
    assert "Settle 2 checks" in owner_client.get(reverse("checks", args=[assignment.pk])).text


def test_checks_are_settled_together_and_a_guess_teaches_nothing(essays, assignment, owner_client):
    url = reverse("checks", args=[assignment.pk])
    shown = owner_client.get(url).context["shown"]
    chosen = next(c for c in open_checks(markings(assignment)) if c.marking.submission == essays[0])
    owner_client.post(url, {"shown": shown, chosen.name: "missing", "guesses": ""})
    assert [verdicts(essay) for essay in essays] == [[Met.NO, Met.NO], [Met.YES, Met.NO]]
    assert marking_of(essays[1]).feedback().main_span(chosen.line.key) == (0, 32)
    assert len(list(corrections(Assignment.objects.all()))) == 1


def test_the_rest_of_a_requirement_take_one_verdict(essays, assignment, owner_client):
    url, key = reverse("checks", args=[assignment.pk]), assignment.version.requirement_list[1].key
    owner_client.post(url, {"shown": owner_client.get(url).context["shown"], f"rest:{key}": "met"})
    assert [verdicts(essay) for essay in essays] == [[Met.UNSURE, Met.YES]] * 2


def test_a_review_that_changed_meanwhile_is_left_alone(essays, assignment, owner_client, teacher):
    url = reverse("checks", args=[assignment.pk])
    shown = owner_client.get(url).context["shown"]
    reviews.save_edits(submission=essays[0], by=teacher, edits=Edits(comment="Since."))
    page = owner_client.post(url, {"shown": shown, "guesses": ""}, follow=True)
    assert "2 changed while you were looking" in page.text
    assert [verdicts(essay) for essay in essays] == [[Met.UNSURE] * 2, [Met.YES, Met.NO]]
