"""How many of something a requirement asks for."""

import re

from mlcore.text.numbers import NUMBER, value_of

_VAGUE = {"both": 2, "several": 2, "multiple": 2, "a couple of": 2, "a few": 2, "different": 2}
_AT_MOST = re.compile(
    r"(?:\bno|\bnot|n['’]t)(?: \w+)? more than|\b(?:at most|max(?:imum)?|or fewer|limit\w*)\b",
    re.IGNORECASE,
)
_FORBIDS = r"(?:(?:\bnot|n['’]t|\bnever|\bavoid)(?: (?:us|includ|writ|add)(?:e|ing)?)?|\bno)"
# In "Source 2" and "paragraph 3" a number names something.
_NAMING = re.compile(r"\b(?:source|passage|text|article|document|paragraph|chapter)s? #?$", re.I)


def amount(text: str, nouns: str) -> int | None:
    """Return the number before one of the nouns, a pattern: 3 in "three or four key details"."""
    pattern = (
        rf"(?P<more>more than )?(?P<number>{NUMBER}|\b(?:{'|'.join(_VAGUE)})\b)"
        rf"(?: ?(?:[-–]|to|or) ?{NUMBER})?\+?(?: \(\d+\))? "
        rf"(?:(?!(?:from|in|for|and|to|per|with)\b)[\w'’-]+,? ){{0,4}}?(?:{nouns})\b"
    )
    for found in re.finditer(pattern, text, re.IGNORECASE):
        if not _NAMING.search(text, 0, found.start()):
            number = found["number"].lower()
            return (_VAGUE.get(number) or int(value_of(number))) + bool(found["more"])
    return None


def ceiling(text: str, nouns: str) -> int | None:
    """Return the most that are allowed: 2 in "no more than two quotes", 0 in "use no quotes"."""
    if _AT_MOST.search(text) and (number := amount(re.sub(r"(?i)more than", "", text), nouns)):
        return number
    forbidden = rf"{_FORBIDS} (?:(?:an?|any|the|direct\w*) )*(?:{nouns})\b"
    return 0 if re.search(forbidden, text, re.IGNORECASE) else None


def times(text: str) -> int | None:
    """Return 2 for "twice" or "two times"."""
    return 2 if re.search(r"(?i)\btwice\b", text) else amount(text, "times")
