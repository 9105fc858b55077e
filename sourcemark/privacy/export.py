"""Everything that is stored about one student, as a zip."""

import zipfile
from collections.abc import Container
from typing import IO, Any

import msgspec
from django.db.models import Model
from django.utils.text import slugify

from accounts.enrolments import enrolments_of
from accounts.models import Student, User
from assignments.files import read_file
from assignments.models import StoredFile, Submission
from grading.feedback.plain_text import feedback_text
from grading.models.responses import Response
from grading.review.state import released_feedback
from sourcemark.privacy.erasure import belongings, stored_file_ids
from sourcemark.privacy.unmatched_uploads import unmatched_uploads_of

_SECRETS = ("password", "code_digest")
_ABOUT = """\
Everything that Sourcemark stores about {student}.

essays/        each draft's text, and the feedback that was released for it
files/         the files as they were uploaded
records.json   every stored record, including scores and comments that were never released
"""


def export_student(student: Student, target: IO[bytes], also: Container[int] = ()) -> None:
    """Writes all that erasing them would delete. `also` is as for `erase_student`."""
    enrolments = list(enrolments_of(student))
    users = list(User.objects.filter(enrolments=student))
    found = belongings(enrolments, users, unmatched_uploads_of(*enrolments).including(also))
    own = {enrolment.pk for enrolment in enrolments}
    records = {
        model._meta.label: [
            _record(row)
            for row in sorted(rows, key=lambda row: row.pk)
            # An essay that was wrongly matched may have a classmate's replies.
            if not isinstance(row, Response) or row.student_id in own
        ]
        for model, rows in found.data.items()
    }
    with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("README.txt", _ABOUT.format(student=student))
        archive.writestr("records.json", msgspec.json.format(msgspec.json.encode(records)))
        for essay in Submission.objects.filter(student__in=enrolments):
            title = _plain(essay.assignment.title)
            stem = f"essays/{essay.assignment_id}-{title}/draft-{essay.number}-{essay.pk}"
            archive.writestr(f"{stem}.txt", essay.text)
            if release := getattr(essay, "release", None):
                archive.writestr(f"{stem}-feedback.txt", feedback_text(released_feedback(release)))
        for file in StoredFile.objects.filter(pk__in=stored_file_ids(found)).iterator(1):
            name = ".".join(map(_plain, file.name.rsplit(".", 1)))
            archive.writestr(f"files/{file.pk}-{name}", read_file(file))


def _record(row: Model) -> dict[str, Any]:
    columns = [field.attname for field in row._meta.concrete_fields]
    return {name: getattr(row, name) for name in columns if name not in _SECRETS}


def _plain(name: str) -> str:
    return slugify(name, allow_unicode=True)[:50]
