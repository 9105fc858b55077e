"""Every kind of job. Handlers are named, not imported, to keep torch out of the web process."""

from dataclasses import dataclass

from django.conf import settings

from grading.models import Lane


@dataclass(frozen=True)
class Kind:
    handler: str  # takes the claimed jobs
    lane: Lane
    seconds: float = settings.JOB_SECONDS  # the time limit
    batch: int = 1  # small, since a student's draft waits for the batch in hand


KINDS = {
    "read": Kind("grading.jobs.read.run", Lane.READING, 86_400),  # an upload; files have limits
    "assess": Kind("grading.jobs.assess.run", Lane.GRADING, batch=4),  # a submission
    "refresh": Kind("grading.jobs.refresh.run", Lane.GRADING),  # an assignment
    "compare": Kind("grading.jobs.compare.run", Lane.GRADING),  # an assignment
    "article": Kind("grading.jobs.article.run", Lane.READING, 3000),  # a file; OCR is slow
    "trial": Kind("grading.jobs.trial.run", Lane.DRAFTS),  # a trial of a prompt
    "train": Kind("grading.jobs.train.run", Lane.TRAINING, settings.TRAINING_SECONDS),  # a scorer
}
