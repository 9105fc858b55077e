"""Makes words comparable: in lower case, stemmed, and grouped in runs."""

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cache, lru_cache

from mlcore.text.cutting import Span, words

_FUNCTION_WORDS = """
a about above after again against all almost along also although always am among an and another
any anything are around as at away back be because been before being below between both but by
came can cannot cant come could couldnt did didnt do does doesnt doing done dont down during each
either even ever every everything few for from get gets getting go goes going got had has have
having he her here hers herself him himself his how however i if im in instead into is isnt it its
itself ive just least less let like lot made make makes many may me might more most much must my
myself never no nor not nothing now of off often on once one only onto or other others our ours
out over own quite rather really said same say says shall she should since so some someone
something still such than that thats the their theirs them themselves then there therefore these
they thing things this those though through thus to too toward towards under until up upon us very
was wasnt way we well went were what when where whether which while who whom whose why will with
within without wont would wouldnt yet you your yours yourself
"""
FUNCTION_WORDS = frozenset(_FUNCTION_WORDS.split())

_QUOTATION = re.compile(
    r"""
    “[^“”\n]+[”"] | «[^«»\n]+» | ¨[^¨\n]+¨  # an international keyboard types ¨ for "
    | (?:(?<=says|said)|(?<=state[sd]))" [^"“”\n]+ ["”]  # the space fell on the wrong side
    | (?:(?<!\S)"|"(?!\s)) [^"“”\n]+ ["”]  # a mark that ends a word opens nothing
    | (?<!\w)[‘'] (?:[^‘’'\n]|[’'](?=\w)){1,600} [’'](?!\w)  # single marks, not apostrophes
    """,
    re.VERBOSE,
)

Run = tuple[str, ...]


def plain(word: str) -> str:
    return word.replace("'", "").replace("’", "").lower()


def plain_words(text: str) -> list[str]:
    return [plain(word) for word in words(text)]


def quotations(text: str) -> list[Span]:
    return [Span(*quotation.span()) for quotation in _QUOTATION.finditer(text)]


@cache
def _stemmer() -> Callable[[str], str]:
    from nltk.stem.snowball import EnglishStemmer

    stemmer: Callable[[str], str] = EnglishStemmer().stem
    return stemmer


@lru_cache(maxsize=100_000)
def stem(word: str) -> str:
    return _stemmer()(word)


def is_content(word: str) -> bool:
    return len(word) > 1 and word not in FUNCTION_WORDS


def content_stems(plain: Iterable[str]) -> frozenset[str]:
    return frozenset(stem(word) for word in plain if is_content(word))


def runs(plain: Sequence[str], length: int) -> list[Run]:
    """Every run of `length` consecutive words, in order."""
    return list(zip(*(plain[offset:] for offset in range(length)), strict=False))


def covered(plain: Sequence[str], known: Collection[Run], length: int) -> list[bool]:
    """For each word, whether it is part of one of the known runs."""
    marks = [False] * len(plain)
    for first, run in enumerate(runs(plain, length)):
        if run in known:
            marks[first : first + length] = [True] * length
    return marks
