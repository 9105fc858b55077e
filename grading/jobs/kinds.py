"""Every kind of job, by the name that its rows carry. The comment says what its subject is."""

from django.conf import settings

from grading.queue.runner import Kind

KINDS = {
    "read": Kind("grading.jobs.read.run", 86_400),  # an upload; each file has a limit of its own
    "assess": Kind("grading.jobs.assess.run", batch=4),  # a submission
    "refresh": Kind("grading.jobs.refresh.run"),  # an assignment
    "compare": Kind("grading.jobs.compare.run"),  # an assignment
    "article": Kind("grading.jobs.article.run", 3000),  # a file; OCR is slow
    "pages": Kind("grading.jobs.pages.run", 7200),  # a submission; OCR is slow
    "trial": Kind("grading.jobs.trial.run"),  # a trial of a prompt
    "train": Kind("grading.jobs.train.run", settings.TRAINING_SECONDS),  # a scorer
}
