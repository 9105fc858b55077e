"""Row locks on prompts and work, which return the rows as they now are.

`accounts.locks` gives the order in which to take them.
"""

from django.db.models import QuerySet

from accounts.versions import Gone
from assignments.models import Assignment, Prompt, Submission


def lock_prompt(pk: int) -> Prompt:
    """Locks a prompt's versions and its trained scorers."""
    if prompt := Prompt.objects.select_for_update(no_key=True).filter(pk=pk).first():
        return prompt
    raise Gone("This prompt has been deleted.")


def lock_assignment(pk: int) -> Assignment | None:
    """Locks an assignment's drafts, uploads and results. None if it has been deleted."""
    return Assignment.objects.select_for_update(no_key=True).filter(pk=pk).first()


def lock_assignments(assignments: QuerySet[Assignment]) -> list[Assignment]:
    return list(assignments.order_by("pk").select_for_update(no_key=True, of=["self"]))


def lock_submission(pk: int) -> Submission:
    """Locks a submission's text, review and release."""
    if submission := Submission.objects.select_for_update(no_key=True).filter(pk=pk).first():
        return submission
    raise Gone("This essay has been deleted.")


def lock_submissions(submissions: QuerySet[Submission]) -> list[Submission]:
    return list(submissions.order_by("pk").select_for_update(no_key=True, of=["self"]))
