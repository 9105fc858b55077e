"""After an upgrade, reads again the essays whose stored features the scorers no longer take."""

from assignments.models import Submission
from grading.models import Job, Lane
from grading.queue import claiming
from mlcore.scoring import FEATURES_VERSION


def regrade_outdated() -> int:
    """In the workers' spare time. Each assessment stays in use until its successor is stored."""
    assessed = Submission.objects.filter(assessment__isnull=False)
    outdated = assessed.exclude(assessment__features__version=FEATURES_VERSION)
    jobs = [
        Job(
            kind="assess",
            subject=pk,
            assignment_id=assignment,
            lane=Lane.GRADING,
            priority=claiming.SPARE_TIME,
        )
        for pk, assignment in outdated.order_by("-pk").values_list("pk", "assignment")
    ]
    Job.objects.bulk_create(jobs, batch_size=500, ignore_conflicts=True)
    return len(jobs)
