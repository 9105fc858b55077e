"""Carries a teacher's edits over to a corrected text, or to a new version of the prompt."""

from collections.abc import Sequence
from dataclasses import replace

from rapidfuzz.distance import Levenshtein

from assignments.models import PromptVersion
from grading.feedback.annotations import CRITERION
from grading.feedback.content import Edits
from grading.feedback.kinds import KINDS
from mlcore.task import Passage


class Shift:
    """Where a span of one text lies in an edited copy of it."""

    def __init__(self, old: str, new: str) -> None:
        self._blocks = Levenshtein.opcodes(old, new).as_matching_blocks()

    def span(self, start: int | None, end: int | None) -> tuple[int, int] | tuple[None, None]:
        """The moved span, from the first of its characters that survive to the last."""
        if start is None or end is None:
            return None, None
        kept = [
            (b.b + max(start, b.a) - b.a, b.b + min(end, b.a + b.size) - b.a)
            for b in self._blocks
            if max(start, b.a) < min(end, b.a + b.size)
        ]
        return (kept[0][0], kept[-1][1]) if kept else (None, None)

    def passage(self, passage: Passage) -> Passage | None:
        start, end = self.span(passage.start, passage.end)
        return None if start is None or end is None else Passage(passage.article, start, end)


def onto_corrected_text(edits: Edits, old: str, new: str) -> Edits:
    """Moves each span to its words in the new text. Where they are gone, only a remark stays."""
    shift, moved = Shift(old, new), []
    for annotation in edits.annotations:
        start, end = shift.span(*annotation.span)
        if start is not None or KINDS[annotation.kind].remark:
            moved.append(replace(annotation, start=start, end=end))
    return replace(edits, annotations=tuple(moved))


class ArticleShift:
    """Where a passage of one prompt version's articles lies in another's."""

    def __init__(self, old: Sequence[str], new: Sequence[str]) -> None:
        self._moves = {}
        for index, text in enumerate(old):
            likeness = [Levenshtein.normalized_similarity(text, n, score_cutoff=0.5) for n in new]
            if any(likeness):
                best = likeness.index(max(likeness))
                self._moves[index] = best, Shift(text, new[best])

    def passage(self, passage: Passage | None) -> Passage | None:
        if passage is None or passage.article not in self._moves:
            return None
        article, shift = self._moves[passage.article]
        return shift.passage(replace(passage, article=article))


def onto_version(edits: Edits, shift: ArticleShift, version: PromptVersion) -> Edits:
    """Moves each source, and drops what concerns a requirement or criterion that has gone."""
    keys = {requirement.key for requirement in version.requirement_list}
    criteria = {criterion.key for criterion in version.rubric}
    for gone in edits.verdicts.keys() - keys:
        edits = edits.judged(gone, None)
    edits = edits.with_own(CRITERION, (c for c in edits.of(CRITERION) if c.about in criteria))
    return replace(
        edits,
        annotations=tuple(replace(a, source=shift.passage(a.source)) for a in edits.annotations),
        pending_scores={k: v for k, v in edits.pending_scores.items() if k in criteria},
    )
