"""Large first letters, which files keep apart from their words."""

import re

from documents.lexicon import is_common, is_word

_APART = re.compile(r"^([“\"‘]?[A-Z])\n+([a-z].{20})", re.MULTILINE)


def with_capitals_rejoined(text: str) -> str:
    return _APART.sub(lambda found: rejoined(found[1], found[2]) or found[0], text)


def rejoined(capital: str, text: str) -> str:
    """`text` with the capital before it, or "" if they do not belong together."""
    rest = re.split(r"[\W\d]", text, maxsplit=1)[0]
    word = capital[-1] + rest
    if capital[-1] in "AI" and is_word(rest) and not is_common(word):
        return f"{capital} {text}"
    return capital + text if is_word(word) or not is_word(rest) else ""
