import pytest

from accounts.errors import Refused
from accounts.versions import Conflict
from grading.feedback.content import Edits, Met
from grading.models import Job, Release, Score
from grading.queue import claiming
from grading.review import services as reviews
from grading.review.state import marking_of, markings, released_feedback
from grading.review.status import Status
from grading.scorers.learners import Learner
from grading.submissions.services import Work, hand_in
from mlcore.findings import Answer, Flag
from tests.making import confirm, make_assessed, note

pytestmark = pytest.mark.services


def test_a_submission_goes_from_review_to_release_and_back(submission, teacher):
    assert marking_of(submission).status == Status.TO_REVIEW
    with pytest.raises(Refused, match="Confirm a score"):
        reviews.release(submission=submission, by=teacher)
    confirm(submission, 2)
    assert marking_of(submission).status == Status.CONFIRMED
    reviews.release(submission=submission, by=teacher)
    assert marking_of(submission).status == Status.RELEASED
    reviews.withdraw(submission=submission, by=teacher)
    assert [event.description for event in submission.events.all()] == [
        "Use of evidence: 2 confirmed",
        "Released: Use of evidence 2",
        "Release taken back",
    ]


def test_a_release_keeps_what_was_released(submission, teacher):
    reviews.save_edits(submission=submission, by=teacher, edits=Edits(comment="Good start"))
    confirm(submission, 2)
    reviews.release(submission=submission, by=teacher)
    reviews.save_edits(submission=submission, by=teacher, edits=Edits(comment="Second thoughts"))
    confirm(submission, 4)

    feedback = released_feedback(Release.objects.get())
    assert (feedback.comment, feedback.levels[0].score) == ("Good start", 2)
    assert feedback.levels[0].description == "Vague"
    assert marking_of(submission).release.outdated


@pytest.mark.parametrize("score", [5, -1, 2.5, float("nan"), float("inf")])
def test_a_score_off_the_scale_is_refused(submission, score):
    with pytest.raises(Refused, match="not on the scale 0–4"):
        confirm(submission, score)
    assert not Score.objects.exists()


def test_a_stale_page_gets_a_conflict(submission, teacher):
    reviews.save_edits(submission=submission, by=teacher, edits=Edits(comment="A"), version=0)
    with pytest.raises(Conflict, match="Owner changed"):
        reviews.save_edits(submission=submission, by=teacher, edits=Edits(comment="B"), version=0)
    assert marking_of(submission).edits.comment == "A"


def test_agreement_keeps_the_suggestion_that_the_teacher_first_saw(submission, assignment):
    key = assignment.version.rubric[0].key
    confirm(submission, 1, seen={key: 2})
    confirm(submission, 4)
    assert Score.objects.values_list("value", "suggested").get() == (4, 2)


def test_a_span_outside_the_essay_is_refused(submission, teacher):
    with pytest.raises(Refused, match="outside the essay"):
        edits = Edits(annotations=(note("Hm", 5, 9999),))
        reviews.save_edits(submission=submission, by=teacher, edits=edits)


def test_automatic_feedback_holds_nothing_of_the_teachers(submission, assignment, teacher):
    key = assignment.version.requirement_list[1].key
    edits = Edits(comment="Private").judged(key, Met.PARTLY, [(0, 5)])
    reviews.save_edits(submission=submission, by=teacher, edits=edits)
    confirm(submission)
    marking = marking_of(submission)
    automatic = marking.automatic_feedback()
    assert (automatic.comment, automatic.levels, automatic.requirements[1].met) == ("", (), Met.NO)
    assert marking.feedback().requirements[1].met == Met.PARTLY


def test_bulk_acceptance_leaves_the_doubtful_and_teaches_nothing(assignment, students, teacher):
    plain = make_assessed(assignment, students[0])
    make_assessed(assignment, students[1], flags=(Flag("repetition", "It repeats itself."),))
    make_assessed(assignment, students[2], answers=(Answer(True, 0.5, 0, 5, unsure=True),) * 2)

    assert reviews.accept_in_bulk(candidates=markings(assignment), by=teacher) == 1
    assert Score.objects.values_list("review__submission", "how").get() == (plain.pk, "bulk")
    learner = Learner.of(assignment, assignment.version.rubric[0].key)
    assert learner.examples() == {}
    confirm(plain)
    assert list(learner.examples()) == [plain.pk]


@pytest.mark.services
def test_bulk_acceptance_passes_over_what_changed_meanwhile(
    assignment, students, teacher, monkeypatch
):
    monkeypatch.setattr("grading.review.batches._AT_ONCE", 2)
    scored, deleted, plain = (make_assessed(assignment, student) for student in students[:3])
    seen = markings(assignment)
    confirm(scored, 1)
    deleted.delete()

    assert reviews.accept_in_bulk(candidates=seen, by=teacher) == 1
    hows = dict(Score.objects.values_list("review__submission", "how"))
    assert hows == {scored.pk: "teacher", plain.pk: "bulk"}


def test_releasing_all_waits_for_an_essay_that_came_with_its_score(assignment, students, teacher):
    confirm(hand_in(assignment=assignment, student=students[0], work=Work("Not read yet.")))
    assert reviews.release_all(candidates=markings(assignment), by=teacher) == 0
    claiming.fail(Job.objects.filter(kind="assess"), "It broke.")
    assert reviews.release_all(candidates=markings(assignment), by=teacher) == 1


def test_a_release_made_before_grading_is_offered_again_after_it(assignment, students, teacher):
    essay = hand_in(assignment=assignment, student=students[0], work=Work("Not read yet."))
    confirm(essay)
    reviews.release(submission=essay, by=teacher)
    assert reviews.release_all(candidates=markings(assignment), by=teacher) == 0
    claiming.cancel("assess", [essay.pk])
    offers = [reviews.release_all(candidates=markings(assignment), by=teacher) for _ in range(2)]
    assert offers == [1, 0]
