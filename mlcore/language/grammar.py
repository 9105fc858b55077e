"""Finds the patterns of a few words that are wrong wherever they stand."""

from collections.abc import Iterator

from mlcore.findings import LanguageMark, Slip
from mlcore.language.page import Page, Word
from mlcore.language.rules import nouns, verbs, wording

RULES = (*verbs.RULES, *nouns.RULES, *wording.RULES)


def grammar_marks(page: Page) -> Iterator[LanguageMark]:
    text, word_at = _stretches(page)
    for rule in RULES:
        for start, written, fix in rule.find(text):
            word = word_at.get(start)
            named = word and not word.text.islower() and not word.first
            if word and word.lower == written and not (word.borrowed or named):
                yield word.mark(Slip.GRAMMAR, rule.message, fix)


def _stretches(page: Page) -> tuple[str, dict[int, Word]]:
    """A line for the words between two punctuation marks, and the word at each place.

    Names keep their capitals, so that no pattern takes one for a word.
    """
    parts, word_at, length = [], {}, 0
    for word in page.words:
        gap = word.gap if word.gap in (" ", "-") else "\n"
        plain = word.lower == "i" or (word.first and not word.text[1:].isupper())
        parts.append(gap + (word.lower if plain else word.text))
        word_at[length + 1] = word
        length += len(parts[-1])
    return "".join(parts), word_at
