"""Patterns of a few words that are wrong wherever they stand."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from mlcore.findings import LanguageMark, Slip
from mlcore.language import inflections
from mlcore.language.page import Page

Fix = Callable[[str], str | None]

AGREEMENT = "This verb doesn’t match its subject."
VERB_FORM = "This verb needs a different form."
CONFUSED = "This word is easily mixed up with another. Check which one you need."
EXTRA = "This word isn’t needed."

# After these a pronoun is the subject, unlike in "let it go" or "does he know".
_CLAUSE = r"(?:^|\b(?:because|when|but|so|although|though|while|think|since) )"
_MODAL = r"(?:cannot|can't|could|couldn't|should|shouldn't|would|wouldn't|won't|must)"
_PRONOUN = r"(?:i|you|he|she|it|we|they|people)"
_DO_NOT = r"(?:don't|doesn't|didn't|dont|doesnt|didnt|do not|does not|did not)"
_COMPARATIVE = r"(?:better|worse|easier|harder|bigger|smaller|faster|safer|cheaper|happier|higher)"
_PLURAL_VERBS = {"is": "are", "was": "were", "has": "have", "does": "do", "doesn't": "don't"}
_SINGULAR_VERBS = {plural: singular for singular, plural in _PLURAL_VERBS.items()}
_BE_WITH_I = {"is": "am", "are": "am", "has": "have", "does": "do", "doesn't": "don't"}
_UNCOUNTED = "information|advice|knowledge|homework|equipment|furniture|luggage|feedback|traffic"
_NOT_REGULAR = {"childs": "children", "womans": "women"}


@dataclass(frozen=True)
class Rule:
    """The group in `pattern` is marked. A function as `fix` also rules a match out, with None."""

    pattern: str
    message: str
    fix: Fix | str | None = None


RULES = (
    Rule(rf"{_CLAUSE}(?:he|she|it) (are|have|do|don't)\b", AGREEMENT, _SINGULAR_VERBS.get),
    Rule(rf"{_CLAUSE}(?:he|she|it) (\w+)", AGREEMENT, inflections.third_person),
    Rule(r"\b(?:we|they) (is|was|has|does|doesn't)\b", AGREEMENT, _PLURAL_VERBS.get),
    Rule(
        rf"{_CLAUSE}(?:(?:some|many|most) )?(?:people|you) (\w+(?:'t)?)",
        AGREEMENT,
        _PLURAL_VERBS.get,
    ),
    Rule(r"\b(?:we|they) (\w+s)\b", AGREEMENT, inflections.plain_verb),
    Rule(rf"{_CLAUSE}i (\w+(?:'t)?)", AGREEMENT, _BE_WITH_I.get),
    Rule(
        r"\bthere (is|was) (?:many|several|two|three|four|five)(?! a\b)\b",
        AGREEMENT,
        _PLURAL_VERBS.get,
    ),
    Rule(
        rf"\b(?:{_MODAL}|{_PRONOUN} (?:can|will)|{_DO_NOT}) (?:not )?(\w+)",
        VERB_FORM,
        inflections.plain_verb,
    ),
    Rule(
        r"\b(?:want|wants|wanted|need|needs|have|has|able|try|order) to (\w+)",
        VERB_FORM,
        inflections.plain_verb,
    ),
    Rule(rf"(?:\b(?:should|must|cannot|can't)|{_CLAUSE}{_PRONOUN} can) (to) (?=\w)", EXTRA),
    Rule(r"\b(?:have|has|had) (?:not |never |already )?(\w+)", VERB_FORM, inflections.participle),
    Rule(r"\b(\w+ed)\b", "This verb has an irregular past form.", inflections.irregular_past),
    Rule(r"\b(?:i|we|they) (am|are) (?:not )?(?:dis)?agree\b", EXTRA),
    Rule(r"\b(?:could|would|should|must) (of)\b(?! course)", CONFUSED, "have"),
    Rule(
        rf"\b(?:{_COMPARATIVE}|rather) (then) (?!i\b|we\b|you\b|they\b|he\b|she\b|it\b)",
        CONFUSED,
        "than",
    ),
    Rule(r"\b(their) (?:is|are|was|were)\b", CONFUSED, "there"),
    Rule(r"\b(there) own\b", CONFUSED, "their"),
    Rule(r"\b(your) (?:a|an|the|not|going to)\b(?!-)", CONFUSED, "you’re"),
    Rule(r"\b(its) (?:a|an|the|not|because|just|like|been|going to)\b(?!-)", CONFUSED, "it’s"),
    Rule(r"\b(it's) own\b", CONFUSED, "its"),
    Rule(
        r"\b(?:is|are|was|were|be|way) (to) (?:much|many|late|hard|big|dangerous|expensive)\b",
        CONFUSED,
        "too",
    ),
    Rule(rf"(?<!the )\b(more) {_COMPARATIVE}\b(?= than\b|$)", EXTRA),
    Rule(
        r"\b(?:nobody|no one|nothing|never) (no|don't|doesn't|didn't|can't) \w",
        "Two negatives cancel out. Use only one.",
    ),
    Rule(
        rf"\b(?:{_DO_NOT}|can't|won't) \w+ (nothing|nobody|nowhere)\b",
        "Two negatives cancel out. Use only one.",
    ),
    Rule(rf"\b((?:{_UNCOUNTED})s)\b", "This noun has no plural.", lambda word: word[:-1]),
    Rule(r"\b(childs|womans)\b", "This noun has an irregular plural.", _NOT_REGULAR.get),
    Rule(
        r"\b(much) (?:people|things|students|cars|times|years)\b",
        "Use a different word for things that you can count.",
        "many",
    ),
    Rule(
        r"\b(a) (?!one\b|once\b|eu|ew|u[bknrst][aeiou]|and\b|or\b|is\b|in\b)[aeiou]\w\w",
        "Check this word before a vowel sound.",
        "an",
    ),
    Rule(
        r"\b(an) (?![hx]|\w{1,4}\b)[b-df-hj-np-tv-z]", "Check this word before a consonant sound."
    ),
    Rule(
        r"\b(?P<word>the|a|to|of|and|for|it|i|we|are|with|be) ((?P=word))\b(?!['-])",
        "This word is repeated.",
    ),
)
_COMPILED = [(re.compile(rule.pattern), rule) for rule in RULES]


def grammar_marks(page: Page) -> Iterator[LanguageMark]:
    for line, starts in _stretches(page):
        for pattern, rule in _COMPILED:
            for match in pattern.finditer(line):
                index = starts.get(match.start(pattern.groups))
                if index is None or (word := page.words[index]).lower != match[pattern.groups]:
                    continue
                fix = rule.fix(word.lower) if callable(rule.fix) else rule.fix
                name = not word.text.islower() and not word.first
                if not (word.borrowed or name or (callable(rule.fix) and not fix)):
                    yield word.mark(Slip.GRAMMAR, rule.message, fix)


def _stretches(page: Page) -> Iterator[tuple[str, dict[int, int]]]:
    """The words between punctuation marks in lower case, and which word starts at each place."""
    line = ""
    starts: dict[int, int] = {}
    for index, word in enumerate(page.words):
        if word.gap not in (" ", "-"):
            yield line, starts
            line, starts = "", {}
        line += word.gap if line else ""
        starts[len(line)] = index
        line += word.text if word.text[1:].isupper() else word.lower  # no pattern matches "URL"
    yield line, starts
