"""Reads a batch of one assignment's submissions, and suggests their scores."""

from contextlib import nullcontext

from django.db import transaction

from assignments.locks import lock_assignment, lock_submissions
from assignments.models import PromptVersion, Submission
from grading.jobs.assessor import assessor
from grading.jobs.index import index_articles
from grading.jobs.refresh import suggestions_for
from grading.models import Assessment, Job, Score, Suggestion
from grading.queue import claiming
from grading.scorers.learners import request_refresh, request_refresh_of_all
from mlcore.findings import Findings
from mlcore.runtime.turns import going_first


def run(jobs: list[Job]) -> None:
    job_of = {job.subject: job for job in jobs}
    batch = Submission.objects.filter(
        pk__in=job_of, assignment=jobs[0].assignment_id, revision__isnull=False
    )
    submissions = list(batch.select_related("revision", "student", "assignment__version__prompt"))
    if not submissions:
        return
    assignment = submissions[0].assignment
    version = assignment.version
    awaited = all(j.priority == claiming.URGENT and (j.size or 0) <= claiming.SMALL for j in jobs)
    with going_first() if awaited else nullcontext():
        index_articles(version)
        found = assessor().update(version.task, _known(submissions, version))
    assessments = [
        Assessment(revision=s.revision, version=version, **Assessment.fields_of(findings))
        for s, findings in zip(submissions, found, strict=True)
        if s.revision
    ]
    suggestions = suggestions_for(assignment, list(zip(submissions, assessments, strict=True)))

    with transaction.atomic():
        lock_assignment(assignment.pk)
        lock_submissions(batch)  # a teacher's save goes first
        for submission, assessment in zip(submissions, assessments, strict=True):
            if claiming.finish(job_of[submission.pk]):
                Assessment.objects.filter(current_for=submission).update(current_for=None)
                assessment.current_for = submission
                assessment.save()
        Suggestion.objects.bulk_create(s for s in suggestions if s.assessment.pk)
        claiming.enqueue("compare", assignment.pk, assignment=assignment, priority=claiming.LAST)
        # The teacher may have scored meanwhile, and an essay that came with its score is only
        # now an example. The refresh keeps each suggestion whose inputs are the same.
        scored = Score.objects.filter(review__submission__in=submissions).exists()
        (request_refresh_of_all if scored else request_refresh)(assignment, priority=claiming.LAST)


def _known(submissions: list[Submission], version: PromptVersion) -> list[Findings]:
    """Return what is stored for each text under this prompt version, which may be nothing."""
    current = Assessment.objects.filter(current_for__in=submissions, version=version)
    stored = {assessment.revision_id: assessment for assessment in current}
    return [
        stored[s.revision_id].findings(s.text) if s.revision_id in stored else Findings(s.text)
        for s in submissions
    ]
