from datetime import timedelta
from threading import Barrier, Thread

import pytest
from django.db import connection, transaction
from django.utils import timezone

from assignments.locks import lock_assignment, lock_submission
from assignments.models import Submission
from grading.models import Job, Lane, Suggestion, Worker
from grading.queue import claiming, leases, runner, waking
from grading.queue.runner import JobKind, Postponed
from grading.students.accommodations import set_waivers
from grading.submissions.services import correct_text
from mlcore.errors import ModelUnavailable
from tests import making

pytestmark = pytest.mark.services

PAST = timezone.now() - timedelta(hours=1)


@pytest.fixture
def owe(assignment):
    Job.objects.all().delete()

    def enqueue(*subjects, kind="assess", **options):
        for subject in subjects:
            claiming.enqueue(kind, subject, **{"assignment": assignment, **options})

    return enqueue


@pytest.fixture
def sent(monkeypatch):
    messages = []
    monkeypatch.setattr(waking, "wake_workers", lambda: messages.append("wake"))
    return messages


def claim(lane=Lane.GRADING):
    return claiming.claim([lane], {"assess": 4})


def claimed(lane=Lane.GRADING):
    return [job.subject for job in claim(lane)]


def run_next(handler):
    return runner.run_next({"assess": JobKind(f"{__name__}.{handler}")}, [Lane.GRADING])


def lose_the_worker():
    sweeper = leases.Sweeper()
    for _ in range(leases.BEATS_A_LEASE + 1):
        sweeper.sweep()


def test_a_batch_is_of_one_kind_and_one_assignment(owe, classroom):
    other = making.make_assignment(classroom)
    Job.objects.all().delete()
    owe(1)
    owe(2, assignment=other)
    owe(3, kind="compare")
    owe(4, 5)
    assert [claimed() for _ in range(5)] == [[1, 4], [2], [3], [5], []]


def test_batches_shrink_towards_the_end_so_that_workers_finish_together(owe):
    owe(*range(13))
    assert [len(claimed()) for _ in range(6)] == [4, 4, 3, 1, 1, 0]


def test_graders_take_drafts_first_and_spare_time_work_last(owe):
    owe(1, priority=claiming.SPARE_TIME)
    owe(2)
    owe(3, lane=Lane.DRAFTS, priority=claiming.URGENT)
    owe(4, kind="train", lane=Lane.TRAINING)
    assert [claimed() for _ in range(4)] == [[3], [2], [1], []]
    assert claimed(Lane.DRAFTS) == []
    assert claimed(Lane.TRAINING) == [4]


def test_owing_work_again_takes_the_claim_from_the_run_under_way(owe):
    owe(1, 2, 3)
    stale, kept = claim()
    owe(1)
    assert (claiming.finish(stale), claiming.finish(kept), claiming.finish(kept)) == (
        False,
        True,
        False,
    )
    assert [claimed(), claimed()] == [[1], [3]]


def test_a_worker_that_was_given_up_for_dead_stores_nothing(owe):
    owe(1)
    [late] = claim()
    lose_the_worker()
    [present] = claim()
    assert (claiming.finish(late), claiming.finish(present)) == (False, True)


def test_a_long_essay_is_a_batch_of_its_own(owe):
    for subject, size in enumerate([1, 20, 3, 3, 3, 1, 1, 1, 1]):
        owe(subject, size=size)
    assert [claimed() for _ in range(3)] == [[0], [1], [2, 3]]


def test_a_renewed_lease_is_left_alone_whatever_the_clock_says(owe):
    owe(1)
    [job], sweeper = claim(), leases.Sweeper()
    for beat in range(3 * leases.BEATS_A_LEASE):
        Job.objects.update(lease_until=PAST + timedelta(seconds=beat))
        sweeper.sweep()
    assert claiming.finish(job)


def test_a_clock_set_back_after_a_crash_strands_nothing(owe):
    owe(1, 2)
    claim()
    next_year = timezone.now() + timedelta(days=365)
    Job.objects.update(lease_until=next_year, not_before=next_year)
    Worker.objects.create(name="crashed", lanes=["grading"], seen_at=next_year)
    lose_the_worker()
    assert [claimed(), claimed()] == [[1], [2]]
    assert leases.attended_lanes() == set()


def test_after_a_crash_jobs_go_singly_then_fail_until_retried(owe):
    owe(1, 2, 3)
    assert claimed() == [1, 2]
    claiming.cancel("assess", [3])
    for _ in range(claiming.MAX_ATTEMPTS - 1):
        lose_the_worker()
        assert [claimed(), claimed()] == [[1], [2]]
    lose_the_worker()
    assert set(Job.objects.values_list("state", "message")) == {("failed", claiming.STOPPED)}
    assert claimed() == []
    assert claiming.retry(Job.objects.filter(subject=2)) == 1
    assert claimed() == [2]


def test_one_message_is_sent_for_a_transaction_and_only_on_commit(
    owe, sent, django_capture_on_commit_callbacks
):
    with django_capture_on_commit_callbacks(execute=True):
        owe(1, 2, 3, kind="train")
        assert sent == []
    assert sent == ["wake"]


def lack_a_model(jobs):
    raise ModelUnavailable("No model.")


def do_nothing(jobs):
    pass


def postpone(jobs):
    raise Postponed("The server is away.", seconds=3600)


@pytest.mark.parametrize(
    ("handler", "reason"), [("lack_a_model", "No model."), ("postpone", "The server is away.")]
)
def test_what_one_job_waits_for_holds_back_the_assignment_until_it_comes(owe, handler, reason):
    owe(1, 2, 3)
    assert [run_next(handler) for _ in range(2)] == [True, False]
    assert set(Job.objects.values_list("attempts", "message")) == {(0, reason)}

    Job.objects.filter(subject=1).update(not_before=PAST)
    assert run_next("do_nothing")
    assert list(claiming.ready().values_list("message", flat=True)) == ["", ""]


@pytest.mark.django_db(transaction=True)
def test_workers_that_claim_at_once_never_share_a_job(owe):
    owe(*range(60))
    start, taken = Barrier(4), []

    def work():
        start.wait()
        while batch := claimed():
            taken.extend(batch)
        connection.close()

    workers = [Thread(target=work) for _ in range(4)]
    for worker in workers:
        worker.start()
    for worker in workers:
        worker.join()
    assert sorted(taken) == list(range(60))


@pytest.mark.skipif(connection.vendor == "sqlite", reason="SQLite has one lock for every row.")
@pytest.mark.django_db(transaction=True)
def test_renewing_a_lease_does_not_wait_for_a_result_being_stored(owe):
    owe(1, 2, 3)
    first, second = claim()
    watcher = Thread(target=lambda: (leases.renew(first), connection.close()))
    with transaction.atomic():
        claiming.finish(first)
        watcher.start()
        watcher.join(20)
        assert not watcher.is_alive()
    assert Job.objects.get(pk=second.pk).lease_until > second.lease_until


@pytest.mark.skipif(connection.vendor == "sqlite", reason="SQLite has one lock for every row.")
@pytest.mark.django_db(transaction=True)
def test_a_correction_waits_for_a_result_being_stored_and_holds_up_none_of_it(assignment, owe):
    submission = making.make_assessed(assignment, assignment.classroom.students.first())
    Job.objects.all().delete()
    owe(submission.pk)
    [job] = claim()

    def correct():
        correct_text(submission=submission, by=assignment.teacher, text="Beavers build dams.")
        connection.close()

    teacher = Thread(target=correct)
    with transaction.atomic():
        lock_assignment(assignment.pk)
        lock_submission(submission.pk)
        teacher.start()
        teacher.join(0.5)
        assert claiming.finish(job)
    teacher.join()
    assert Submission.objects.get().text == "Beavers build dams."
    assert claimed() == [submission.pk]


@pytest.mark.skipif(connection.vendor == "sqlite", reason="SQLite has one lock for every row.")
@pytest.mark.django_db(transaction=True)
def test_a_waiver_waits_for_suggestions_being_stored(assignment, submission):
    Suggestion.objects.update(model="requirements")
    [job] = claim()
    keys = [assignment.version.requirement_list[1].key]

    def waive():
        set_waivers(assignment=assignment, student=submission.student, keys=keys)
        connection.close()

    teacher = Thread(target=waive)
    with transaction.atomic():
        assert claiming.finish(job)
        teacher.start()
        teacher.join(0.5)
        Suggestion.objects.update(score=0)
    teacher.join()
    assert Suggestion.objects.get().score == 4
