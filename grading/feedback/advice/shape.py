"""What an essay's paragraphs need. Only their number and length are sure enough to advise on."""

from enum import StrEnum

from grading.feedback.advice.situation import Situation
from mlcore.task import Writing
from mlcore.text import Span, word_count

_ONE_BLOCK = 150  # words, above which an essay needs paragraphs
_LONG, _SEVERAL_POINTS = 220, 130  # words in a paragraph


class Need(StrEnum):
    """Each names a step's phrase, and with `_comment` a comment's."""

    PARAGRAPHS = "make_paragraphs"
    SPLIT = "split_paragraph"


def is_one_block(essay: Situation) -> bool:
    long = word_count(essay.doc.text) > _ONE_BLOCK
    return essay.writing == Writing.ESSAY and len(essay.paragraphs) == 1 and long


def need_of(essay: Situation) -> tuple[Need, Span | None] | None:
    """Return the fault that is found, with the opening of the paragraph that has it."""
    if is_one_block(essay):
        return Need.PARAGRAPHS, None
    if essay.writing != Writing.ESSAY or not essay.paragraphs[1:]:
        return None
    longest = max(essay.paragraphs, key=lambda one: word_count(essay.doc[one]))
    most = _LONG if essay.middle[1:] else _SEVERAL_POINTS
    if word_count(essay.doc[longest]) > most:
        return Need.SPLIT, next(iter(essay.sentences(longest)), longest)
    return None
