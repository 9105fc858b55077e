"""Which of an essay's words are fit to be quoted back to their writer."""

from collections.abc import Sequence
from dataclasses import dataclass

from grading.feedback.advice import cues
from grading.feedback.advice.wording import OPENING_CHARACTERS
from mlcore.text import Doc, Span, word_count

SENTENCE_CHARACTERS = 210
_WORTH_QUOTING = 6  # words


@dataclass(frozen=True)
class Quoting:
    doc: Doc
    paragraphs: Sequence[Span]
    slips: Sequence[Span]  # the marks on language

    def badly_quoted(self, span: Span) -> bool:
        """Whether its paragraph has a stray quotation mark, which hides what is quoted."""
        around = (one for one in self.paragraphs if overlap(one, span))
        return any(len(cues.QUOTE_MARK.findall(self.doc[one])) % 2 for one in around)

    def reads_well(self, span: Span, slips: int = 0) -> bool:
        """Whether words can be quoted back: whole, short, and with no more than so many slips."""
        words, quotations = self.doc[span], self.doc.quotations
        cut = any(one.start < at < one.end for one in quotations for at in span)
        whole = span in quotations or not (cut or words[:1].islower())
        fits = word_count(words) >= _WORTH_QUOTING and len(words) <= SENTENCE_CHARACTERS
        marks = sum(overlap(span, one) for one in self.slips)
        return whole and fits and marks <= slips and not self.badly_quoted(span)

    def starts_well(self, span: Span) -> bool:
        """Whether a sentence's first words, by which a step points at it, have no slip."""
        start = Span(span.start, min(span.end, span.start + OPENING_CHARACTERS))
        slips = any(overlap(start, one) for one in self.slips)
        quoting = any(one.start < span.start < one.end for one in self.doc.quotations)
        return self.doc[span][:1].isupper() and not (slips or quoting)


def overlap(first: Span, second: Span) -> bool:
    return first.start < second.end and second.start < first.end
