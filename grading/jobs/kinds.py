"""Every kind of job, by the name that its rows carry. The comment says what its subject is."""

from django.conf import settings

from grading.queue.runner import JobKind

KINDS = {
    "read": JobKind("grading.jobs.read.run", 86_400),  # an upload; each file has its own limit
    "assess": JobKind("grading.jobs.assess.run", batch=4),  # a submission
    "index": JobKind("grading.jobs.index.run"),  # a prompt
    "refresh": JobKind("grading.jobs.refresh.run"),  # an assignment
    "compare": JobKind("grading.jobs.compare.run"),  # an assignment
    "article": JobKind("grading.jobs.article.run", 3000),  # a file; OCR is slow
    "pages": JobKind("grading.jobs.pages.run", 7200),  # a submission; OCR is slow
    "trial": JobKind("grading.jobs.trial.run"),  # a trial of a prompt
    "train": JobKind("grading.jobs.train.run", settings.TRAINING_SECONDS),  # a scorer
}
