"""How many of something a requirement asks for."""

import re

from mlcore.text.numbers import NUMBER, value_of

_VAGUE = {"both": 2, "several": 2, "multiple": 2, "a couple of": 2, "a few": 2, "different": 2}
_AT_MOST = (
    r"(?:(?:\bno|\bnot|n['’]t|\bnever)(?: \w+)? (?:more|longer) than"
    r"|\b(?:at most|up to|max(?:imum)?\b\.?(?: of)?|limit(?:ed)?(?: \w+){0,2} (?:to|of))):?"
)
_OR_FEWER = r",? \(?(?:at (?:the )?most|max(?:imum)?|or (?:fewer|less))\b"
_LENGTH = r"(?:word|line|sentence)s?\b"
_LIMIT = re.compile(
    rf"(?:{_AT_MOST}|\b(?:under|(?:fewer|less|shorter) than)) {NUMBER}"
    rf"|{NUMBER}(?: \w+)?{_OR_FEWER}",
    re.IGNORECASE,
)
# The clause ends here, or goes on only with words that narrow nothing.
_CLAUSE_ENDS = (
    r"(?: (?:directly|at all|(?:are |is )?(?:allowed|permitted)|please|in total|anywhere"
    r"|(?:from |in )?(?:the|your|any|this) (?:article|text|source|passage|essay|answer|summary)s?))"
    r"{0,3}(?= ?(?:[.,;:!)—–]|- |$))"
)
_FORBIDS = r"(?:(?:\bnot|n['’]t|\bnever|\bavoid)(?: (?:us|includ|writ|add)(?:e|ing)?)?|\bno)"
_ANY = r"(?:(?:an?|any|the|direct\w*) )*"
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
    """Return the most that are allowed: 2 in "no more than two quotes", 0 in "use no quotes".

    A limit on their length or place is none, and nor is one that follows a request for some.
    """
    noun, number = rf"(?:{nouns})\b", rf"(?P<most>{NUMBER})"
    so_many = rf"{number} (?:(?!{_LENGTH}|(?:of|per|in|for|each)\b)[\w-]+ ){{0,2}}{noun}"
    for pattern in (
        rf"{_AT_MOST} {so_many}",
        rf"{so_many}{_OR_FEWER}",
        rf"\b{noun}:? {_AT_MOST} {number}",
        rf"\blimit (?:\w+ ){{0,3}}{noun} to {number}",
        rf"{_FORBIDS} {_ANY}{noun}",
    ):
        found = re.search(pattern + _CLAUSE_ENDS, text, re.IGNORECASE)
        if found and not re.search(rf"\b{noun}", text[: found.start()], re.IGNORECASE):
            return int(value_of(found.groupdict().get("most", "0")))
    return None


def forbids(text: str, nouns: str) -> bool:
    """Whether the nouns are forbidden, if only in one place or of one sort."""
    forbidden = rf"{_FORBIDS} {_ANY}(?:long |block )?(?:{nouns})\b"
    return bool(re.search(forbidden, text, re.IGNORECASE))


def without_limits(text: str) -> str:
    """Take out each upper limit, so that its number is not read as one that is asked for."""
    return _LIMIT.sub(";", text)


def times(text: str) -> int | None:
    """Return 2 for "twice" or "two times"."""
    return 2 if re.search(r"(?i)\btwice\b", text) else amount(text, "times")
