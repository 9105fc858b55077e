"""Reads an upload, storing one essay at a time so that grading starts on the first of them."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from django.db import transaction
from django.db.models import F

from assignments.locks import lock_assignment
from documents.formats.archives import File
from documents.identity.lms import in_order_handed_in, why_skipped
from documents.identity.typed_work import read_receipt
from documents.items import Essay, Failure, Item, Skipped
from documents.limits import MEGABYTE
from documents.sandbox.isolation import read_with_time_limit
from grading.intake.matching import match_again, name_failures
from grading.intake.record_items import record_item
from grading.intake.roster_match import Roll
from grading.intake.unread_files import delete_unread, opened
from grading.intake.uploads import finish_reading
from grading.models import Job, UnreadFile, Upload
from grading.queue import claiming


def run(jobs: list[Job]) -> None:
    job = jobs[0]
    if not (upload := Upload.objects.filter(pk=job.subject).first()):
        return
    if not upload.student_id:
        match_again(assignment=upload.assignment)
    roll, unread = Roll(upload.assignment), list(upload.unread.values_list("pk", "name"))
    names = [name for _, name in unread]
    writers: dict[str, str] = {}
    for done, place in enumerate(in_order_handed_in(names)):
        if not (file := upload.unread.filter(pk=unread[place][0]).first()):
            continue
        for found in islice(_items(file, names, writers), file.items_read, None):
            with transaction.atomic():
                if not _still_mine(job, upload, done / len(names)):
                    return
                record_item(upload, found, roll)
                upload.unread.filter(pk=file.pk).update(items_read=F("items_read") + 1)
        delete_unread(upload.unread.filter(pk=file.pk))
    name_failures(upload.assignment, roll)
    finish_reading(upload)


def _items(file: UnreadFile, names: list[str], writers: dict[str, str]) -> Iterator[Item]:
    """Reads one file. `writers` carries names from Blackboard's receipts to later files."""
    if reason := why_skipped(file.name, names):
        yield Skipped(file.name, reason)
        return
    with opened(file) as data:
        if receipt := read_receipt(File((file.name,), data.read(MEGABYTE + 1))):
            writers[receipt.hint.username] = receipt.hint.name
        for found in read_with_time_limit(file.name, data, essay_column=file.essay_column or None):
            if isinstance(found, Essay | Failure) and (name := writers.get(found.hint.username)):
                found = replace(found, hint=replace(found.hint, name=name))
            if not file.sheet or file.sheet in (found.name, found.name.rpartition(", row ")[0]):
                yield found


def _still_mine(job: Job, upload: Upload, share: float) -> bool:
    """Whether the job is still claimed. Locks the assignment, and rereads the teacher's changes."""
    assignment = lock_assignment(upload.assignment_id)
    if assignment is None or not claiming.held(job).update(progress=share):
        return False
    upload.assignment.directions = assignment.directions
    upload.refresh_from_db(fields=["criterion_key", "out_of"])
    return True
