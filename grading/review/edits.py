"""Checks a teacher's edits, and carries them over when the text beneath them changes."""

from collections.abc import Sequence
from dataclasses import replace

from rapidfuzz.distance import Levenshtein

from accounts.errors import Refused
from assignments.models import PromptVersion
from documents.cleaning import clean_text
from grading.feedback.content import Edits, EvidenceSpan, Met, Remark, Verdict
from grading.feedback.next_steps import MAX_STEPS
from mlcore.task import Passage

MAX_COMMENT_CHARACTERS = 10_000


def checked_edits(edits: Edits, text: str, version: PromptVersion) -> Edits:
    """The edits with their words normalised, or `Refused` with what is wrong."""
    articles = version.task.articles
    keys = {requirement.key for requirement in version.requirement_list}
    scales = {criterion.key: criterion.scale for criterion in version.rubric}

    def remarks(written: Sequence[Remark]) -> tuple[Remark, ...]:
        cleaned = (replace(remark, text=checked_comment(remark.text)) for remark in written)
        return tuple(remark for remark in cleaned if remark.text)

    parts: list[Remark | Verdict | EvidenceSpan | None] = [edits.strength, *edits.notes]
    parts += [*edits.verdicts.values(), *(edits.evidence or ()), *(edits.steps or ())]
    for part in parts:
        if part and (part.start, part.end) != (None, None):
            _check_span(part.start, part.end, text, "the essay")
    for source in (span.source for span in edits.evidence or () if span.source):
        article = articles[source.article] if 0 <= source.article < len(articles) else ""
        _check_span(source.start, source.end, article, "the article")
    if not edits.verdicts.keys() <= keys:
        raise Refused("That requirement is not part of this assignment.")
    if any(v.met not in (Met.YES, Met.PARTLY, Met.NO) for v in edits.verdicts.values()):
        raise Refused("A requirement is met, partly met or missing.")
    if any(k not in scales or not scales[k].holds(v) for k, v in edits.pending_scores.items()):
        raise Refused("That score is not on the rubric’s scale.")
    if len(remarks(edits.steps or ())) > MAX_STEPS:
        raise Refused(f"Give at most {MAX_STEPS} next steps.")
    evidence = edits.evidence and tuple(sorted(edits.evidence, key=lambda e: (e.start, e.end)))
    return replace(
        edits,
        comment=checked_comment(edits.comment),
        notes=remarks(edits.notes),
        evidence=evidence,
        verdicts={k: Verdict(v.met) if v.met == Met.NO else v for k, v in edits.verdicts.items()},
        strength=edits.strength
        and replace(edits.strength, text=checked_comment(edits.strength.text)),
        steps=edits.steps and remarks(edits.steps),
    )


def checked_comment(text: str) -> str:
    text = clean_text(text)
    if len(text) > MAX_COMMENT_CHARACTERS:
        raise Refused(f"A comment can have at most {MAX_COMMENT_CHARACTERS:,} characters.")
    return text


def _check_span(start: int | None, end: int | None, text: str, what: str) -> None:
    if start is None or end is None or not 0 <= start < end <= len(text):
        raise Refused(f"A highlight lies outside {what}.")


class Shift:
    """Where a span of one text lies in an edited copy of it."""

    def __init__(self, old: str, new: str) -> None:
        self._blocks = Levenshtein.opcodes(old, new).as_matching_blocks()

    def span(self, start: int | None, end: int | None) -> tuple[int, int] | tuple[None, None]:
        """From the first of its characters that survive to the last."""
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
    """A remark or verdict whose words are gone stays, without a span."""
    shift = Shift(old, new)

    def remark(before: Remark) -> Remark:
        return Remark(before.text, *shift.span(before.start, before.end))

    evidence = [(span, *shift.span(span.start, span.end)) for span in edits.evidence or ()]
    return replace(
        edits,
        notes=tuple(map(remark, edits.notes)),
        evidence=edits.evidence
        and tuple(replace(e, start=a, end=b) for e, a, b in evidence if a is not None and b),
        verdicts={
            k: Verdict(v.met, *shift.span(v.start, v.end)) for k, v in edits.verdicts.items()
        },
        strength=edits.strength and remark(edits.strength),
        steps=edits.steps and tuple(map(remark, edits.steps)),
    )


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
    keys = {requirement.key for requirement in version.requirement_list}
    criteria = {criterion.key for criterion in version.rubric}
    return replace(
        edits,
        evidence=edits.evidence
        and tuple(replace(span, source=shift.passage(span.source)) for span in edits.evidence),
        verdicts={key: verdict for key, verdict in edits.verdicts.items() if key in keys},
        pending_scores={k: v for k, v in edits.pending_scores.items() if k in criteria},
    )
