"""Which of a student's drafts counts, for the pages that can change it."""

from collections.abc import Iterable

from accounts.versions import version_of
from assignments.models import Submission


def counted_version(drafts: Iterable[Submission]) -> str:
    """The version of the choice among one student's drafts."""
    return version_of(*(draft.pk for draft in drafts if draft.counts))
