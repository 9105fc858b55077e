"""Real processes meet each fault. They share one installation, since a worker is slow to start."""

import sys
import time
from contextlib import contextmanager
from dataclasses import replace
from threading import Thread

import psutil
import pytest
from django.db import connection
from django.urls import reverse
from django.utils import timezone

from accounts.links import password_path
from assignments.models import Assignment, StoredFile
from assignments.prompts import RequirementSpec
from grading.intake.uploads import accept_upload
from grading.models import Assessment, Job, Lane, Release, Review, Score, Worker
from grading.queue import claiming
from grading.queue.waking import wake_workers
from grading.review.services import release
from grading.review.state import marking_of
from grading.review.status import Status
from grading.submissions.services import Work, correct_text, delete_submission, hand_in
from mlcore.task import RequirementKind
from tests import making
from tests.faults.school import (
    LEASE_SECONDS,
    NAMES,
    assert_graded_once,
    essay,
    files,
    hand_in_all,
    new_assignment,
    settle,
)
from tests.processes import eventually, running


def decisions(submission):
    return [
        list(model.objects.filter(**{path: submission}).values())
        for model, path in (
            (Review, "submission"),
            (Score, "review__submission"),
            (Release, "submission"),
        )
    ]


@pytest.mark.real_models
def test_essays_wait_for_a_missing_model_at_no_cost_and_are_graded_once_it_is_there(school):
    away = school.reader.with_name("away")
    school.stop("grader")
    school.reader.rename(away)
    try:
        school.start("grader")
        for_the_reader = RequirementSpec("State your opinion", kind=RequirementKind.CONTENT)
        assignment = new_assignment(replace(making.SPEC, requirements=(for_the_reader,)))
        hand_in_all(assignment, *["patient"] * 6)
        jobs = assignment.jobs.filter(kind="assess")
        eventually(lambda: jobs.exclude(message="").count() == 6)
        eventually(lambda: len(school.essays_read("patient")) > 3)  # a second try
        eventually(lambda: set(jobs.values_list("state", "attempts")) == {("waiting", 0)})
        page = school.browser(assignment.teacher).get("progress", assignment.pk)
        assert "There is no model in the folder" in page.text
    finally:
        away.rename(school.reader)
    assert_graded_once(assignment, 6)


@pytest.mark.real_models
def test_a_short_draft_is_graded_while_a_long_batch_is_in_hand(school, assignment):
    with school.held_at("bulk", lambda: hand_in_all(assignment, *["bulk"] * 6)):
        other = new_assignment()
        student = other.classroom.students.first()
        draft = hand_in(assignment=other, student=student, work=Work(essay("a")), by_student=True)
        eventually(Assessment.objects.filter(current_for=draft).exists)
        assert len(school.essays_read("bulk")) == 3
    assert_graded_once(assignment, 6)
    assert_graded_once(other, 1)


@pytest.mark.services
def test_a_worker_killed_in_mid_batch_loses_no_essay_and_no_review(school, assignment):
    words = ("one", "killed", "three", "four", "five", "six")
    with school.held_at("killed", lambda: hand_in_all(assignment, *words)) as essays:
        making.confirm(essays[0], 1)
        release(submission=essays[0], by=assignment.teacher)
        decided = decisions(essays[0])
        school.worker("grader").kill()
    settle(assignment)
    assert len(school.essays_read("killed")) == 2
    assert_graded_once(assignment, 6)
    assert decisions(essays[0]) == decided


@pytest.mark.services
def test_a_message_delivered_many_times_grades_each_essay_once(school, assignment):
    hand_in_all(assignment, *["echo"] * 6)
    for _ in range(10):
        wake_workers()
    assert_graded_once(assignment, 6)
    assert len(school.essays_read("echo")) == 6


@pytest.mark.services
def test_a_text_file_and_a_students_file_are_read_while_a_scan_is(school, assignment):
    browser, student = school.browser(assignment.teacher), assignment.classroom.students.last()
    with school.held_at("scan", lambda: browser.upload(assignment, {"scan.pdf": b"%PDF"})):
        photo = {"assignment": assignment, "files": [("photo.png", b"")], "student": student}
        with school.held_at("photo", lambda: accept_upload(by=assignment.teacher, **photo)):
            browser.upload(assignment, files("typed"))
            eventually(assignment.submissions.exists)
    assert_graded_once(assignment, 1)


@pytest.mark.services
def test_deleting_or_editing_an_essay_while_it_is_graded(school, assignment):
    words = ("deleted", "edited", "bystander", "four", "five")  # the first three are one batch
    with school.held_at("edited", lambda: hand_in_all(assignment, *words)) as essays:
        stale = essays[1].revision
        delete_submission(submission=essays[0])
        correct_text(submission=essays[1], by=assignment.teacher, text=essay("corrected"))
    assert_graded_once(assignment, 4)
    assert not stale.assessments.exists()
    assert len(school.essays_read("corrected")) == len(school.essays_read("bystander")) == 1


@pytest.mark.services
def test_a_teacher_who_works_on_the_essays_being_graded_meets_no_error(school, assignment):
    essays, errors = hand_in_all(assignment, *["busy"] * 4), []

    def work_on(submission):
        try:
            for turn in range(25):
                if turn % 5 == 0:
                    correct_text(submission=submission, by=assignment.teacher, text=essay(turn))
                making.confirm(submission, turn % 4)
        except Exception as error:
            errors.append(error)
        finally:
            connection.close()

    teachers = [Thread(target=work_on, args=[submission]) for submission in essays]
    for teacher in teachers:
        teacher.start()
    for teacher in teachers:
        teacher.join()
    assert errors == []
    assert_graded_once(assignment, 4)


@pytest.mark.services
def test_an_upload_while_the_broker_is_down_is_graded_all_the_same(school, assignment):
    browser = school.browser(assignment.teacher)
    settle(assignment)
    with school.broker_down():
        assert browser.upload(assignment, files(*["outage"] * 3)).status_code == 200
        assert browser.get("ready").status_code == 200
        assert assignment.uploads.count() == 1
        assert_graded_once(assignment, 3)


@pytest.mark.services
def test_the_broker_restarts_empty_in_mid_batch(school, assignment):
    other = new_assignment()
    with school.held_at("emptied", lambda: hand_in_all(assignment, *["emptied"] * 6)):
        school.browser(other.teacher).upload(other, files("a", "b"))
        with school.broker_down():
            pass
    assert_graded_once(assignment, 6)
    assert_graded_once(other, 2)
    later = new_assignment()
    school.browser(later.teacher).upload(later, files("a"))
    assert_graded_once(later, 1)


@pytest.mark.services
def test_every_idle_worker_hears_of_new_work_after_the_broker_restarts(school):
    """They look unasked only every four minutes, so each must have been woken."""
    roles = ("trainer", "second trainer")
    school.stop("scheduler")  # its lease is far shorter than theirs
    for role in roles:
        school.start(role, SOURCEMARK_LEASE_SECONDS=1000)
    running_jobs = Job.objects.filter(kind="train", state=claiming.RUNNING)

    def both_hear():
        wake_workers()  # again, since one may still be connecting
        return running_jobs.count() == 2

    wire = school.folder / "hold-training"
    for subjects in ((10, 11), (12, 13)):
        wire.touch()
        for subject in subjects:
            claiming.enqueue("train", subject, lane=Lane.TRAINING)
        eventually(both_hear)
        with school.broker_down():
            wire.unlink()
            eventually(lambda: not running_jobs.exists())
    school.stop(*roles)


@pytest.mark.services
def test_the_database_restarts_in_mid_batch(school, assignment):
    browser = school.browser(assignment.teacher)
    words = ["restart"] * 6
    with school.held_at("restart", lambda: hand_in_all(assignment, *words)) as essays:
        making.confirm(essays[0], 1)
        decided = decisions(essays[0])
        with school.database_down():
            if connection.vendor == "postgresql":
                assert browser.get("health").status_code == 200
                assert browser.get("ready").status_code == 503
    assert_graded_once(assignment, 6)
    assert decisions(essays[0]) == decided
    assert school.browser(assignment.teacher).get("assignment", assignment.pk).status_code == 200


@pytest.mark.services
def test_an_essay_that_crashes_the_worker_fails_alone_and_can_be_retried(school, assignment):
    wire = school.wire("crash", "poison")
    essays = hand_in_all(assignment, "one", "poison", "three", "four")
    settle(assignment)
    assert len(school.essays_read("poison")) == claiming.MAX_ATTEMPTS
    statuses = [marking_of(submission).status for submission in essays]
    assert statuses == [Status.TO_REVIEW, Status.FAILED, Status.TO_REVIEW, Status.TO_REVIEW]
    browser = school.browser(assignment.teacher)
    page = browser.get("progress", assignment.pk).text
    assert claiming.STOPPED in page
    assert reverse("retry-failures", args=[assignment.pk]) in page

    wire.unlink()
    browser.post("retry-failures", assignment.pk)
    assert_graded_once(assignment, 4)


@contextmanager
def full_disk(school):
    """The web server can write to no file, and PostgreSQL answers as it does with no space."""
    web = school.started["web"]
    usual = web.rlimit(psutil.RLIMIT_FSIZE)
    web.rlimit(psutil.RLIMIT_FSIZE, (4, usual[1]))
    if postgres := connection.vendor == "postgresql":
        connection.cursor().execute(
            "CREATE FUNCTION no_space() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN"
            " RAISE disk_full USING MESSAGE = 'could not extend file: No space left on device';"
            " END $$; CREATE TRIGGER no_space AFTER INSERT ON grading_unreadfile"
            " FOR EACH ROW EXECUTE FUNCTION no_space(); CREATE TRIGGER no_space"
            " AFTER INSERT ON assignments_revision FOR EACH ROW EXECUTE FUNCTION no_space()"
        )
    try:
        yield
    finally:
        web.rlimit(psutil.RLIMIT_FSIZE, usual)
        if postgres:
            connection.cursor().execute("DROP FUNCTION no_space CASCADE")


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux can limit a running process.")
@pytest.mark.parametrize("padding", [0, 3_000_000], ids=["small", "spooled"])
@pytest.mark.services
def test_an_upload_to_a_full_disk_is_refused_whole_and_can_be_sent_again(
    school, assignment, padding
):
    browser, stored = school.browser(assignment.teacher), StoredFile.objects.count()
    sent = {**files("a", "b"), "Thumbs.db": b"\0" * padding}
    with full_disk(school):
        refusal = browser.upload(assignment, sent)
    assert not refusal.ok
    assert "Nothing was uploaded: the disk" in refusal.text
    assert not assignment.uploads.exists()
    assert StoredFile.objects.count() == stored

    assert browser.upload(assignment, sent).ok
    assert_graded_once(assignment, 2)


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux can limit a running process.")
@pytest.mark.services
def test_a_full_disk_is_named_and_the_students_writing_stays_on_the_page(school, assignment):
    Assignment.objects.filter(pk=assignment.pk).update(student_drafts=2)
    browser = school.browser(making.student_user(assignment.classroom.students.first()))
    draft = {"data": {"text": essay("unsaved"), "used": 0}, "headers": {"Accept": "text/html"}}
    with full_disk(school):
        page = browser.post("my-writing", assignment.pk, **draft)
        if connection.vendor == "sqlite":
            assert browser.get("ready").text == "the disk is full\n"
            autosave = browser.post("my-autosave", assignment.pk, data=draft["data"])
            assert "uses is full" in autosave.json()["error"]
    assert page.status_code == 507
    assert "uses is full" in page.text
    assert essay("unsaved") in page.text
    assert browser.post("my-writing", assignment.pk, **draft).ok
    assert_graded_once(assignment, 1)


def test_a_worker_restarts_to_forget_an_erased_student_once_its_job_is_done(school, assignment):
    browser, reader = school.browser(assignment.teacher), school.worker("reader")
    with school.held_at("Ana", lambda: browser.upload(assignment, files("first"))):
        its_row = Worker.objects.filter(name__endswith=f":{reader.pid}")  # killed ones leave rows
        assert its_row.update(restart_at=timezone.now()) == 1
        eventually(its_row.filter(restart_at=None).exists)
        assert running(reader)
    eventually(lambda: not running(reader))
    assert assignment.submissions.count() == 1


def test_a_run_is_killed_at_its_time_limit_while_grading_goes_on(school, assignment):
    school.start("trainer", SOURCEMARK_TRAINING_SECONDS=1)
    first = school.worker("trainer")
    claiming.enqueue("train", 1, lane=Lane.TRAINING)
    hand_in_all(assignment, "meanwhile")
    job = eventually(Job.objects.filter(kind="train", state=claiming.FAILED).first)
    assert job.message == "This took longer than the limit of 1 seconds."
    eventually(lambda: not running(first))
    assert_graded_once(assignment, 1)

    second = school.worker("trainer")
    (school.folder / "seize").touch()
    claiming.enqueue("train", 1, lane=Lane.TRAINING)
    eventually(lambda: not running(second))
    school.stop("trainer")
    claiming.cancel("train", [1])


def test_a_laptop_that_sleeps_past_the_time_limit_fails_nothing(school):
    school.start("trainer", SOURCEMARK_TRAINING_SECONDS=3)
    (school.folder / "seize").unlink(missing_ok=True)
    laptop = [school.worker("trainer"), school.started["scheduler"]]
    with school.held_at("training", lambda: claiming.enqueue("train", 2, lane=Lane.TRAINING)):
        for process in laptop:
            process.suspend()
        time.sleep(LEASE_SECONDS + 1)
        for process in reversed(laptop):
            process.resume()
        time.sleep(0.2)  # for the watching thread to wake first
    eventually(lambda: not Job.objects.filter(kind="train", state=claiming.RUNNING).exists())
    assert not Job.objects.filter(kind="train").exists()
    assert school.essays_read("training 2") == ["training 2"]
    school.stop("trainer")


@pytest.mark.services
def test_the_logs_hold_no_text_name_or_link(school, assignment):
    school.wire("raise", "unprintable")
    browser = school.browser(assignment.teacher)
    browser.upload(assignment, {**files("unprintable"), f"{NAMES[1]}.pdf": b"%PDF-1.4 Okafor"})
    settle(assignment)
    assert assignment.jobs.get(kind="assess").message == "Something went wrong (ValueError)."
    link = password_path(user=assignment.teacher)
    assert browser.session.get(browser.url + link, headers={"Host": "x"}).status_code == 400

    log = school.log.read_text(encoding="utf-8")  # of every test above as well
    assert "builtins.ValueError" in log
    private = ["unprintable", "beavers", link.split("/")[-2], *" ".join(NAMES).split()[1::2]]
    assert [word for word in private if word in log] == []


@pytest.mark.services
def test_a_worker_that_is_stopped_hands_back_its_batch_at_no_cost(school, assignment):
    with school.held_at("stopped", lambda: hand_in_all(assignment, *["stopped"] * 2)):
        worker = school.worker("grader")
        school.stop("grader")
    assert not running(worker)
    jobs = assignment.jobs.filter(kind="assess")
    assert list(jobs.values_list("state", "attempts")) == [("waiting", 0)] * 2
