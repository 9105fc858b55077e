"""Checks and normalises what a teacher sends as edits."""

from collections.abc import Sequence
from dataclasses import replace

from accounts.errors import Refused
from assignments.models import PromptVersion
from documents.cleaning import clean_text
from grading.feedback.annotations import ANSWER, CRITERION, NOTE, STEP, Annotation
from grading.feedback.content import Edits, Met, PagePicture
from grading.feedback.kinds import KINDS

MAX_COMMENT_CHARACTERS = 10_000


def checked_edits(
    edits: Edits, text: str, version: PromptVersion, pages: Sequence[PagePicture] = ()
) -> Edits:
    """The edits with their words normalised and their annotations in order, or `Refused`."""
    keys = {requirement.key for requirement in version.requirement_list}
    scales = {criterion.key: criterion.scale for criterion in version.rubric}
    if not {*edits.replaces, *(one.kind for one in edits.annotations)} <= KINDS.keys():
        raise Refused("There is no such kind of mark.")
    annotations = [_checked(one, text, version.task.articles) for one in edits.annotations]
    for one in annotations:
        if (pin := one.pin) and not (
            one.kind == NOTE
            and one.start is None
            and pin.page in [page.id for page in pages]
            and 0 <= min(pin.x, pin.y) <= max(pin.x, pin.y) <= pin.WHOLE
        ):
            raise Refused("A pinned note lies outside the essay’s pages.")
    if not edits.verdicts.keys() <= keys:
        raise Refused("That requirement is not part of this assignment.")
    if not {one.about for one in edits.of(CRITERION)} <= scales.keys():
        raise Refused("That criterion is not in this assignment’s rubric.")
    if any(met not in (Met.YES, Met.PARTLY, Met.NO) for met in edits.verdicts.values()):
        raise Refused("A requirement is met, partly met or missing.")
    if any(k not in scales or not scales[k].holds(v) for k, v in edits.pending_scores.items()):
        raise Refused("That score is not on the rubric’s scale.")
    kept = sorted((one for one in annotations if _says_something(one, edits)), key=_order)
    return replace(edits, comment=checked_comment(edits.comment), annotations=tuple(kept))


def checked_comment(text: str) -> str:
    """The text normalised, or `Refused` if it is too long."""
    text = clean_text(text)
    if len(text) > MAX_COMMENT_CHARACTERS:
        raise Refused(f"A comment can have at most {MAX_COMMENT_CHARACTERS:,} characters.")
    return text


def _checked(annotation: Annotation, text: str, articles: tuple[str, ...]) -> Annotation:
    if annotation.span != (None, None) or not KINDS[annotation.kind].remark:
        _check_span(annotation.start, annotation.end, text, "the essay")
    if source := annotation.source:
        article = articles[source.article] if 0 <= source.article < len(articles) else ""
        _check_span(source.start, source.end, article, "the article")
    quote = "" if source else annotation.quote  # a source's words are read from the article
    return replace(annotation, text=checked_comment(annotation.text), quote=quote, cited="")


def _check_span(start: int | None, end: int | None, text: str, what: str) -> None:
    if start is None or end is None or not 0 <= start < end <= len(text):
        raise Refused(f"A highlight lies outside {what}.")


def _says_something(annotation: Annotation, edits: Edits) -> bool:
    if annotation.kind == ANSWER:
        return edits.verdicts.get(annotation.about) in (Met.YES, Met.PARTLY)
    removes_ours = (annotation.kind == STEP and annotation.code) or annotation.kind == CRITERION
    return bool(annotation.text or removes_ours or not KINDS[annotation.kind].remark)


def _order(annotation: Annotation) -> tuple[str, int, int]:
    """Sorts by kind. Marks then follow the essay; remarks and answers keep the teacher's order."""
    kind = KINDS[annotation.kind]
    start, end = annotation.span if kind.listed and not kind.remark else (0, 0)
    return annotation.kind, start or 0, end or 0
