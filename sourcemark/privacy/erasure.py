"""Erases rows and their files. What belongs to a row is found from the models, new ones too."""

from collections.abc import Container, Sequence

from django.contrib.admin.models import LogEntry
from django.contrib.admin.utils import NestedObjects
from django.contrib.contenttypes.models import ContentType
from django.db import connection, transaction
from django.db.models import Model, Q

from accounts.enrolments import enrolments_of
from accounts.locks import lock_students
from accounts.models import Student, User
from accounts.sessions import sign_out_everywhere
from assignments.files import delete_unused_files
from assignments.locks import lock_assignments
from assignments.models import Assignment, StoredFile, Submission
from grading.models import Upload
from grading.queue import claiming
from grading.queue.leases import restart_workers
from grading.scorers.learners import request_refresh_of_all
from grading.scorers.training import forget
from lti.models import Newcomer
from sourcemark.backups.upgrades import delete_upgrade_backups
from sourcemark.privacy.unmatched_uploads import unmatched_uploads_of


def belongings(*groups: Sequence[Model]) -> NestedObjects:
    """The rows, a model to a group, and all that would be deleted with them."""
    collector = NestedObjects(using=connection.alias)
    for rows in filter(None, groups):
        collector.collect(rows)
    return collector


def stored_file_ids(found: NestedObjects) -> set[int]:
    return {
        pk
        for model, rows in found.data.items()
        for field in model._meta.concrete_fields
        if field.related_model is StoredFile
        for row in rows
        if (pk := getattr(row, field.attname))
    }


@transaction.atomic
def erase_student(*, student: Student, also: Container[int] = ()) -> None:
    """Erases everything of theirs in every class, with the trained scorers that learnt from it.

    `also` has the ids of the upload items that are perhaps theirs, and are to go too.
    """
    erase_enrolments(list(enrolments_of(student)), also)
    restart_workers()
    transaction.on_commit(delete_upgrade_backups)


@transaction.atomic
def erase_enrolments(students: Sequence[Student], also: Container[int] = ()) -> None:
    """Erases these enrolments and their work, and any user who is left with none."""
    worked_on = Submission.objects.filter(student__in=students).values("assignment")
    classes = [student.classroom_id for student in students]
    assignments = Assignment.objects.filter(Q(pk__in=worked_on) | Q(classroom__in=classes))
    lock_assignments(assignments)
    pks = [student.pk for student in students]
    students = lock_students(Student.objects.filter(pk__in=pks))
    staying = Student.objects.exclude(pk__in=pks)
    users = list(User.objects.filter(enrolments__in=pks).exclude(enrolments__in=staying).distinct())
    for user in users:
        sign_out_everywhere(user)
    unmatched = unmatched_uploads_of(*students)
    # Any of these may be the student. The next reading of the LMS's list brings the others back.
    newcomers = list(Newcomer.objects.filter(course__classroom__in=classes))
    erase(students, users, unmatched.including(also), newcomers)


@transaction.atomic
def erase(*groups: Sequence[Model]) -> None:
    found = belongings(*groups)
    files = stored_file_ids(found)
    submissions = [row for row in found.data.get(Submission, ()) if isinstance(row, Submission)]
    forget(submissions=submissions)
    claiming.cancel("assess", [submission.pk for submission in submissions])
    claiming.cancel("read", [upload.pk for upload in found.data.get(Upload, ())])
    for model, rows in found.data.items():  # the Django admin's history quotes names
        kind = ContentType.objects.get_for_model(model)
        LogEntry.objects.filter(content_type=kind, object_id__in=[str(r.pk) for r in rows]).delete()
    touched = Assignment.objects.filter(pk__in={one.assignment_id for one in submissions})
    found.delete()
    delete_unused_files(files)
    for assignment in touched.order_by("pk"):  # their scores no longer shape suggestions
        request_refresh_of_all(assignment, priority=claiming.NORMAL)
    truncate_sqlite_log()


def truncate_sqlite_log() -> None:
    """Truncates SQLite's write-ahead log after the commit, since it holds deleted rows."""

    def cut_back() -> None:
        with connection.cursor() as cursor:
            [patience] = cursor.execute("PRAGMA busy_timeout").fetchone()
            # Writers wait meanwhile, so a long reader, such as a backup, is left to housekeeping.
            cursor.execute("PRAGMA busy_timeout = 1000")
            try:
                cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
            finally:
                cursor.execute(f"PRAGMA busy_timeout = {patience}")

    if connection.vendor == "sqlite":
        transaction.on_commit(cut_back, robust=True)
