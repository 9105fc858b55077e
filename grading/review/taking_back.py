"""Taking back the releases that a page showed, and none made since."""

from django.db import transaction
from django.db.models import QuerySet

from accounts.models import User
from accounts.versions import check_version, version_of
from assignments.locks import lock_submission
from assignments.models import Submission
from grading.review.services import withdraw


def release_versions(essays: QuerySet[Submission]) -> dict[int, str]:
    """The version of each essay's release, by the essay's id. Releasing again changes it."""
    released = essays.filter(release__isnull=False).values_list("pk", "release__released_at")
    return {pk: version_of(pk, when) for pk, when in released}


@transaction.atomic
def withdraw_unchanged(*, submission: Submission, by: User, version: str) -> list[str]:
    """`withdraw`, if the release is still the one that `release_versions` named."""
    lock_submission(submission.pk)
    present = release_versions(Submission.objects.filter(pk=submission.pk)).get(submission.pk, "")
    check_version(version, present, "This release has changed since you opened the page.")
    return withdraw(submission=submission, by=by)
