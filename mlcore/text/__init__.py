"""Text cut into paragraphs, sentences, clauses and words, and compared with its task."""

from mlcore.text.cutting import Span, sentences, word_count, words
from mlcore.text.doc import Doc

__all__ = ["Doc", "Span", "sentences", "word_count", "words"]
