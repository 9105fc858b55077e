import math

import pytest
from django.db import OperationalError

from accounts.errors import Refused
from assignments.files import delete_unused_files
from assignments.models import StoredFile
from documents import limits
from grading.intake import unread_files
from grading.intake.roster_match import Roll
from grading.jobs import read
from grading.models import Job, Upload, UploadItem
from grading.queue import claiming
from tests.making import run_jobs
from tests.sending import accept, counted, docx, essay, outcomes, send, table, zipped

CANVAS = {
    "riveraana_4821_99310_My Essay.docx": docx(essay(1)),
    "oneilben_LATE_4822_99311_essay-1.txt": essay(2),
    "zhangchloe_4823_99312_essay.docx": b"",
    "__MACOSX/._riveraana_4821_99310_My Essay.docx": b"x",
    "Thumbs.db": b"x",
}


@pytest.mark.services
def test_a_canvas_zip_reaches_its_students_and_only_their_originals_are_kept(assignment):
    upload = send(assignment, {"submissions.zip": zipped(CANVAS)})

    assert outcomes(upload) == ["added", "added", "failed", "skipped", "skipped"]
    assert counted(assignment) == {"Ana Rivera": essay(1), "Ben O'Neil": essay(2)}
    ana, ben = assignment.submissions.all()
    assert (Roll(assignment).canvas_id(ana.student_id), ana.late, ben.late) == ("4821", False, True)
    assert set(StoredFile.objects.all()) == {ana.original, ben.original}
    assert Job.objects.filter(kind="assess").count() == 2


def test_accepting_reads_nothing(assignment):
    upload = accept(assignment, {"Ana Rivera.txt": essay(1)})
    assert (upload.finished, outcomes(upload)) == (False, [])


def test_an_oversized_file_is_named_and_the_rest_go_on(assignment, monkeypatch):
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", limits.MEGABYTE)
    upload = send(assignment, {"big.txt": "a" * 2**21, "Ana Rivera.txt": essay(1)})
    big = upload.items.get(name="big.txt")
    assert (big.outcome, "limit of 1 MB" in big.message) == ("failed", True)
    assert list(counted(assignment)) == ["Ana Rivera"]


@pytest.mark.parametrize(
    "error", [OperationalError("database or disk is full"), OSError(28, "No space left on device")]
)
@pytest.mark.services
def test_a_full_disk_accepts_nothing(assignment, monkeypatch, error):
    store = unread_files.store_file

    def room_for_one(**file):
        if StoredFile.objects.exists():
            raise error
        return store(**file)

    monkeypatch.setattr(unread_files, "store_file", room_for_one)
    with pytest.raises(Refused, match=r"Nothing was uploaded.*is full"):
        accept(assignment, {"a.txt": essay(1), "b.txt": essay(2)})
    assert not Upload.objects.exists()
    assert not StoredFile.objects.exists()


def after_each_item(monkeypatch, action):
    items = read._items

    def watched(*arguments):
        for item in items(*arguments):
            yield item
            action()

    monkeypatch.setattr(read, "_items", watched)


def test_a_reader_that_dies_half_way_is_taken_up_where_it_stopped(assignment, monkeypatch):
    upload = accept(assignment, {"submissions.zip": zipped(CANVAS)})

    def die_at_the_second():
        if upload.items.count() == 2:
            monkeypatch.undo()
            raise KeyboardInterrupt

    after_each_item(monkeypatch, die_at_the_second)
    with pytest.raises(KeyboardInterrupt):
        run_jobs("reading")
    assert Job.objects.filter(kind="assess").count() == 2  # grading did not wait for the rest

    claiming.retry_or_fail(Job.objects.filter(kind="read"), "")
    run_jobs("reading")
    assert outcomes(upload) == ["added", "added", "failed", "skipped", "skipped"]


def test_a_reader_that_has_lost_its_claim_stores_nothing(assignment):
    upload = accept(assignment, {"Ana Rivera.txt": essay(1)})
    stale = claiming.claim(["reading"], {})
    claiming.retry_or_fail(Job.objects.filter(kind="read"), "")
    read.run(stale)
    assert outcomes(upload) == []
    run_jobs("reading")
    read.run(stale)
    assert outcomes(upload) == ["added"]


def test_an_upload_that_was_overtaken_does_not_displace_the_later_one(assignment):
    accept(assignment, {"class.zip": zipped({"Ana Rivera.txt": essay(1)})})
    accept(assignment, {"Ana Rivera.txt": essay(2)})
    run_jobs("reading")
    assert [one.text for one in assignment.submissions.order_by("pk")] == [essay(2), essay(1)]
    assert counted(assignment) == {"Ana Rivera": essay(2)}


def test_a_student_hands_in_one_essay_as_themselves_with_no_score(assignment, students):
    rows = table(["Name", "Essay", "Score"], ["Ben O'Neil", essay(1), 4], ["Ana", essay(2), 4])
    upload = send(assignment, {"mine.csv": rows}, student=students[0])
    assert outcomes(upload) == ["added", "skipped"]
    assert counted(assignment) == {"Ana Rivera": essay(1)}
    assert not hasattr(assignment.submissions.get(), "review")


@pytest.mark.services
def test_nothing_names_a_student_once_they_are_deleted(assignment, students):
    for _ in range(2):
        send(assignment, {"submissions.zip": zipped(CANVAS)})
    for student in students:
        student.delete()
    assert {item.name for item in UploadItem.objects.all()} == {"Thumbs.db"}


RECEIPT = "Name: Ana Rivera (ar7)\nAssignment: Essay\n\nSubmission Field:\nThere is no student submission text data for this assignment.\n\nComments:\nNone\n\nFiles:\n\tessay.txt"  # noqa: E501
ATTEMPT = "Essay_ar7_attempt_2026-03-04-14-22-05"
LAYOUTS = {
    "moodle": {"Ana Rivera_7731_assignsubmission_file/essay.txt": essay(1)},
    "blackboard": {f"{ATTEMPT}_essay.txt": essay(1), f"{ATTEMPT}.txt": RECEIPT},
    "classroom": {"Ana Rivera - Essay 1.docx": docx(essay(1))},
    "heading": {"untitled.docx": docx(f"Name: Ana Rivera\n4 March 2026\n{essay(1)}")},
    "forms": {"Form.csv": table(["Your name", "Should they stay?"], ["rivera, ana", essay(1)])},
    "teams": {
        "Student Work/Submitted files/Ana Rivera/Essay/Version 2/essay.txt": essay(1),
        "Student Work/Submitted files/Ana Rivera/Essay/Version 1/essay.txt": essay(0),
        "Student Work/Working files/Ana Rivera/Essay/essay.txt": essay(5),
    },
}


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("as_zip", [True, False])
def test_each_lms_layout_reads_the_same_zipped_or_as_a_folder(assignment, layout, as_zip):
    files = LAYOUTS[layout]
    upload = send(assignment, {"download.zip": zipped(files)} if as_zip else files)
    assert counted(assignment) == {"Ana Rivera": essay(1)}
    assert upload.items.count() == len(files)


@pytest.mark.services
def test_a_large_file_is_stored_in_parts_that_all_go_once_it_is_read(assignment, monkeypatch):
    monkeypatch.setattr(unread_files, "PART_BYTES", 100)
    data = zipped({"Ana Rivera.txt": essay(1), "Ben O'Neil.txt": essay(2)})
    upload = accept(assignment, {"all.zip": data})
    delete_unused_files(StoredFile.objects.values_list("pk", flat=True))
    assert StoredFile.objects.count() == math.ceil(len(data) / 100)
    run_jobs("reading")
    assert counted(assignment) == {"Ana Rivera": essay(1), "Ben O'Neil": essay(2)}
    assert (upload.finished, StoredFile.objects.count()) == (True, 2)
