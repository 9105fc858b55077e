"""Makes the pictures of an essay that was stored before essays had them."""

from django.db import transaction

from assignments.files import read_file
from assignments.locks import lock_assignment
from assignments.models import Submission
from documents.items import Essay, Failure
from documents.sandbox.isolation import read_with_time_limit
from grading.intake.record_items import what_was_read
from grading.models import Job, Release
from grading.queue import claiming
from grading.submissions.pages import store_pages


def run(jobs: list[Job]) -> None:
    job = jobs[0]
    wanted = Submission.objects.filter(pk=job.subject, pages=None)
    if not (submission := wanted.first()) or not (original := submission.original):
        return
    name = submission.filename or original.name
    found = next(read_with_time_limit(name, read_file(original)))
    if not isinstance(found, Essay | Failure) or not found.pictures:
        return
    with transaction.atomic():
        lock_assignment(submission.assignment_id)
        if claiming.held(job).exists() and wanted.exists():
            read = what_was_read(found)
            store_pages(
                found.pictures, original=original, name=name, read=read, submission=submission
            )
            Release.objects.filter(submission=submission).update(outdated=True)
