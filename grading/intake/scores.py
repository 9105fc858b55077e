"""Imports scores from a table of essays, once the teacher says what the column is."""

from dataclasses import dataclass

from django.db import transaction
from django.db.models import QuerySet

from accounts.errors import Refused
from assignments.locks import lock_assignment
from assignments.models import Assignment, Criterion
from assignments.rubrics.criteria import MAX_SCORE
from grading.models import Score, Upload, UploadItem
from grading.review.services import confirm_scores


@dataclass(frozen=True)
class ScoreColumn:
    """What the teacher says that a table's scores are."""

    criterion_key: str
    out_of: float


def import_score(item: UploadItem) -> None:
    """Confirms an item's score, once the item has a submission and its column has a criterion."""
    upload, submission, written = item.upload, item.submission, item.score
    if written is None or submission is None or not (criterion := _criterion(upload)):
        return
    value, shown, allowed = (
        written,
        f"{written:g}",
        f"{criterion.scale}, in steps of {criterion.step:g}",
    )
    fits = criterion.scale.holds(value)
    # "4 / 10" is out of 10, whatever was said of its column.
    if (out_of := item.out_of or upload.out_of) and out_of != criterion.maximum:
        value = criterion.scale.snap(written / out_of * criterion.maximum)
        shown, allowed = f"{shown} out of {out_of:g}", f"0–{out_of:g}"
        fits = 0 <= written <= out_of
    given = Score.objects.filter(review__submission=submission, criterion_key=criterion.key).first()
    if not fits:
        note = f"The score {written:g} was not imported: the scale is {allowed}. The essay is kept."
    elif given and given.value == value:
        note = ""
    elif given and given.how != Score.How.IMPORTED:
        note = f"The table’s score of {shown} was not used: your {given.value:g} stands."
    else:
        confirm_scores(
            submission=submission,
            by=upload.by or upload.assignment.teacher,
            scores={criterion.key: value},
            how=Score.How.IMPORTED,
        )
        note = f"Score {shown} imported{'' if value == written else f' as {value:g}'}."
    item.score, item.message = None, f"{item.message} {note}".strip()
    item.save(update_fields=["score", "message"])


def unexplained_scores(upload: Upload) -> QuerySet[UploadItem]:
    return upload.items.none() if _criterion(upload) else upload.items.exclude(score=None)


def uploads_with_unexplained_scores(assignment: Assignment) -> QuerySet[Upload]:
    scored = UploadItem.objects.filter(upload__assignment=assignment).exclude(score=None)
    return assignment.uploads.filter(
        criterion_key="", anchors=False, pk__in=scored.values("upload")
    )


@transaction.atomic
def describe_scores(*, upload: Upload, column: ScoreColumn | None) -> None:
    """Imports the table's scores. With no column they are not scores, and are left out."""
    lock_assignment(upload.assignment_id)
    upload.refresh_from_db(fields=["criterion_key", "out_of"])
    if upload.criterion_key and _criterion(upload):
        if column != ScoreColumn(upload.criterion_key, upload.out_of or 0):
            raise Refused(
                "These scores have been imported already. Send the table again to change them."
            )
        return
    scored = upload.items.exclude(score=None)
    if column is None:
        scored.update(score=None)
        return
    if column.criterion_key not in {
        criterion.key for criterion in upload.assignment.version.rubric
    }:
        raise Refused("That criterion is not in this assignment’s rubric.")
    if not 0 < column.out_of <= MAX_SCORE:
        raise Refused(
            f"Say what the scores are out of: a number above 0, and at most {MAX_SCORE:,}."
        )
    upload.criterion_key, upload.out_of = column.criterion_key, column.out_of
    upload.save(update_fields=["criterion_key", "out_of"])
    for item in scored.select_related("submission"):
        import_score(item)


def _criterion(upload: Upload) -> Criterion | None:
    """The criterion that the scores are for: the one chosen, or for anchors the only one."""
    rubric = upload.assignment.version.rubric
    plain = upload.anchors and len(rubric) == 1
    return next((c for c in rubric if c.key == upload.criterion_key or plain), None)
