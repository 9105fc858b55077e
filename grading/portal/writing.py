"""A student writes or uploads a draft of their own."""

from django.db import transaction
from django.db.models import Q

from accounts.errors import Refused
from accounts.locks import lock_student
from accounts.models import Student, User
from accounts.versions import Gone, check_version, version_of
from assignments.locks import lock_assignment
from assignments.models import Assignment, Submission
from documents.limits import MAX_ESSAY_CHARACTERS, MAX_OCR_PAGES
from grading.intake.record_items import ONE_ESSAY
from grading.intake.uploads import accept_upload
from grading.models import Job, Upload, UploadItem
from grading.portal.drafts import draft_of, visible_submissions
from grading.portal.overview import standings
from grading.submissions.services import Work, checked_text, hand_in

MAX_SAVED_CHARACTERS = 2 * MAX_ESSAY_CHARACTERS  # so that too long a draft is kept while it is cut


class SentTwice(Refused):
    """The form was sent again, and the first sending stands."""


def unsent_text(assignment: Assignment, student: Student) -> str:
    """What they have typed and not handed in."""
    working = student.working_drafts.filter(assignment=assignment).first()
    return working.text if working else ""


def text_to_open(assignment: Assignment, student: Student) -> tuple[str, str]:
    """What the editor starts with, and any typing that a file was handed in after."""
    own = student.submissions.filter(assignment=assignment, by_student=True)
    working = student.working_drafts.filter(assignment=assignment).exclude(text="").first()
    if working and not own.filter(created_at__gt=working.saved_at).exists():
        return working.text, ""
    latest, typed = latest_text(assignment, student), working.text if working else ""
    return (latest, typed) if latest else (typed, "")


def latest_text(assignment: Assignment, student: Student) -> str:
    latest = visible_submissions(student).filter(assignment=assignment).last()
    return draft_of(latest).feedback.text if latest else ""


def draft_version(assignment: Assignment, student: Student) -> str:
    """The version of what the editor starts with. Empty if that is nothing."""
    opened = text_to_open(assignment, student)
    return version_of(*opened) if any(opened) else ""


@transaction.atomic
def save_working_draft(
    *, assignment: Assignment, student: Student, text: str, version: str | None = None
) -> str:
    """Keeps what a student has typed, and returns its `draft_version`."""
    if len(text) > MAX_SAVED_CHARACTERS:
        raise Refused(f"An essay can have at most {MAX_ESSAY_CHARACTERS:,} characters.")
    _lock(assignment, student)
    _check_seen(assignment, student, text, version)
    student.working_drafts.update_or_create(assignment=assignment, defaults={"text": _typed(text)})
    return draft_version(assignment, student)


@transaction.atomic
def hand_in_text(
    *, assignment: Assignment, student: Student, text: str, used: int, version: str | None = None
) -> Submission:
    """Hands in typed text. `used` is how many drafts were in when the page was drawn."""
    typed, text, stale = text, checked_text(text), _is_stale(assignment, student, used)
    same = text == latest_text(assignment, student)
    if stale and same:
        raise SentTwice("You have handed this in already.")
    if stale:
        raise Refused("You have just handed in another draft, so this one was not sent.")
    if same:
        raise Refused("This is the same as your last draft. Change something first.")
    if unsent_text(assignment, student):
        _check_seen(assignment, student, typed, version)
    student.working_drafts.filter(assignment=assignment).delete()
    return hand_in(assignment=assignment, student=student, work=Work(text), by_student=True)


@transaction.atomic
def hand_in_files(
    *, assignment: Assignment, student: Student, by: User, files: list[tuple[str, bytes]], used: int
) -> Upload:
    """One document, or the pictures of one essay's pages."""
    if len(files) > MAX_OCR_PAGES:
        raise Refused(f"You can hand in up to {MAX_OCR_PAGES} pictures as one draft.")
    if _is_stale(assignment, student, used):
        raise SentTwice("You have just handed in a draft, so that file was not sent again.")
    return accept_upload(assignment=assignment, by=by, files=files, student=student)


def is_being_read(assignment: Assignment, student: Student) -> bool:
    uploads = student.uploads.filter(assignment=assignment).values("pk")
    jobs = Job.objects.filter(kind="read", subject__in=uploads)
    return jobs.exclude(state=Job.State.FAILED).exists()


def files_left_out(assignment: Assignment, student: Student) -> list[str]:
    """The files that came with their latest draft and are no part of it."""
    latest = student.submissions.filter(assignment=assignment, by_student=True).order_by("number")
    sent = Upload.objects.filter(student=student, items__submission__in=latest.reverse()[:1])
    lost = Q(outcome=UploadItem.Outcome.FAILED) | Q(message=ONE_ESSAY)
    return list(UploadItem.objects.filter(lost, upload__in=sent).values_list("name", flat=True))


def upload_problem(assignment: Assignment, student: Student) -> str:
    """Why their latest file made no draft, unless they have handed one in since."""
    upload = student.uploads.filter(assignment=assignment).order_by("pk").last()
    if upload is None or is_being_read(assignment, student):
        return ""
    own = student.submissions.filter(assignment=assignment, by_student=True)
    if own.filter(created_at__gte=upload.created_at).exists():
        return ""
    items = list(upload.items.all())
    if any(item.outcome == UploadItem.Outcome.REPEAT for item in items):
        return "You have handed in that essay already."
    if any(item.outcome == UploadItem.Outcome.ADDED for item in items):
        return ""
    reason = next((item.message for item in items if item.message), "Try again, or paste its text.")
    return f"I couldn’t read your file. {reason}"


def _typed(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\0", "")


def _lock(assignment: Assignment, student: Student) -> None:
    if lock_assignment(assignment.pk) is None:
        raise Gone("Your teacher has deleted this task.")
    lock_student(student.pk)


def _check_seen(assignment: Assignment, student: Student, text: str, version: str | None) -> None:
    """Refuses to replace writing that this page has not shown. Sending the same text is safe."""
    opened, earlier = text_to_open(assignment, student)
    if opened and (earlier or opened != _typed(text)):
        message = "You have other writing for this task, from another tab or device."
        check_version(version, draft_version(assignment, student), message)


def _is_stale(assignment: Assignment, student: Student, used: int) -> bool:
    """Whether a draft has come in since their page was drawn. Refuses if there are none left."""
    _lock(assignment, student)  # a second click waits here
    # In this order: a file that has just been read is counted among the drafts.
    reading = is_being_read(assignment, student)
    found = standings(student, assignment.pk)
    if reading or any(standing.drafts_used > used for standing in found):
        return True
    if not any(standing.drafts_left for standing in found):
        raise Refused("You can’t hand in any more drafts for this task.")
    return False
