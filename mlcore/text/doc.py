"""One text, cut once for everything that reads it."""

from bisect import bisect_left
from dataclasses import dataclass
from functools import cached_property

from mlcore.text import cutting, terms
from mlcore.text.cutting import Span


@dataclass(frozen=True)
class Doc:
    """A text and its parts. Each list of spans is in order, with no overlap.

    Every word lies in one clause, every clause in one sentence, every sentence in one paragraph.
    """

    text: str

    def __getitem__(self, span: tuple[int, int]) -> str:
        return self.text[span[0] : span[1]]

    @cached_property
    def paragraphs(self) -> list[Span]:
        return cutting.paragraphs(self.text)

    @cached_property
    def sentences(self) -> list[Span]:
        return cutting.sentences(self.text)

    @cached_property
    def clauses(self) -> list[Span]:
        """The sentences that have words, with run-on ones cut between their clauses."""
        cut = (clause for span in self.sentences for clause in cutting.clauses(self.text, span))
        return [clause for clause in cut if self.words[self.words_in(clause)]]

    @cached_property
    def words(self) -> list[Span]:
        return cutting.word_spans(self.text)

    @cached_property
    def plain(self) -> list[str]:
        """Each word in lower case, without apostrophes."""
        return [terms.plain(self[word]) for word in self.words]

    @cached_property
    def quotations(self) -> list[Span]:
        """What stands in quotation marks, with the marks."""
        return terms.quotations(self.text)

    @cached_property
    def quoted(self) -> list[bool]:
        """For each word, whether it is inside a quotation."""
        marks = [False] * len(self.words)
        for inside in map(self.words_in, self.quotations):
            marks[inside] = [True] * (inside.stop - inside.start)
        return marks

    def words_in(self, span: tuple[int, int]) -> slice:
        """Return the slice of `words`, `plain` or `quoted` that starts inside a span."""
        return slice(*(bisect_left(self.words, (offset, 0)) for offset in span))

    def sentences_in(self, span: tuple[int, int]) -> slice:
        """Return the slice of `sentences` that starts inside a span."""
        return slice(*(bisect_left(self.sentences, (offset, 0)) for offset in span))
