"""Photographed essays: their pages, the notes on them, and text that nobody has checked."""

import io
from importlib import import_module

import pypdfium2
import pytest
from django.apps import apps
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from PIL import Image

from assignments.files import read_file, store_file
from assignments.models import Revision, StoredFile
from documents.identity.hints import StudentHint
from documents.items import Essay
from documents.pictures import Picture
from grading.exports.pdf.files import ClassPdf
from grading.feedback.annotations import NOTE, Annotation, Pin
from grading.feedback.content import Edits
from grading.feedback.plain_text import feedback_text
from grading.intake import matching
from grading.intake.record_items import record_item
from grading.intake.roster_match import Roll
from grading.models import Job, Page
from grading.review.services import release, save_edits
from grading.review.state import marking_of
from grading.submissions.services import (
    Work,
    correct_text,
    delete_submission,
    draft_version,
    hand_in,
)
from sourcemark.privacy.erasure import erase_student
from tests.making import confirm, make_assessed, make_assignment, run_jobs, student_user
from tests.sending import blank_picture, counted, essay, outcomes, send, zipped

MISREAD = "I thmk the beavcrs should stay. The darns made floods a thlrd smaller. That rnatters."


def photos(pattern, *widths):
    return {pattern.format(width): blank_picture(width) for width in widths}


def widths(assignment):
    """Each draft's pages, by their widths."""
    return [[page.width for page in draft.pages.all()] for draft in assignment.submissions.all()]


def scanned(assignment, texts, student=None):
    """Files the pages as if OCR had read these texts in them."""
    upload = assignment.uploads.create(by=assignment.teacher, student=student)
    for number, text in texts.items():
        picture, name = Picture.of(Image.new("RGB", (number, 64))), f"{number}.jpg"
        found = Essay(
            name,
            name,
            text,
            StudentHint("Ana Rivera"),
            ocr=True,
            original=picture.data,
            filename=name,
            pictures=(picture,),
        )
        record_item(upload, found, Roll(assignment))
    return assignment.submissions.last()


def act(client, draft, action, **more):
    posted = {"action": action, "version": draft_version(draft), **more}
    return client.post(reverse("submission-text", args=[draft.pk]), posted, follow=True).text


@pytest.fixture
def writing(classroom, students, client):
    """An assignment that takes drafts, with Ana signed in."""
    client.force_login(student_user(students[0]))
    return make_assignment(classroom, student_drafts=3)


def hand_in_files(client, assignment, files):
    used = assignment.submissions.count()
    sent = [SimpleUploadedFile(name, data) for name, data in files.items()]
    client.post(reverse("my-upload", args=[assignment.pk]), {"file": sent, "used": used})
    run_jobs("reading")
    return client.get(reverse("my-assignment", args=[assignment.pk])).text


@pytest.mark.parametrize("as_zip", [False, True])
def test_a_students_pictures_in_a_teachers_upload_are_one_essay_in_order(assignment, as_zip):
    files = photos("Ana Rivera/page {}.png", 100, 9, 10) | photos("Ben O'Neil {}.png", 20)
    sent = {"class.zip": zipped(files)} if as_zip else files
    assert outcomes(send(assignment, sent)) == ["added"] * 4
    assert outcomes(send(assignment, sent)) == ["repeat"] * 4
    assert widths(assignment) == [[9, 10, 100], [20]]
    assert matching.several_files(assignment) == []
    for draft in assignment.submissions.all():
        delete_submission(submission=draft)
    assert not StoredFile.objects.exists()


def test_a_picture_is_shown_upright_and_without_where_it_was_taken(assignment):
    exif, buffer = Image.Exif(), io.BytesIO()
    exif[0x0112], exif[0x010E] = 6, "12 Home Street"
    Image.new("RGB", (64, 32), "white").save(buffer, "JPEG", exif=exif)
    send(assignment, {"Ana Rivera.jpg": buffer.getvalue()})
    shown = read_file(Page.objects.get().picture)
    assert (Image.open(io.BytesIO(shown)).size, b"Home Street" in shown) == ((32, 64), False)


def test_a_scanned_pdf_has_a_picture_for_each_page(assignment):
    buffer, page = io.BytesIO(), Image.new("RGB", (20, 400), "white")
    page.save(buffer, "PDF", save_all=True, append_images=[page.resize((40, 400))])
    send(assignment, {"Ana Rivera.pdf": buffer.getvalue()})
    assert widths(assignment) == [[100, 200]]


@pytest.mark.services
def test_the_teacher_walks_through_a_stack(assignment, students, owner_client):
    send(assignment, photos("IMG_{}.png", 11, 8, 9, 10, 12))
    url = reverse("match", args=[assignment.pk])
    rows = owner_client.get(url).context["rows"]
    assert [row.item.name for row in rows] == [f"IMG_{n}.png" for n in range(8, 13)]
    same = [row.follows and f"same-{row.follows.pk}" for row in rows]
    choices = [students[0].pk, same[1], same[2], students[1].pk, "discard"]
    owner_client.post(url, {f"student-{r.item.pk}": c for r, c in zip(rows, choices, strict=True)})
    assert sorted(widths(assignment)) == [[8, 9, 10], [11]]
    assert StoredFile.objects.count() == 8
    for student in students:
        erase_student(student=student)
    assert not StoredFile.objects.exists()


def test_namesakes_pictures_go_back_to_the_teacher_whole(assignment):
    files = photos("riveraana_1_1{}_a.png", 20, 21) | photos("riveraana_2_1{}_a.png", 22)
    upload = send(assignment, files)
    assert [
        [page.width for page in item.pages.all()] for item in matching.unmatched(assignment)
    ] == [[20], [21], [22]]
    assert (outcomes(upload), widths(assignment)) == (["unmatched"] * 3, [])


def test_the_text_follows_the_pages_until_it_is_checked(assignment, owner_client, teacher):
    draft = scanned(assignment, {2: "and so on.", 1: "First this", 3: "Somebody else’s."})
    assert draft.text == "First this and so on.\n\nSomebody else’s."
    act(owner_client, draft, "split", page=draft.pages.last().pk)
    assert widths(assignment) == [[1, 2], [3]]
    assert list(Revision.objects.values_list("submission", "text")) == [
        (draft.pk, "First this and so on."),
        (assignment.submissions.last().pk, "Somebody else’s."),
    ]
    correct_text(submission=draft, by=teacher, text="Checked.")
    act(owner_client, assignment.submissions.last(), "join", onto=draft.pk)
    stale = draft_version(draft)
    act(owner_client, draft, "up", page=draft.pages.last().pk)
    assert "has changed since" in act(
        owner_client, draft, "up", page=draft.pages.last().pk, version=stale
    )
    assert (widths(assignment), counted(assignment)) == ([[1, 3, 2]], {"Ana Rivera": "Checked."})


def test_a_pinned_note_stays_on_its_place(assignment, owner_client, teacher):
    draft = scanned(assignment, {30: "One.", 40: "Two."})
    page = draft.pages.last().pk

    def pin(key):
        body = {
            "version": marking_of(draft).version,
            "revision": draft.revision_id,
            "changes": [{"change": "PinNote", "key": key, "value": "Here"}],
        }
        return owner_client.post(reverse("review-save", args=[draft.pk]), body, "application/json")

    assert [
        pin(key).status_code for key in (f"{page}:100:200", f"{page}:1001:0", "0:1:1", "x")
    ] == [200, 400, 400, 400]
    assert "Remove the notes" in act(owner_client, draft, "split", page=page)
    act(owner_client, draft, "turn", page=page)
    correct_text(submission=draft, by=teacher, text="Other words.")
    feedback = marking_of(draft).feedback()
    assert (feedback.notes[0].pin, widths(assignment)) == (Pin(page, 800, 100), [[30, 64]])
    assert "1. Here (page 2)" in feedback_text(feedback)
    confirm(draft)
    release(submission=draft, by=teacher)
    [pdf] = ClassPdf(assignment)
    assert pdf.count(b"DCTDecode") == 2
    assert "Take the release back" in act(owner_client, draft, "turn", page=page)


def test_unchecked_text_never_reaches_its_student(writing, students, teacher, client):
    draft = make_assessed(writing, students[0], MISREAD, by_student=True)
    Revision.objects.update(ocr=True)

    def shown():
        pages = [reverse("my-draft", args=[draft.pk]), reverse("my-writing", args=[writing.pk])]
        return "".join(client.get(page).text for page in pages)

    assert "Their dams slowed the river" in shown()
    before_release = shown()
    save_edits(
        submission=draft, by=teacher, edits=Edits(annotations=(Annotation(NOTE, 2, 6, "Hm"),))
    )
    confirm(draft)
    release(submission=draft, by=teacher)
    [pdf] = ClassPdf(writing)
    printed = pypdfium2.PdfDocument(pdf)[0].get_textpage().get_text_range()
    for told in (before_release, shown(), printed, feedback_text(marking_of(draft).feedback())):
        assert [word for word in ("thmk", "darns", "thlrd", "rnatters") if word in told] == []
    correct_text(submission=draft, by=teacher, text=MISREAD)
    assert marking_of(draft).feedback().text == MISREAD


def test_a_student_hands_in_several_pictures_or_a_zip_as_one_draft(writing, client):
    assert "type out what you wrote" in hand_in_files(client, writing, photos("{}.png", 10, 9))
    assert "that essay already" in hand_in_files(client, writing, photos("{}.png", 9, 10))
    files = photos("{}.png", 9, 11) | {"notes.txt": essay(1), "__MACOSX/._9.png": "x"}
    page = hand_in_files(client, writing, {"mine.zip": zipped(files)})
    assert "Left out: mine.zip › notes.txt." in page
    assert widths(writing) == [[9, 10], [9, 11]]


def test_a_student_types_out_their_pages_once(writing, students, client):
    draft = scanned(writing, {30: MISREAD}, students[0])
    url = reverse("my-text", args=[draft.pk])
    assert "They are not yours" in client.get(url).text
    for text in (essay(1), essay(1), essay(2)):
        response = client.post(url, {"text": text, "version": draft.revision_id})
    assert "can’t be changed now" in response.text and essay(2) in response.text
    draft = writing.submissions.get()
    assert (draft.text, draft.revision.ocr, Job.objects.get(kind="assess").lane) == (
        essay(1),
        False,
        "drafts",
    )
    assert essay(1) in client.get(reverse("my-draft", args=[draft.pk])).text


def test_a_teachers_upload_shows_its_pictures_to_the_student_only_once_released(writing, client):
    draft = scanned(writing, {30: MISREAD})
    url = reverse("page-picture", args=[draft.pages.get().pk])
    assert client.get(url).status_code == 404
    confirm(draft)
    release(submission=draft, by=writing.teacher)
    assert client.get(url)["Content-Type"] == "image/jpeg"


def test_an_essay_from_before_there_were_pages_gets_them(assignment, students):
    original = store_file(name="a.png", data=blank_picture(30))
    hand_in(assignment=assignment, student=students[0], work=Work("", original=original))
    hand_in(assignment=assignment, student=students[1], work=Work(essay(1), original=original))
    import_module("grading.migrations.0003_conversions").request_pictures(apps, None)
    run_jobs("reading")
    assert widths(assignment) == [[30], []]
