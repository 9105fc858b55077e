import io
import time
import zipfile

import pytest
from django.urls import reverse

from accounts.enrolments import separate
from accounts.models import Student
from grading.exports.grades import set_conversion
from grading.feedback.content import Edits
from grading.models import Job, Lane
from grading.review import services as reviews
from grading.review.state import marking_of
from lti import rosters, sending
from lti.models import Activity, Grade, Newcomer
from sourcemark.privacy.erasure import erase_student
from sourcemark.privacy.export import export_student
from tests.lti.lms import RESULTS, Mark, Person
from tests.making import ESSAY, confirm, make_assessed, run_jobs

both = pytest.mark.parametrize("family", ["canvas", "moodle"])


@pytest.fixture
def essay(activity):
    return make_assessed(activity.assignment, Student.objects.get(name="Ana Rivera"))


def release(essay, score=3, comment="Well argued."):
    teacher = essay.assignment.teacher
    reviews.save_edits(submission=essay, by=teacher, edits=Edits(comment=comment))
    confirm(essay, score)
    reviews.release(submission=essay, by=teacher)


def send():
    Job.objects.update(not_before=None)
    run_jobs(Lane.READING)


def table(client, essay):
    return client.get(reverse("assignment", args=[essay.assignment_id])).text


def has(lms):
    mark = lms.gradebook["2"]
    return mark.score, mark.comments, mark.attempts


@both
def test_only_a_release_is_sent_and_its_comment_arrives_once(essay, lms, owner_client):
    confirm(essay, 1)
    owner_client.post(reverse("lti-send", args=[essay.assignment_id]))
    send()
    assert lms.gradebook == {}

    release(essay)
    confirm(essay, 1)  # changed since, and not released
    assert ">Waiting<" in table(owner_client, essay)
    send()
    assert has(lms) == (75, ["Well argued."], 0)
    assert ">Sent<" in table(owner_client, essay)
    for score in (4, 4, 0):  # within a second, which Moodle would take for no later
        release(essay, score)
        send()
        assert has(lms) == (25 * score, ["Well argued."], 0)
    assert lms.calls.count("scores") == 3


@both
@pytest.mark.parametrize("readable", [True, False])
def test_a_retry_after_a_lost_answer_adds_no_second_comment(essay, activity, lms, readable):
    if not readable:
        lms.scopes.remove(RESULTS)
    lms.faults = {"token": [503], "scores": [503, "answer lost"]}
    release(essay)
    for _ in range(3):
        send()
        assert Grade.objects.get().state == "waiting"
    send()
    grade = Grade.objects.get()
    assert (grade.state, has(lms)) == ("sent", (75, ["Well argued."], 0))
    assert ("may not have arrived" in grade.reason) == (lms.canvas and not readable)
    assert not Job.objects.filter(kind="send_grades").exists()


@pytest.mark.parametrize("family", ["canvas"])
def test_a_comment_that_never_arrived_is_sent_with_the_retry(essay, lms):
    lms.faults["scores"] = [502]
    release(essay)
    send()
    send()
    assert has(lms) == (75, ["Well argued."], 0)


@both
def test_a_late_retry_replaces_no_newer_grade(essay, lms, owner_client):
    lms.faults["scores"] = [503, 503]
    release(essay, 1, "First thoughts.")
    send()
    release(essay, 2)
    send()
    lms.gradebook["2"] = Mark(90, timestamp=time.time() + 60)  # typed into the LMS meanwhile
    send()
    assert has(lms) == (90, [], 0)
    page = table(owner_client, essay)
    assert ">Refused<" in page and "timestamp" in page


@pytest.mark.services
def test_an_earlier_draft_does_not_replace_a_later_one(essay, lms, owner_client):
    later = make_assessed(essay.assignment, essay.student, f"{ESSAY} More.")
    release(later, 4)
    send()
    reviews.withdraw(submission=later, by=essay.assignment.teacher)
    release(essay, 1)
    owner_client.post(reverse("lti-send", args=[essay.assignment_id]))
    send()
    assert has(lms)[0] == 100


@pytest.mark.parametrize("family", ["canvas"])
def test_a_refusal_gives_the_platforms_reason_until_it_is_sent_again(essay, lms, owner_client):
    lms.published = False
    release(essay)
    send()
    assert "Canvas answered 422: This assignment is still unpublished" in table(owner_client, essay)
    lms.published = True
    owner_client.post(reverse("lti-send", args=[essay.assignment_id]))
    send()
    assert has(lms) == (75, ["Well argued."], 0)
    assert "Send them now" not in table(owner_client, essay)

    set_conversion(assignment=essay.assignment, points=100, grades={3: 85})
    assert "Changed since it was sent" in table(owner_client, essay)
    owner_client.post(reverse("lti-send", args=[essay.assignment_id]))
    send()
    assert has(lms) == (85, ["Well argued."], 0)


def test_retries_end_and_one_students_trouble_holds_up_no_other(essay, lms, monkeypatch):
    monkeypatch.setattr(sending, "DELAYS", (5,))
    lms.faults["scores"] = [503, None, 503]
    release(essay)
    release(make_assessed(essay.assignment, Student.objects.get(name="Ben O'Neil")))
    run_jobs(Lane.READING)
    assert list(lms.gradebook) == ["3"] and Job.objects.get(kind="send_grades").not_before
    send()
    assert Grade.objects.get(student=essay.student).state == "refused"


def test_taking_back_stops_what_waits_and_says_what_stays(essay, lms, owner_client):
    def take_back():
        seen = {"version": marking_of(essay).version}
        return owner_client.post(reverse("withdraw", args=[essay.pk]), seen, follow=True).text

    release(essay)
    assert "gradebook until" not in take_back()
    send()
    assert lms.gradebook == {}

    release(essay)
    send()
    said = take_back()
    assert "grade of 75 out of 100 stays in the Moodle gradebook, with its comment" in said
    send()
    assert has(lms) == (75, ["Well argued."], 0)
    assert "75 out of 100 stays in the gradebook" in table(owner_client, essay)


def test_a_waiting_grade_is_not_sent_once_its_student_is_excused(essay, lms):
    release(essay)
    essay.assignment.excusals.create(student=essay.student)
    send()
    assert lms.gradebook == {}


def test_moving_an_essay_says_whose_grade_stays_in_the_gradebook(essay, lms, owner_client):
    release(essay)
    send()
    ben = Student.objects.get(name="Ben O'Neil")
    url = reverse("submission-text", args=[essay.pk])
    move = {"action": "move", "student": ben.pk}
    move["version"] = owner_client.get(url).context["version"]
    said = owner_client.post(url, move, follow=True).text
    assert "released to Ana Rivera. Their grade of 75 out of 100 stays" in said

    essay.refresh_from_db()
    release(essay, 1)
    send()
    [stays] = reviews.withdraw(submission=essay, by=essay.assignment.teacher)
    assert "25 out of 100" in stays


def test_grades_wait_for_the_first_launch_and_need_a_linked_student(essay, lms, launch, activity):
    Activity.objects.update(link_id="", column_url="")
    release(essay)
    release(make_assessed(essay.assignment, essay.assignment.classroom.students.create(name="Z")))
    send()
    assert lms.gradebook == {}
    launch("1", custom={"activity": activity.key.hex})
    send()
    assert list(lms.gradebook) == ["2"]
    assert "not linked" in Grade.objects.get(state="refused").reason


def test_mending_a_wrong_link_sends_the_grade_to_the_right_person(essay, activity, lms):
    release(essay)
    send()
    separate(student=essay.student)
    lms.people["9"] = Person("Ana Rivera")
    rosters.settle(newcomer=Newcomer(course=activity.course, subject="9"), student=essay.student)
    send()
    assert lms.gradebook["9"].score == 75


def test_export_and_erasure_cover_what_was_sent(essay, lms):
    release(essay)
    export_student(essay.student, exported := io.BytesIO())
    records = zipfile.ZipFile(exported).read("records.json").decode()
    assert "lti.Grade" in records and lms.issuer in records
    erase_student(student=essay.student)
    send()
    assert not (Grade.objects.exists() or lms.gradebook)
