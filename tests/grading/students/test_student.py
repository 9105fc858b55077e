from dataclasses import replace

import pytest
from django.test import Client
from django.urls import reverse

from accounts.codes import issue_code, student_for
from accounts.errors import Refused
from accounts.models import Student, User
from assignments.files import store_file
from assignments.models import StoredFile
from assignments.prompts import CriterionSpec
from grading.feedback.annotations import STEP, Annotation
from grading.feedback.content import Edits, Met
from grading.models import Job, Suggestion, TrainedScorer
from grading.review import services as reviews
from grading.review.state import marking_of
from grading.scorers.learners import Learner
from grading.students.accommodations import accommodations_version, set_excused, set_waivers
from mlcore.task import Basis
from tests.making import SPEC, confirm, make_assessed, make_assignment, make_class, student_user

NONE = accommodations_version(False, ())


def signed_in(user):
    client = Client()
    client.force_login(user)
    return client


def act(client, route, student, *ids, **data):
    return client.post(reverse(route, args=[student.pk, *ids]), data, follow=True)


def test_editing_details_keeps_the_code(owner_client, students):
    code = issue_code(student=students[0])
    act(owner_client, "student", students[0], name="Ana R. Rivera", email="ana@school.example")
    assert student_for(code).name == "Ana R. Rivera"


@pytest.mark.services
def test_a_waiver_and_an_excusal_are_set_and_cleared(owner_client, assignment, submission):
    student, key = submission.student, assignment.version.requirement_list[1].key
    Job.objects.all().delete()
    act(
        owner_client,
        "student-accommodate",
        student,
        assignment.pk,
        waived=key,
        excused="on",
        version=NONE,
    )
    feedback = marking_of(submission).feedback()
    assert feedback.requirements[1].met == Met.WAIVED
    assert not any("counterargument" in step.text for step in feedback.steps)
    assert assignment.excusals.get().student == student
    assert Job.objects.get().kind == "refresh"

    act(owner_client, "student-accommodate", student, assignment.pk, version=NONE)
    assert assignment.waivers.exists()  # that page was out of date
    [row] = owner_client.get(reverse("student", args=[student.pk])).context["history"]
    act(owner_client, "student-accommodate", student, assignment.pk, version=row["version"])
    assert not assignment.waivers.exists()
    assert not assignment.excusals.exists()


def test_a_waiver_after_release_offers_a_new_release(assignment, submission, teacher):
    confirm(submission)
    reviews.release(submission=submission, by=teacher)
    keys = [assignment.version.requirement_list[1].key]
    set_waivers(assignment=assignment, student=submission.student, keys=keys)
    assert marking_of(submission).release.outdated


def test_accommodations_must_fit_the_assignment(assignment, students, outsider):
    with pytest.raises(Refused, match="not part of"):
        set_waivers(assignment=assignment, student=students[0], keys=["nonsense"])
    stranger = make_class(outsider).students.first()
    with pytest.raises(Refused, match="not set for"):
        set_excused(assignment=assignment, student=stranger, excused=True)


@pytest.mark.services
def test_machine_scores_off_removes_suggestions_and_what_was_learnt(
    owner_client, assignment, submission, students
):
    classmates = make_assessed(assignment, students[1])
    confirm(submission)
    learner = Learner.of(assignment, assignment.version.rubric[0].key)
    scorer = learner.prompt.scorers.create(
        teacher=assignment.teacher,
        criterion_key=learner.criterion_key,
        weights=store_file(name="weights", data=b"learnt"),
    )
    scorer.learnt_from.add(submission)

    act(owner_client, "student-machine-scores", submission.student, turn="off")
    assert Suggestion.objects.get().assessment.current_for == classmates
    assert not (TrainedScorer.objects.exists() or StoredFile.objects.exists())
    assert not learner.scores().exists()
    assert marking_of(submission).confirmed

    Job.objects.all().delete()
    act(owner_client, "student-machine-scores", submission.student, turn="on")
    assert learner.scores().exists()
    assert Job.objects.get().kind == "refresh"


@pytest.mark.services
def test_a_moved_student_and_their_new_teacher_keep_the_history(
    owner_client, assignment, submission, teacher, outsider
):
    student, new_class = submission.student, make_class(outsider, names=())
    pupil, new_teacher = signed_in(student_user(student)), signed_in(outsider)
    reviews.save_edits(submission=submission, by=teacher, edits=Edits(comment="Well argued"))
    confirm(submission)
    reviews.release(submission=submission, by=teacher)
    reviews.save_edits(submission=submission, by=teacher, edits=Edits(comment="Not yet out"))
    act(owner_client, "student-move", student, to=new_class.pk)

    draft = reverse("student-draft", args=[student.pk, submission.pk])
    assert draft in new_teacher.get(reverse("student", args=[student.pk])).text
    assert "Well argued" in new_teacher.get(draft).text
    assert "Well argued" in pupil.get(reverse("my-assignment", args=[assignment.pk])).text
    assert act(new_teacher, "student-accommodate", student, assignment.pk).status_code == 404
    assert owner_client.get(reverse("student", args=[student.pk])).status_code == 404
    assert owner_client.get(reverse("review", args=[submission.pk])).status_code == 200


@pytest.mark.services
def test_removal_deletes_only_a_student_with_no_work(
    owner_client, assignment, submission, students
):
    wrote, typing, idle = students
    typing.working_drafts.create(assignment=assignment, text="Half done")
    issued = [issue_code(student=student) for student in students]
    assert "Their work is kept" in act(owner_client, "student-remove", wrote).text
    act(owner_client, "student-remove", typing)
    act(owner_client, "student-remove", idle)

    assert not assignment.classroom.students.exists()
    leavers = assignment.teacher.classrooms.get(archived=True)
    assert list(Student.objects.all()) == list(leavers.students.all()) == [wrote, typing]
    assert assignment.submissions.get() == submission
    assert not any(map(student_for, issued))
    assert not User.objects.filter(role="student").exists()


def test_a_waiver_after_marking_warns_recounts_and_drops_its_step(visit, classroom, students):
    share = CriterionSpec("Task", 0, 100, basis=Basis.REQUIREMENTS)
    assignment = make_assignment(classroom, replace(SPEC, criteria=(share,)))
    draft = make_assessed(assignment, students[0], suggested=50)
    Suggestion.objects.update(model="requirements")
    asked = marking_of(draft).feedback().steps[0]
    steps = (asked, Annotation(STEP, text="Skip “Give a counterargument”."))
    reviews.save_edits(
        submission=draft, by=assignment.teacher, edits=Edits().with_only(STEP, steps)
    )
    confirm(draft, 50)

    missing = assignment.version.requirement_list[1].key
    page = visit("student-accommodate", students[0], assignment, waived=missing, version=NONE)
    assert "Their score was given before this change" in page.text
    marking = marking_of(draft)
    assert [score.value for score in marking.scores.values()] == [50]
    assert [suggestion.score for suggestion in marking.suggestions.values()] == [100]
    assert marking.feedback().steps == steps[1:]


def test_an_excusal_shows_over_an_essay(visit, submission):
    assignment = submission.assignment
    assignment.excusals.create(student=submission.student)
    [(_, [cell]), *_] = visit("class", assignment.classroom).context["grid"]
    assert (cell.label, cell.url) == ("Excused", reverse("review", args=[submission.pk]))
    assert "This student is excused" in visit("review", submission).text
