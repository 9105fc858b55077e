"""The pictures of an essay on paper: gathering them, putting them in order, and parting them.

A file's pages stay together. Until a person has checked the text, it is what OCR read in each
file, in the files' order.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import PurePosixPath
from typing import Any

import msgspec
from django.db import transaction
from django.db.models import Q, QuerySet

from accounts.errors import Refused
from accounts.models import User
from accounts.versions import check_version
from assignments.access import assignments_of
from assignments.files import delete_unused_files, read_file, store_file
from assignments.locks import lock_assignment, lock_submission
from assignments.models import StoredFile, Submission
from documents import limits
from documents.pictures import Picture, turned
from grading.feedback.annotations import NOTE, Pin
from grading.feedback.content import Edits, to_json
from grading.models import Page, Review
from grading.review.services import record, save_review
from grading.scorers.training import forget
from grading.submissions.services import Work, delete_submission, draft_version, hand_in, revise

File = list[Page]  # the pages that came in one file

_TOO_LONG = (
    f"An essay can have {limits.MAX_PAGES} pages and {limits.MAX_ESSAY_CHARACTERS:,} characters."
)


def pages_for(teacher: User) -> QuerySet[Page]:
    """Those of their classes' essays, and of the files that await a student there."""
    own = assignments_of(teacher)
    return Page.objects.filter(
        Q(submission__assignment__in=own) | Q(item__upload__assignment__in=own)
    )


def store_pages(
    pictures: Sequence[Picture],
    *,
    original: StoredFile,
    name: str,
    read: dict[str, Any],
    **owner: Any,
) -> None:
    """Stores one file's pages, for the `item` or the `submission` that is given."""
    for position, picture in enumerate(pictures):
        Page.objects.create(
            position=position,
            picture=store_file(name=f"page-{position + 1}.jpg", data=picture.data),
            width=picture.width,
            height=picture.height,
            original=original,
            name=name,
            read={} if position else read,
            **owner,
        )


def page_order(name: str) -> list[str]:
    """Sorts "page 2.jpg" after "page.jpg" and before "page 10.jpg"."""
    stem = name.removesuffix(PurePosixPath(name).suffix).casefold()
    return [part.zfill(20) if part.isdecimal() else part for part in re.split(r"(\d+)", stem)]


def files_of(submission: Submission) -> list[File]:
    return [list(own) for _, own in groupby(submission.pages.all(), lambda page: page.original_id)]


def has_room(submission: Submission, pages: int, characters: int) -> bool:
    """Whether it can take so many more."""
    texts = [page.read.get("text", "") for page in submission.pages.all()]
    characters += sum(len(text) + 2 for text in texts)
    return len(texts) + pages <= limits.MAX_PAGES and characters <= limits.MAX_ESSAY_CHARACTERS


def add_file(submission: Submission, file: File, *, by_name: bool) -> None:
    """Adds pages at the end, or where their name sorts. Call with the assignment locked."""
    if not has_room(submission, len(file), len(file[0].read["text"])):
        raise Refused(_TOO_LONG)
    submission = lock_submission(submission.pk)
    files = [*files_of(submission), file]
    _arrange(submission, sorted(files, key=lambda f: page_order(f[0].name)) if by_name else files)


@transaction.atomic
def move_up(*, page: Page, by: User, version: str) -> None:
    """Puts a page's file before the one that it follows."""
    submission, files, place = _locked(page, version)
    if place:
        files.insert(place - 1, files.pop(place))
        _arrange(submission, files)
        record(submission, by, "Pages put in another order")


@transaction.atomic
def turn(*, page: Page, by: User, version: str) -> None:
    """Turns a page a quarter clockwise, with the notes that are pinned to it."""
    submission, _, _ = _locked(page, version)
    before, picture = page.picture, turned(read_file(page.picture))
    page.picture = store_file(name=before.name, data=picture.data)
    page.width, page.height = picture.width, picture.height
    page.save()
    delete_unused_files([before.pk])
    _repin(submission, by, lambda pin: pin.turned() if pin.page == page.pk else pin)


@transaction.atomic
def split_off(*, page: Page, by: User, version: str) -> Submission:
    """Makes a page's file a draft of its own, which can then be moved or deleted."""
    submission, files, place = _locked(page, version)
    if len(files) == 1:
        raise Refused("These pages are the whole draft.")
    file = files.pop(place)
    if {one.pk for one in file} & {pin.page for pin in _pins(submission)}:
        raise Refused("Remove the notes that are pinned to it first.")
    _arrange(submission, files)
    # What was read in it may be another student's writing, and must leave with it.
    forget(submissions=[submission])
    submission.revisions.filter(ocr=True).exclude(pk=submission.revision_id or 0).delete()
    work = Work("", late=submission.late)
    apart = hand_in(
        assignment=submission.assignment, student=submission.student, work=work, may_count=False
    )
    _arrange(apart, [file])
    submission.upload_items.filter(name=file[0].name).update(submission=apart)
    record(submission, by, f"A page was taken out, and is now draft {apart.number}")
    return apart


@transaction.atomic
def join_drafts(*, submission: Submission, onto: Submission, by: User, version: str) -> None:
    """Makes one draft's pages the last of another by the same student."""
    lock_assignment(submission.assignment_id)
    submission, onto = lock_submission(submission.pk), lock_submission(onto.pk)
    _check_free(submission, version)
    files = files_of(submission)
    if (
        not (files and onto.pages.exists())
        or onto == submission
        or onto.student != submission.student
    ):
        raise Refused("Only the pictures of one student’s two drafts can be joined.")
    typed = submission.revision and not submission.revision.ocr
    if typed or Review.objects.filter(submission=submission, version__gt=0).exists():
        raise Refused("This draft has been marked or typed out, and joining would lose that.")
    for file in files:
        add_file(onto, file, by_name=False)
    submission.upload_items.update(submission=onto)
    record(onto, by, f"The pages of draft {submission.number} were added")
    delete_submission(submission=submission)


def _locked(page: Page, version: str) -> tuple[Submission, list[File], int]:
    """A page's draft, its files, and the place of the page's own among them."""
    assert page.submission
    lock_assignment(page.submission.assignment_id)
    submission = lock_submission(page.submission.pk)
    _check_free(submission, version)
    files = files_of(submission)
    return submission, files, next(at for at, file in enumerate(files) if page in file)


def _check_free(submission: Submission, version: str) -> None:
    message = "Nothing was changed: this draft has changed since you opened it."
    check_version(version, draft_version(submission), message)
    if hasattr(submission, "release"):
        raise Refused("The student has these pages as they are. Take the release back first.")


def _arrange(submission: Submission, files: list[File]) -> None:
    pages = [page for file in files for page in file]
    for position, page in enumerate(pages):
        page.submission, page.item, page.position = submission, None, position
    Page.objects.bulk_update(pages, ["submission", "item", "position"])
    parts = [Work(**file[0].read) for file in files]
    submission.original, submission.filename = pages[0].original, parts[0].filename
    submission.save(update_fields=["original", "filename"])
    if not submission.revision or submission.revision.ocr:
        work = _as_one(parts).without(submission.assignment.directions)
        if work.text != submission.text:
            return revise(submission=submission, by=None, work=work, urgent=submission.by_student)
    return _repin(submission, None, lambda pin: pin)


def _as_one(parts: list[Work]) -> Work:
    text = ""
    for part in parts:
        # A sentence may run on from one page to the next.
        runs_on = text and part.text[:1].islower() and text[-1] not in ".!?"
        text = f"{text}{' ' if runs_on else chr(10) * 2}{part.text}".strip()
    warnings = [warning for part in parts for warning in part.warnings]
    if text and not all(part.text for part in parts):
        warnings.append("No typed text was found on some pages, so the text leaves them out.")
    aside = "\n".join(part.set_aside for part in parts if part.set_aside)
    return Work(text, aside, ocr=True, warnings=tuple(dict.fromkeys(warnings)))


def _pins(submission: Submission) -> list[Pin]:
    review = Review.objects.filter(submission=submission).first()
    notes = msgspec.convert(review.edits, Edits).of(NOTE) if review else ()
    return [note.pin for note in notes if note.pin]


def _repin(submission: Submission, by: User | None, moved: Callable[[Pin], Pin]) -> None:
    """Saves any review as changed, since a page that is open on it shows other pictures."""
    if review := Review.objects.filter(submission=submission, version__gt=0).first():
        edits = msgspec.convert(review.edits, Edits)
        notes = [replace(note, pin=note.pin and moved(note.pin)) for note in edits.of(NOTE)]
        review.edits = to_json(edits.with_own(NOTE, notes))
        save_review(review, by)
