"""The steps that several causes lead to. Each says where, why and how."""

import re
from dataclasses import replace

from grading.feedback.advice.situation import Situation, overlap, span_of, stems
from grading.feedback.advice.wording import joined, quoted
from grading.feedback.annotations import LANGUAGE, STEP, Annotation, Tag
from grading.feedback.language import commonest_slip
from mlcore.evidence.points import used_points
from mlcore.findings import Part
from mlcore.sources import cite
from mlcore.task import Passage, Writing
from mlcore.text import Span, word_count

_ONE_BLOCK = 150  # words, above which an essay needs paragraphs
_LONG_PARAGRAPH = 220
_SOURCE_CHARACTERS = 60
_BEARS_ON = 0.6  # the share of a main point's words that the task or the essay has
_OWN_COMMENT = re.compile(r"\b(?:because|but|so|which|shows?|means?|i|you)\b", re.IGNORECASE)
_CLOSES = re.compile(r"\b(?:conclu\w+|overall|all in all|in summary|to sum|in the end)\b", re.I)


def step(code: str, at: Span | None, *sentences: str) -> Annotation:
    start, end = at or (None, None)
    return Annotation(STEP, start, end, joined(*sentences), code)


def pointing(essay: Situation, code: str, phrase: str, at: Span | None, pointer: str) -> Annotation:
    """Return a step of one phrase, and of another that points at the essay if there is a place."""
    return step(code, at, essay.say(phrase), essay.say(pointer, at) if at else "")


def reread(essay: Situation, passage: Passage | None) -> str:
    if passage is None:
        return ""
    opening = quoted(essay.task.quote(passage), _SOURCE_CHARACTERS)
    return essay.say("reread", place=cite(essay.task, passage), opening=opening)


def state_position(essay: Situation) -> Annotation:
    opening = essay.sentences(essay.paragraphs[0] if essay.paragraphs else None)
    at = next(iter(opening), None) if not essay.unusable else None
    return pointing(essay, "state_position", "state_position", at, "opens_with")


def add_evidence(essay: Situation) -> Annotation:
    at = _unsupported_claim(essay)
    if not essay.task.has_article:
        return pointing(essay, "add_evidence", "add_example", at, "back_up")
    phrase = "add_more_evidence" if essay.detail_count else "add_evidence"
    found = pointing(essay, "add_evidence", phrase, at, "back_up")
    # A main point that was missed need not support the claim, so the two are not offered together.
    return found if at else replace(found, text=joined(found.text, reread(essay, _missed(essay))))


def _unsupported_claim(essay: Situation) -> Span | None:
    """Return a reason whose paragraph has no evidence."""
    evidence = [span_of(one) for one in essay.marked.evidence]
    if not essay.task.has_article:
        evidence = essay.parts(Part.SUPPORT)
    frame = essay.parts(Part.POSITION, Part.CONCLUSION)
    bare = [p for p in essay.paragraphs if not any(overlap(p, s) for s in (*evidence, *frame))]
    claims = (c for c in essay.sure_parts(Part.CLAIM) if any(overlap(c, p) for p in bare))
    return next(iter(essay.sentences(next(claims, None))), None)


def _missed(essay: Situation) -> Passage | None:
    """Return an unused main point that bears on the essay, from an unused article if it can."""
    sources = [one.source for one in essay.marked.evidence if one.source]
    used = used_points(essay.task, essay.points, sources)
    articles = {source.article for source in sources}
    subject = stems(f"{essay.task.instructions} {essay.doc.text}")

    def bearing(point: Passage) -> float:
        words = stems(essay.task.quote(point))
        return len(words & subject) / (len(words) or 1)

    missed = (point for point, seen in zip(essay.points, used, strict=True) if not seen)
    near = (point for point in missed if bearing(point) >= _BEARS_ON)
    return min(near, key=lambda point: (point.article in articles, -bearing(point)), default=None)


def unexplained(essay: Situation) -> Span | None:
    """Return a detail after which the student says nothing of their own.

    The models can miss an explanation, so there must be no sentence that could be one.
    """
    evidence = [span_of(one) for one in essay.marked.evidence]
    frame = essay.parts(Part.LEAD, Part.POSITION, Part.CLAIM, Part.CONCLUSION)
    for detail in essay.details:
        at = span_of(detail)
        if Tag.UNEXPLAINED not in detail.tags or any(overlap(at, part) for part in frame):
            continue
        mid_quotation = any(one.start < at.end < one.end - 1 for one in essay.doc.quotations)
        if mid_quotation or _OWN_COMMENT.search(essay.doc[at]):
            continue
        paragraph = next((p for p in essay.doc.paragraphs if p.end >= at.end), at)
        # Some students put each sentence on a line of its own.
        end = paragraph.end if paragraph.start < at.start else len(essay.doc.text)
        after = [one for one in essay.doc.sentences if at.end <= one.start < end][:2]
        if all(any(overlap(one, other) for other in evidence) for one in after):
            return at
    return None


def explain_evidence(essay: Situation) -> Annotation:
    if at := unexplained(essay):
        return step("explain_evidence", at, essay.say("explain_evidence", at))
    at = next(map(span_of, essay.details), None)
    return pointing(essay, "explain_evidence", "explain_further", at, "start_with")


def is_one_block(essay: Situation) -> bool:
    long = word_count(essay.doc.text) > _ONE_BLOCK
    return essay.writing == Writing.ESSAY and len(essay.paragraphs) == 1 and long


def add_conclusion(essay: Situation, code: str) -> Annotation:
    if essay.paragraphs[1:] and _CLOSES.search(essay.doc[essay.paragraphs[-1]]):
        return step(code, essay.paragraphs[-1], essay.say("build_conclusion"))
    return pointing(essay, code, "add_conclusion", next(reversed(essay.body), None), "ends_with")


def organise(essay: Situation) -> Annotation:
    if is_one_block(essay):
        return step("organise", None, essay.say("make_paragraphs"))
    longest = max(essay.paragraphs, key=lambda span: span.end - span.start, default=None)
    if longest and word_count(essay.doc[longest]) > _LONG_PARAGRAPH:
        at = essay.sentences(longest)[0]
        return step("organise", at, essay.say("split_paragraph", at))
    return step("organise", None, essay.say("organise"))


def fix_language(essay: Situation) -> Annotation | None:
    """Return a step on the commonest kind of slip, which points at the first that is shown."""
    if not (found := commonest_slip(essay.marked.of(LANGUAGE), essay.marked.text)):
        return None
    mark, check, words = found
    return step("fix_language", span_of(mark), essay.say("fix_language", words, check=check))
