"""Text cut into paragraphs, sentences, clauses and words, and compared with its task."""

from mlcore.text.cutting import Span, sentences, words
from mlcore.text.doc import Doc

__all__ = ["Doc", "Span", "sentences", "words"]
