"""What an essay's paragraphs need most. A step and a comment say it in their own words."""

from enum import StrEnum
from itertools import pairwise

from grading.feedback.advice import cues
from grading.feedback.advice.situation import Situation, overlap, span_of, stems
from grading.feedback.annotations import Annotation
from mlcore.findings import Part
from mlcore.task import Writing
from mlcore.text import Span, word_count

_ONE_BLOCK = 150  # words, above which an essay needs paragraphs
_LONG, _SEVERAL_POINTS, _THIN = 220, 130, 35  # words in a paragraph


class Need(StrEnum):
    """Each names a step's phrase, and with `_comment` a comment's."""

    PARAGRAPHS = "make_paragraphs"
    SPLIT = "split_paragraph"
    ONLY_ONE = "divide_the_body"
    BODY = "build_a_body"
    FILL = "fill_paragraph"
    TOPIC_SENTENCE = "open_with_the_point"
    LINKS = "link_paragraphs"


def is_one_block(essay: Situation) -> bool:
    long = word_count(essay.doc.text) > _ONE_BLOCK
    return essay.writing == Writing.ESSAY and len(essay.paragraphs) == 1 and long


def _is_a_body_paragraph(essay: Situation, paragraph: Span) -> bool:
    """Whether it is neither a thesis on a line of its own nor the rest of a broken line."""
    text = essay.doc[paragraph]
    thesis = not essay.sentences(paragraph)[1:] and cues.VERDICT.search(text)
    position = essay.position and overlap(paragraph, essay.position)
    return not (thesis or position or text[:1].islower())


def _is_mostly_the_readings(essay: Situation, detail: Annotation) -> bool:
    return not detail.source or 2 * essay.shared(detail) >= len(stems(essay.marked.words(detail)))


def need_of(essay: Situation) -> tuple[Need, Span | None] | None:
    """Return the worst fault that is found, with the opening of the paragraph that has it."""
    if is_one_block(essay):
        return Need.PARAGRAPHS, None
    if essay.writing != Writing.ESSAY:
        return None
    words = {one: word_count(essay.doc[one]) for one in essay.paragraphs if essay.sentences(one)}
    middle = [one for one in essay.middle if one in words]
    longest = max(words, key=words.__getitem__, default=None)
    if longest and words[longest] > _LONG:
        return Need.SPLIT, essay.sentences(longest)[0]
    if longest and middle == [longest] and words[longest] > _SEVERAL_POINTS:
        return Need.ONLY_ONE, essay.sentences(longest)[0]
    if not middle:
        return Need.BODY, None
    # Some students set a quotation on a line of its own, and its paragraph only seems to end.
    set_off = {one for one in essay.paragraphs if cues.QUOTE_MARK.search(essay.doc[one][:6])}
    parted = set_off | {one for one, after in pairwise(essay.paragraphs) if after in set_off}
    thin = [one for one in middle if words[one] < _THIN and one not in parted]
    if thin := [one for one in thin if _is_a_body_paragraph(essay, one)]:
        return Need.FILL, essay.sentences(thin[0])[0]
    openings = [essay.sentences(one)[0] for one in middle if one not in set_off]
    facts = [span_of(one) for one in essay.details if _is_mostly_the_readings(essay, one)]
    claims = essay.parts(Part.CLAIM, Part.COUNTERCLAIM)
    for at in openings:
        pointed = any(overlap(at, c) for c in claims) or cues.LINKS_BACK.search(essay.doc[at])
        if at in facts and not pointed:
            return Need.TOPIC_SENTENCE, at
    unlinked = [at for at in openings[1:] if not cues.LINKS_BACK.search(essay.doc[at])]
    return (Need.LINKS, unlinked[0]) if 2 * len(unlinked) > len(openings[1:]) else None
