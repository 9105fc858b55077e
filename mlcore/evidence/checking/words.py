"""Finds a name, an opposite or a denial by which a report differs from the article."""

import re

from rapidfuzz import fuzz, process

from mlcore.evidence.checking.reports import Report
from mlcore.evidence.particulars import names
from mlcore.text import words
from mlcore.text.terms import is_content, plain, plain_words, stem

_OPPOSITES = """
increase rise rose risen up grow grew raise raises higher more climb gain boost double twice most
 | decrease fall fell down drop reduce lower less fewer decline cut shrink half least fewest loss
large big huge many massive long tall wide heavy | small little tiny few short narrow light
hot hottest warm warmer hotter | cold coldest cool colder cooler freezing
good better best improve benefit help | bad worse worst worsen harm hurt damage
safe safer harmless | dangerous risky harmful deadly
easy easily simple | hard difficult complex challenging
cheap free affordable | expensive costly
fast faster quick quickly | slow slower slowly
strong stronger powerful | weak weaker delicate fragile
allow permit legal | ban forbid forbidden prohibit illegal
succeed success successful work | fail failure
happy happier glad relaxed calm steady | sad sadder angry tense stressed violent
before earlier first | after later last
same similar alike | different
near close closest nearest | far distant farthest furthest
all every always | none never
win won | lose lost
support favor favour agree | oppose reject against
start begin began open | stop end finish
live survive alive | die died dead
clean cleaner | dirty polluted
rich | poor
common often | rare rarely
above | below
thick | thin
wet | dry
"""
_SIDES = [
    [frozenset(map(stem, side.split())) for side in line.split("|")]
    for line in _OPPOSITES.replace("\n |", " |").strip().splitlines()
]
_DENIAL = re.compile(
    r"\b(?:no|not|never|none|nobody|nothing|neither|cannot|without|(?:do|does|did|is|was|are|were"
    r"|ca|could|wo|would|has|have|had)n['’]?t)\b(?! (?:only|just)\b)",
    re.IGNORECASE,
)
_PREFIXES = ("un", "in", "im", "il", "non", "dis")
_SPELLING = 70
_DENIED_WORDS = 3
_WORD_FOR_WORD = 0.6


def other_name(report: Report) -> str | None:
    """Return a name that is not near the source, where the source has one that the report lacks."""
    nearby = plain_words(report.around(report.candidates[0], 3))
    ours = plain_words(report.text)
    given = report.index.given_stems
    new = [n for n in names(report.text) if not _among(n, [*nearby, *given])]
    new = [name for name in new if stem(plain(name)) not in given]
    dropped = [name for name in names(f"In {report.source}") if not _among(name, ours)]
    return new[0] if new and dropped else None


def opposite(report: Report) -> tuple[str, str] | None:
    """Return a word of the report's and its opposite in the source, if neither has the other's."""
    ours = {stem(plain(word)): word for word in words(report.text)}
    theirs = {stem(plain(word)): word for word in words(report.source)}
    only_ours, only_theirs = sorted(ours.keys() - theirs), sorted(theirs.keys() - ours)
    for one in only_ours:
        for other in only_theirs:
            if _opposed(one, other) or _opposed(other, one):
                return ours[one], theirs[other]
    return None


def denial_differs(report: Report) -> bool:
    """Whether only one of the two has a denial, and it denies something that both speak of."""
    denials = [found for text in (report.text, report.source) if (found := _DENIAL.search(text))]
    if len(denials) != 1:
        return False
    if denials[0][0].lower() == "without" and report.closeness < _WORD_FOR_WORD:
        return False  # it denies one phrase, and not what the sentence says
    denied = [
        word for word in plain_words(denials[0].string[denials[0].end() :]) if is_content(word)
    ]
    return not report.shared.isdisjoint(map(report.index.term, denied[:_DENIED_WORDS]))


def _opposed(one: str, other: str) -> bool:
    prefixed = len(one) > 2 and any(prefix + one == other for prefix in _PREFIXES)
    return prefixed or any(one in first and other in second for first, second in _SIDES)


def _among(name: str, plain_text: list[str]) -> bool:
    shortened = any(word.startswith(plain(name)) for word in plain_text)
    return shortened or bool(
        process.extractOne(plain(name), plain_text, scorer=fuzz.ratio, score_cutoff=_SPELLING)
    )
