"""How far an assignment's reading and grading have got, and why they wait."""

from dataclasses import dataclass

from django.db.models import QuerySet

from assignments.models import Assignment, Submission
from grading.intake.matching import unsettled
from grading.intake.scores import uploads_with_unexplained_scores
from grading.models import Job
from grading.queue import claiming, delays


@dataclass(frozen=True)
class Setback:
    """A job that failed, and what it was working on."""

    job: Job
    submission: Submission | None


@dataclass(frozen=True)
class IntakeProgress:
    reading: bool
    graded: int
    essays: int
    waiting: int
    reasons: list[str]
    setbacks: list[Setback]
    unsettled: int
    unexplained: list[int]  # the uploads whose score column awaits the teacher

    @property
    def busy(self) -> bool:
        return self.reading or self.waiting > 0


def intake_jobs(assignment: Assignment) -> QuerySet[Job]:
    return assignment.jobs.filter(kind__in=["read", "assess", "refresh", "compare"])


def progress_of(assignment: Assignment) -> IntakeProgress:
    jobs = list(intake_jobs(assignment).order_by("id"))
    failed = [job for job in jobs if job.state == claiming.FAILED]
    owed = [job for job in jobs if job.state != claiming.FAILED and job.kind in ("read", "assess")]
    essays = assignment.submissions.filter(revision__isnull=False).count()
    failed_essays = assignment.submissions.select_related("student").in_bulk(
        [job.subject for job in failed if job.kind == "assess"]
    )
    return IntakeProgress(
        reading=any(job.kind == "read" for job in owed),
        graded=essays - sum(job.kind == "assess" for job in jobs),
        essays=essays,
        waiting=sum(job.kind == "assess" for job in owed),
        reasons=delays.reasons(owed),
        setbacks=[
            Setback(job, failed_essays.get(job.subject) if job.kind == "assess" else None)
            for job in failed
        ],
        unsettled=unsettled(assignment).count(),
        unexplained=list(uploads_with_unexplained_scores(assignment).values_list("pk", flat=True)),
    )
