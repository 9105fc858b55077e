"""After an upgrade or a change of weights, queues the essays whose findings are out of date."""

from assignments.models import Submission
from grading.models import Job, Lane
from grading.queue import claiming
from mlcore.errors import ModelUnavailable
from mlcore.hub import ModelSettings
from mlcore.pipeline.versions import step_versions


def regrade_outdated() -> int:
    """Queue them for the workers' spare time, where only the changed steps run again.

    Each assessment stays in use until its successor is stored.
    """
    try:
        current = step_versions(ModelSettings.from_environment()).items()
    except ModelUnavailable:  # nothing could be assessed, and the workers say why
        return 0
    assessed = Submission.objects.filter(assessment__isnull=False)
    stored = assessed.order_by("-pk").values_list("pk", "assignment", "assessment__versions")
    jobs = [
        Job(
            kind="assess",
            subject=pk,
            assignment_id=assignment,
            lane=Lane.GRADING,
            priority=claiming.SPARE_TIME,
        )
        for pk, assignment, versions in stored.iterator()
        if not current <= versions.items()
    ]
    Job.objects.bulk_create(jobs, batch_size=500, ignore_conflicts=True)
    return len(jobs)
