"""The upload page, the report, the progress notice and a submission's text."""

import errno
import json
from tempfile import SpooledTemporaryFile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone

from assignments.files import read_file, store_file
from grading.models import Job, Upload, Worker
from grading.queue import claiming
from grading.submissions.services import Work, hand_in
from tests.making import make_assignment, make_class, run_jobs
from tests.sending import accept, blank_picture, counted, essay, send, table


def post_files(client, assignment, files, query="", **more):
    sent = [SimpleUploadedFile(name, data) for name, data in files.items()]
    return client.post(reverse("upload", args=[assignment.pk]) + query, {"files": sent, **more})


def test_a_dropped_folder_keeps_its_paths(assignment, owner_client):
    paths = json.dumps(["Ana Rivera_7_assignsubmission_file/essay.txt"])
    response = post_files(owner_client, assignment, {"essay.txt": essay(1).encode()}, paths=paths)
    assert 'class="stack" data-poll' in owner_client.get(response.url).text
    run_jobs("reading")
    assert counted(assignment) == {"Ana Rivera": essay(1)}
    assert 'class="stack" data-poll' not in owner_client.get(response.url).text


def test_anchors_belong_to_nobody(assignment, owner_client):
    post_files(owner_client, assignment, {"Ana Rivera.txt": essay(1).encode()}, "?anchors=1")
    run_jobs("reading")
    assert assignment.submissions.get().student is None


def test_more_files_than_file_descriptors(assignment, owner_client):
    resource = pytest.importorskip("resource")
    files = {f"{n}.txt": f"{n} ".encode() * 4000 for n in range(320)}
    before = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (256, before[1]))
    try:
        post_files(owner_client, assignment, files)
    finally:
        resource.setrlimit(resource.RLIMIT_NOFILE, before)
    assert {f.name: read_file(f.file) for f in Upload.objects.get().unread.all()} == files


def test_a_disk_that_fills_while_the_files_arrive_gives_a_page(
    assignment, owner_client, monkeypatch, settings
):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    settings.FILE_UPLOAD_MAX_MEMORY_SIZE = 100
    monkeypatch.setattr(SpooledTemporaryFile, "rollover", full)
    response = post_files(owner_client, assignment, {"a.txt": b"a", "b.txt": b"b" * 200})
    assert "Nothing was uploaded: the disk that Sourcemark uses is full" in response.text
    assert not Upload.objects.exists()


def test_no_files_is_said(assignment, owner_client):
    assert "Choose at least one file" in post_files(owner_client, assignment, {}).text


def test_progress_says_why_work_waits_and_retries_what_failed(assignment, owner_client):
    def notice():
        return owner_client.get(reverse("progress", args=[assignment.pk])).text

    send(assignment, {"Ana Rivera.txt": essay(1)})
    assert "0 of 1 essay graded" in notice()
    assert "No worker is running" in notice()
    Worker.objects.create(name="w", lanes=["grading"], seen_at=timezone.now())
    jobs = Job.objects.filter(kind="assess")
    jobs.update(message="The model could not be downloaded.")
    assert "No worker" not in notice()
    assert "The model could not be downloaded." in notice()

    claiming.fail(jobs, "It broke.")
    assert "Ana Rivera</a> could not be graded" in notice()
    assert "data-poll" not in notice()
    owner_client.post(reverse("retry-failures", args=[assignment.pk]))
    assert jobs.get().state == "waiting"


def test_an_upload_that_keeps_failing_can_be_given_up(assignment, owner_client):
    upload = accept(assignment, {"stubborn.txt": essay(1)})
    claiming.fail(Job.objects.filter(kind="read"), "It broke.")
    url = reverse("upload-report", args=[upload.pk])
    assert "Not read to the end: stubborn.txt" in owner_client.get(url).text
    owner_client.post(url, {"abandon": ""})
    assert upload.finished
    assert not Job.objects.filter(kind="read").exists()


def test_handwriting_is_marked_from_the_picture_or_typed_out(assignment, owner_client):
    send(assignment, {"Ana Rivera.png": blank_picture()})
    submission = assignment.submissions.get()
    assert not Job.objects.filter(kind="assess").exists()
    url = reverse("submission-text", args=[submission.pk])
    page = owner_client.get(url).text
    assert "handwriting is not read" in page
    assert reverse("page-picture", args=[submission.pages.get().pk]) in page
    original = owner_client.get(reverse("original", args=[submission.pk]))
    assert (original["Content-Type"], original.content) == ("image/png", blank_picture())

    owner_client.post(url, {"action": "correct", "text": "Typed\r\nout.", "version": 0})
    assert counted(assignment) == {"Ana Rivera": "Typed\nout."}
    assert Job.objects.filter(kind="assess").exists()


def test_saving_scanned_text_says_that_it_was_checked(assignment, students, owner_client):
    scan = hand_in(assignment=assignment, student=students[0], work=Work(essay(1), ocr=True))
    url, warning = reverse("submission-text", args=[scan.pk]), "read from a picture"
    assert warning in owner_client.get(url).text
    form = {"action": "correct", "version": scan.revision_id}
    assert "The essay is empty" in owner_client.post(url, form | {"text": " "}).text
    saved = owner_client.post(url, form | {"text": essay(1)}, follow=True)
    assert warning not in saved.text


def test_an_original_is_only_ever_saved(assignment, students, owner_client):
    name = '../"a"\r\nX: y.png'
    work = Work("Text.", filename=name, original=store_file(name=name, data=b"<svg></svg>"))
    submission = hand_in(assignment=assignment, student=students[0], work=work)
    response = owner_client.get(reverse("original", args=[submission.pk]))
    assert response["Content-Type"] == "application/octet-stream"
    assert response["Content-Disposition"] == 'attachment; filename="--a- X- y.png"'
    assert response["X-Content-Type-Options"] == "nosniff"


def test_the_text_page_moves_and_deletes(submission, students, owner_client):
    url = reverse("submission-text", args=[submission.pk])
    assert owner_client.post(url, {"action": "move", "student": "0"}).status_code == 400
    seen = owner_client.get(url).context["version"]
    owner_client.post(url, {"action": "move", "student": students[1].pk, "version": seen})
    assert list(counted(submission.assignment)) == ["Ben O'Neil"]
    owner_client.post(
        url, {"action": "delete", "version": owner_client.get(url).context["version"]}
    )
    assert counted(submission.assignment) == {}


def test_queries_do_not_grow_with_the_class(teacher, owner_client):
    def queries(size):
        names = [f"Pupil {'A' * n}b" for n in range(1, size + 1)]
        assignment = make_assignment(make_class(teacher, names))
        rows = [
            [name + other, essay(name + n)] for name in names for other, n in ("  ", " 1", "z2")
        ]
        upload = send(assignment, {"t.csv": table(["Name", "Essay"], *rows)})
        pages = dict.fromkeys(["upload", "match", "hand-back", "grades-csv"], assignment.pk)
        pages |= {"upload-report": upload.pk, "submission-text": assignment.submissions.first().pk}
        with CaptureQueriesContext(connection) as made:
            for route, pk in pages.items():
                assert owner_client.get(reverse(route, args=[pk])).status_code == 200
        return len(made)

    assert queries(2) == queries(6)
