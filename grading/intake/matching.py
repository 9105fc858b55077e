"""Gives students to the uploaded essays that could not be matched automatically."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from itertools import groupby, pairwise
from pathlib import PurePosixPath

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet

from accounts.errors import Refused
from accounts.models import Student
from assignments.files import delete_unused_files
from assignments.locks import lock_assignment
from assignments.models import Assignment, Submission
from documents.cleaning import clean_line
from documents.identity.lms import hint_from_path
from documents.identity.matching import display_name, name_key
from grading.intake.create_submissions import place
from grading.intake.roster_match import Roll
from grading.models import UploadItem
from grading.submissions.pages import page_order

Outcome = UploadItem.Outcome

_NAME_LENGTH, _ID_LENGTH = 200, 100


def items_of(assignment: Assignment) -> QuerySet[UploadItem]:
    return UploadItem.objects.filter(upload__assignment=assignment)


def unsettled(assignment: Assignment) -> QuerySet[UploadItem]:
    """Essays that need a student, and tables that need a column."""
    return items_of(assignment).filter(outcome__in=[Outcome.UNMATCHED, Outcome.QUESTION])


def unmatched(assignment: Assignment) -> QuerySet[UploadItem]:
    return items_of(assignment).filter(outcome=Outcome.UNMATCHED)


def not_handed_in(assignment: Assignment) -> QuerySet[Student]:
    """The students with no draft and no excusal. `sent_unreadable` marks those who tried."""
    failed = items_of(assignment).filter(outcome=Outcome.FAILED, student=OuterRef("pk"))
    return (
        assignment.classroom.students.exclude(submissions__assignment=assignment)
        .exclude(excusals__assignment=assignment)
        .annotate(sent_unreadable=Exists(failed))
    )


def several_files(assignment: Assignment) -> list[list[Submission]]:
    """The drafts of each student who sent several files at once, until the teacher chooses."""
    senders = items_of(assignment).filter(one_of_several=True).values("submission__student")
    drafts = (
        assignment.submissions.filter(student__in=senders)
        .select_related("student", "revision")
        .defer("revision__text", "revision__with_directions")
        .order_by("student__sort_name", "student", "number")
    )
    groups = (list(own) for _, own in groupby(drafts, lambda draft: draft.student_id))
    return [group for group in groups if len(group) > 1]


def proposed_name(item: UploadItem) -> str:
    """What to call a new student: their name, or failing that their id or their file's name."""
    hint = item.hint
    label = hint.email or hint.username or hint.lms_id
    if label.isdigit():
        label = f"{'Participant' if hint.lms == 'moodle' else 'Student'} {label}"
    path = PurePosixPath(item.name.rpartition(" › ")[2])
    from_file = path.stem if item.original_id else path.name
    return (display_name(hint) or label or from_file)[:_NAME_LENGTH]


@transaction.atomic
def settle(*, assignment: Assignment, students: Mapping[int, Student]) -> int:
    """Gives items, by id, to students of the class, and says how many were still waiting."""
    if any(student.classroom_id != assignment.classroom_id for student in students.values()):
        raise Refused("That student is not in this class.")
    items, roll = _locked(assignment, students), Roll(assignment)
    for item in items:
        place(item, students[item.pk], roll)
    return len(items)


@transaction.atomic
def join_pages(*, assignment: Assignment, follows: Mapping[int, int]) -> None:
    """Makes each item a further page of the essay that another item is in, once that has one."""
    items, roll = _locked(assignment, follows), Roll(assignment)
    for item in sorted(items, key=stack_order):
        before = items_of(assignment).filter(pk=follows[item.pk]).first()
        if before and (draft := before.submission) and draft.pages.exists() and item.pages.exists():
            place(item, draft.student, roll, onto=draft)


def stack_order(item: UploadItem) -> tuple[int, list[str], int]:
    """A sort key for the order in which pages were photographed, which a zip may not keep."""
    return item.upload_id, page_order(item.name), item.pk


def pictures_before(assignment: Assignment) -> dict[int, UploadItem]:
    """For the id of each item with pictures, the one with pictures that it follows."""
    pictured = items_of(assignment).filter(
        Q(pages__isnull=False) | Q(submission__pages__isnull=False),
        upload__student=None,
        upload__anchors=False,
    )
    stack = sorted(pictured.distinct().select_related("submission").defer("held"), key=stack_order)
    return {item.pk: before for before, item in pairwise(stack)}


@transaction.atomic
def create_students(*, assignment: Assignment, names: Mapping[int, str] | None = None) -> int:
    """Adds a student for each writer of the items in `names`, or of all that are unmatched."""
    if names is None:
        match_again(assignment=assignment)
    items = _locked(assignment, names)
    writers: dict[tuple[str, str], Student] = {}
    namesakes: dict[str, list[Student]] = defaultdict(list)
    chosen = {}
    # Those with an id go first, so that a file with only a name can join its writer.
    for item in sorted(items, key=lambda item: not _id_of(item)):
        typed = clean_line((names or {}).get(item.pk, ""))[:_NAME_LENGTH]
        name, writer = typed or proposed_name(item), (item.hint.lms, _id_of(item))
        alike = namesakes[name_key(name)]
        named = display_name(item.hint) or name != proposed_name(item)
        if _id_of(item) and writer in writers:
            chosen[item.pk] = writers[writer]
        elif not _id_of(item) and named and len(alike) == 1:
            chosen[item.pk] = alike[0]
        else:
            chosen[item.pk] = writers[writer] = assignment.classroom.students.create(
                name=name,
                email=item.hint.email[:_NAME_LENGTH],
                username=item.hint.username[:_ID_LENGTH],
            )
            alike.append(chosen[item.pk])
    settle(assignment=assignment, students=chosen)
    name_failures(assignment, Roll(assignment))
    return len(set(chosen.values()))


@transaction.atomic
def match_again(*, assignment: Assignment) -> int:
    """Tries the roster as it now stands, and says how many essays that settled."""
    roll, settled = Roll(assignment), 0
    for item in _locked(assignment, None):
        if student := roll.student(item.hint):
            place(item, student, roll)
            settled += 1
    name_failures(assignment, roll)
    return settled


def name_failures(assignment: Assignment, roll: Roll) -> None:
    """Ties files that were not read to their students, who may have joined the class since."""
    for item in items_of(assignment).filter(outcome=Outcome.FAILED, student=None):
        if student := roll.student(item.hint if item.stored_hint else hint_from_path(item.name)):
            UploadItem.objects.filter(pk=item.pk).update(student=student)


@transaction.atomic
def discard(*, assignment: Assignment, ids: Iterable[int]) -> None:
    """Deletes items that await the teacher, with their files."""
    items = unsettled(assignment).filter(pk__in=list(ids))
    files = [pk for pks in items.values_list("original", "pages__picture") for pk in pks if pk]
    items.delete()
    delete_unused_files(files)


def _locked(assignment: Assignment, ids: Iterable[int] | None) -> list[UploadItem]:
    """Locks the assignment and returns its unmatched items, so that a second click finds none."""
    lock_assignment(assignment.pk)
    found = unmatched(assignment).select_related("upload")
    items = list(found if ids is None else found.filter(pk__in=list(ids)))
    for item in items:
        item.upload.assignment = assignment
    return items


def _id_of(item: UploadItem) -> str:
    return (item.hint.lms_id or item.hint.email or item.hint.username).casefold()
