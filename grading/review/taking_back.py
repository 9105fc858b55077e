"""Taking back the releases that a page showed, and none made since."""

from collections.abc import Collection

from django.db.models import QuerySet

from accounts.models import User
from accounts.versions import version_of
from assignments.models import Submission
from grading.review.batches import in_locked_batches
from grading.review.services import store_withdrawal
from grading.review.state import Marking


def release_versions(essays: QuerySet[Submission]) -> dict[int, str]:
    """The version of each essay's release, by the essay's id. Releasing again changes it."""
    released = essays.filter(release__isnull=False).values_list("pk", "release__released_at")
    return {pk: version_of(pk, when) for pk, when in released}


def withdraw_shown(
    *, essays: QuerySet[Submission], shown: Collection[str], by: User
) -> list[list[str]]:
    """Takes back each release whose version is `shown`, and returns what `withdraw` does for it."""

    def withdraw_unchanged(locked: list[Marking]) -> list[list[str]]:
        present = release_versions(essays.filter(pk__in=[m.submission.pk for m in locked]))
        return [store_withdrawal(m, by) for m in locked if present.get(m.submission.pk) in shown]

    return in_locked_batches(essays.order_by("assignment", "pk"), withdraw_unchanged)
