"""Scores that came in a table beside the essays."""

from django.db import transaction
from django.db.models import QuerySet

from accounts.errors import Refused
from assignments.models import Criterion
from grading.models import Score, Upload, UploadItem
from grading.review.services import confirm_scores


def import_score(item: UploadItem) -> None:
    """Does nothing until the item has a submission and the column has a criterion."""
    upload, submission, value = item.upload, item.submission, item.score
    if value is None or submission is None or not (criterion := _criterion(upload)):
        return
    given = Score.objects.filter(review__submission=submission, criterion_key=criterion.key).first()
    if given and given.value == value:
        note = ""
    elif given and given.how != Score.How.IMPORTED:
        note = f"The table’s score of {value:g} was not used: your {given.value:g} stands."
    elif not criterion.scale.holds(value):
        note = (
            f"The score {value:g} was not imported: the scale is {criterion.scale}, "
            f"in steps of {criterion.step:g}. The essay is kept."
        )
    else:
        confirm_scores(
            submission=submission,
            by=upload.by or upload.assignment.teacher,
            scores={criterion.key: value},
            how=Score.How.IMPORTED,
        )
        note = f"Score {value:g} imported."
    item.score, item.message = None, f"{item.message} {note}".strip()
    item.save(update_fields=["score", "message"])


def awaiting_criterion(upload: Upload) -> QuerySet[UploadItem]:
    return upload.items.none() if _criterion(upload) else upload.items.exclude(score=None)


@transaction.atomic
def choose_criterion(*, upload: Upload, key: str) -> None:
    """Says what the score column scores. With no key, its scores are left out."""
    scored = upload.items.exclude(score=None)
    if not key:
        scored.update(score=None)
        return
    if key not in {criterion.key for criterion in upload.assignment.version.rubric}:
        raise Refused("That criterion is not in this assignment’s rubric.")
    upload.criterion_key = key
    upload.save(update_fields=["criterion_key"])
    for item in scored.select_related("submission"):
        import_score(item)


def _criterion(upload: Upload) -> Criterion | None:
    rubric = upload.assignment.version.rubric
    return next((c for c in rubric if c.key == upload.criterion_key or len(rubric) == 1), None)
