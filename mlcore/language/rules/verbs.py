"""Rules for a verb's agreement and form."""

from mlcore.language import inflections
from mlcore.language.rules.rule import CLAUSE, DO_NOT, EXTRA, MODAL, PRONOUN, Rule

AGREEMENT = "This verb doesn’t match its subject."
VERB_FORM = "This verb needs a different form."

_PLURAL = {"is": "are", "was": "were", "has": "have", "does": "do", "doesn't": "don't"}
_SINGULAR = {plural: singular for singular, plural in _PLURAL.items()}
_WITH_I = {"is": "am", "are": "am", "has": "have", "does": "do", "doesn't": "don't"}
# British English lets these take either verb.
_GROUPS = (
    "government|family|team|staff|police|public|class|group|audience|majority|minority|rest|crew"
    "|company|council|committee|couple|crowd|youth|school|band|club|community|population|half"
)
_SUBJECT = rf"(?:{CLAUSE}|\b(?:if|(?:believe|say|says|shows|seen|fact|means) that) )"


def _for_many(verb: str) -> str | None:
    return _PLURAL.get(verb) or inflections.without_s(verb)


def _for_one(verb: str) -> str | None:
    if verb in _SINGULAR:
        return _SINGULAR[verb]
    return inflections.third_person(verb) if inflections.is_bare_verb(verb) else None


def _unsure_if_bare(verb: str) -> str | None:
    return "" if inflections.is_bare_verb(verb) or inflections.without_s(verb) else None


RULES = (
    Rule(rf"{CLAUSE}(?:he|she|it) (are|have|do|don't)\b", AGREEMENT, _SINGULAR.get),
    Rule(rf"{_SUBJECT}(?:he|she|it) (?:also )?(\w+)", AGREEMENT, inflections.third_person),
    Rule(r"\b(?:we|they) (is|was|has|does|doesn't)\b", AGREEMENT, _PLURAL.get),
    Rule(
        rf"{_SUBJECT}(?:(?:some|many|most) )?(?:people|children|you) (\w+(?:'t)?)",
        AGREEMENT,
        _for_many,
    ),
    Rule(r"\b(?:we|they) (\w+s)\b", AGREEMENT, inflections.plain_verb),
    Rule(rf"{CLAUSE}i (\w+(?:'t)?)", AGREEMENT, _WITH_I.get),
    Rule(
        rf"{_SUBJECT}(?:the|these|those|some|many|most|all|our|their|my) (?P<plural>\w+s) "
        r"(\w+(?:'t)?)",
        AGREEMENT,
        _for_many,
    ),
    Rule(
        rf"{_SUBJECT}(?:the|this|my|every) (?!(?:{_GROUPS}) )(?P<countable>\w+) (?!were)"
        r"(\w+(?:'t)?)",
        AGREEMENT,
        _for_one,
    ),
    Rule(
        rf"{_SUBJECT}(?:everyone|everybody|nobody|someone|this) (?!were)(\w+(?:'t)?)",
        AGREEMENT,
        _for_one,
    ),
    Rule(
        r"(?<!of )(?<!of the )\b(?:people|children|students) who (\w+(?:'t)?)",
        AGREEMENT,
        _for_many,
    ),
    Rule(
        r"\bthere (is|was) (?:also |so |too )?(?:many|several|two|three|four|five)(?! a\b)\b",
        AGREEMENT,
        _PLURAL.get,
    ),
    Rule(r"\bthere (is|was) (?:some |no |more )?(?P<plural>\w+s)\b(?!')", AGREEMENT, _PLURAL.get),
    Rule(
        rf"\b(?:{MODAL}|{PRONOUN} (?:can|will|may|might)|{DO_NOT}) (?:not |also )?(\w+)",
        VERB_FORM,
        inflections.plain_verb,
    ),
    Rule(
        rf"\b{PRONOUN} (?:{MODAL}|can|will|may|might) (?:not )?(\w+ing)\b",
        VERB_FORM,
        inflections.without_ing,
    ),
    Rule(
        r"\b(?:want|wants|wanted|need|needs|have|has|able|try|order|going) to (\w+)",
        VERB_FORM,
        inflections.plain_verb,
    ),
    Rule(rf"(?:\b(?:should|must|cannot|can't)|{CLAUSE}{PRONOUN} can) (to) (?=\w)", EXTRA),
    Rule(r"\b(?:have|has|had) (?:not |never |already )?(\w+)", VERB_FORM, inflections.participle),
    Rule(r"\b(\w+ed)\b", "This verb has an irregular past form.", inflections.irregular_past),
    Rule(r"\b(?:i|we|they) (am|are) (?:not )?(?:dis)?agree\b", EXTRA),
    # Not "all you do is go", or "the point is go early".
    Rule(
        rf"(?:\b{PRONOUN} (?:am|is|are|was|were)|\b(?:be|been|being|has)) (?:not |also )?(\w+)\b"
        r"(?![-'])",
        VERB_FORM,
        _unsure_if_bare,
    ),
    Rule(
        r"\b(?:for|of|by|without|about|from|avoid|enjoy) (\w+)\b(?![-'])",
        VERB_FORM,
        inflections.gerund,
    ),
    Rule(r"\blook(?:ing)? forward to (see|hear|meet|receive)\b", VERB_FORM, lambda _: ""),
    Rule(
        r"\b(?:let|lets|make|makes) (?:me|you|him|her|us|them|people) (to) (?=\w)(?!the\b)", EXTRA
    ),
    Rule(
        r"\b(?:want|wants|wanted|would like|decided|able) (\w+)\b(?![-'])",
        "A word is missing before this verb.",
        lambda verb: f"to {verb}" if inflections.is_bare_verb(verb) else None,
    ),
)
