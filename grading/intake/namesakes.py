"""Undoes a match by name when a later file in the upload shows that two people have that name."""

from assignments.models import Submission
from documents.identity.hints import StudentHint
from documents.identity.matching import display_name
from documents.identity.names import same_name
from grading.intake.roster_match import Roll
from grading.models import Page, UploadItem
from grading.submissions.services import delete_submission

Outcome = UploadItem.Outcome


def reopen_namesakes(item: UploadItem, roll: Roll) -> None:
    """Takes back what this upload placed on a name that an unmatched item shares."""
    placed = item.upload.items.filter(outcome=Outcome.ADDED).exclude(held={})
    for key in roll.match(item.hint).candidates if item.hint.ids else ():
        own = list(placed.filter(submission__student=key))
        if any(other.by_name and _are_namesakes(item.hint, other.hint) for other in own):
            _take_back(own)
            roll.reread()


def _are_namesakes(one: StudentHint, other: StudentHint) -> bool:
    return one.contradicts(other) and same_name(display_name(one), display_name(other))


def _take_back(items: list[UploadItem]) -> None:
    """Unmatches the items, unless that would lose a teacher's work or an earlier upload's."""
    drafts = list(Submission.objects.filter(upload_items__in=items).distinct())
    all_items = UploadItem.objects.filter(submission__in=drafts)
    touched = any(hasattr(draft, "review") or draft.events.exists() for draft in drafts)
    if touched or all_items.exclude(upload=items[0].upload_id).exists():
        return
    for item in items:
        pages = Page.objects.filter(submission=item.submission_id, original=item.original_id)
        pages.update(submission=None, item=item)
        repeats = all_items.filter(submission=item.submission_id, outcome=Outcome.REPEAT)
        repeats.update(submission=None, repeats=item)
        item.outcome, item.submission, item.message = Outcome.UNMATCHED, None, ""
        item.by_name = item.one_of_several = False
        item.save()
    for draft in drafts:
        delete_submission(submission=draft)
