"""Notices essays in one assignment that are near-copies of each other."""

from django.db import transaction

from assignments.models import Submission
from grading.models import CopyNotice, Job
from grading.queue import claiming
from mlcore.flags.copies import near_copies


def run(jobs: list[Job]) -> None:
    counted = Submission.objects.filter(
        assignment=jobs[0].subject, counts=True, student__isnull=False, revision__isnull=False
    )
    essays = list(counted.select_related("revision"))
    if not essays:
        return
    copies = near_copies(essays[0].assignment.version.task, [essay.text for essay in essays])
    with transaction.atomic():
        if claiming.finish(jobs[0]):
            CopyNotice.objects.filter(submission__assignment=jobs[0].subject).delete()
            present = set(counted.values_list("pk", flat=True))
            CopyNotice.objects.bulk_create(
                CopyNotice(submission=essays[one], other=essays[other], share=copy.share)
                for copy in copies
                for one, other in ((copy.first, copy.second), (copy.second, copy.first))
                if {essays[one].pk, essays[other].pk} <= present
            )
