"""After an upgrade or a change of weights, queues the essays whose findings are out of date."""

from collections import Counter

from django.db.models.functions import Length

from assignments.models import Requirement, Submission
from grading.models import ArticleIndex, Job, Lane
from grading.queue import claiming
from grading.submissions.services import grading_size
from mlcore.errors import ModelUnavailable
from mlcore.hub import ModelSettings
from mlcore.pipeline.versions import step_versions


def regrade_outdated() -> int:
    """Queues outdated assessments for spare time, where only the changed steps run again.

    Each assessment stays in use until its successor is stored. Outdated article indexes go.
    """
    try:
        current = step_versions(ModelSettings.from_environment())
    except ModelUnavailable:  # nothing could be assessed, and the workers say why
        return 0
    ArticleIndex.objects.exclude(encoder=current["encoding"]).delete()
    assessed = Submission.objects.filter(assessment__isnull=False)
    stored = assessed.order_by("-pk").values_list(
        "pk", "assignment", "assessment__versions", Length("revision__text"), "assignment__version"
    )
    requirements = Counter(Requirement.objects.values_list("version", flat=True))
    jobs = [
        Job(
            kind="assess",
            subject=pk,
            assignment_id=assignment,
            lane=Lane.GRADING,
            priority=claiming.SPARE_TIME,
            size=grading_size(characters, requirements[prompt]),
        )
        for pk, assignment, versions, characters, prompt in stored.iterator()
        if not current.items() <= versions.items()
    ]
    Job.objects.bulk_create(jobs, batch_size=500, ignore_conflicts=True)
    return len(jobs)
