"""Rules for plurals and articles."""

from mlcore.language import inflections
from mlcore.language.rules.rule import CLAUSE, EXTRA, NOUN_ENDS, Rule

NUMBER = "Check whether this should be singular or plural."
ARTICLE = "A small word, such as “a” or “the”, is missing before this one."

_UNCOUNTED = "information|advice|knowledge|homework|equipment|furniture|luggage|feedback|traffic"
_NOT_REGULAR = {"childs": "children", "womans": "women"}
_NUMBERS = "two|three|four|five|six|seven|eight|nine|ten"
_DESCRIBED = r"(?:(?:very|really) )?(?P<adjective>\w+)"


def _with_the(word: str) -> str:
    return f"the {word}"


def _unsure_plural(word: str) -> str | None:
    return "" if inflections.singular(word) else None


RULES = (
    Rule(rf"\b((?:{_UNCOUNTED})s)\b", "This noun has no plural.", lambda word: word[:-1]),
    Rule(r"\b(childs|womans)\b", "This noun has an irregular plural.", _NOT_REGULAR.get),
    Rule(
        r"(?<!how )\b(much) (?:people|things|students|cars|times|years)\b",
        "Use a different word for things that you can count.",
        "many",
    ),
    Rule(
        rf"(?<!paragraph )\b(?:these|those|many|several|few|various|numerous|{_NUMBERS}) "
        rf"(?:(?:other|different|main) )?(\w+){NOUN_ENDS}",
        NUMBER,
        inflections.plural_unless_verb,
    ),
    Rule(
        rf"\bone of (?:the|my|our|their) (?:most \w+ |\w+est |main |major )?(\w+){NOUN_ENDS}",
        NUMBER,
        inflections.plural,
    ),
    Rule(
        rf"\b(?:a|an|every) (?!few |many )(?:{_DESCRIBED} )?(\w+s){NOUN_ENDS}",
        NUMBER,
        _unsure_plural,
    ),
    Rule(
        rf"\b(?:\d+|{_NUMBERS}) ((?:hundred|thousand|million|billion|percent)s)\b",
        "After a number, this word has no plural.",
        lambda word: word[:-1],
    ),
    Rule(
        rf"(?:{CLAUSE}|\b(?:all|all of|in|to|on|between|solve|that) )(this) (?P<plural>\w+s)"
        rf"(?<!means){NOUN_ENDS}(?<!shows)",
        NUMBER,
        lambda _: "",
    ),
    Rule(
        r"(?<!lot )\b(a) (?!(?:one|once|and|any|are)\b|eu|ew|u[bknrst][aeiou])[aeiou]\w\w",
        "Check this word before a vowel sound.",
        "an",
    ),
    Rule(
        r"\b(an) (?![hx]|\w{1,4}\b)[b-df-hj-np-tv-z]", "Check this word before a consonant sound."
    ),
    Rule(rf"\b(an?) (?:good )?(?:information|advice|equipment|homework|news){NOUN_ENDS}", EXTRA),
    Rule(r"\b(the) (?:both|my|his|their|our|your|this|these)\b(?![-'])", EXTRA),
    Rule(r"\b(?:most|many|some) (of) (?:people|students|children|countries)\b(?!')", EXTRA),
    Rule(rf"\b(?:in|around|over|across|of) (world|internet){NOUN_ENDS}", ARTICLE, _with_the),
    Rule(r"\b(?:at|in|is|are|have|has|on|with|do) (same)\b(?!-| sex)", ARTICLE, _with_the),
    Rule(r"\bone of (most|best|main|biggest|largest) \w", ARTICLE, _with_the),
    Rule(r"\bon (other) hand\b", ARTICLE, _with_the),
    Rule(rf"(?:{CLAUSE}|\bthat )(majority|number|amount) of\b", ARTICLE, lambda _: ""),
    Rule(r"\b(?:is|are|have|has|with|spend|for) (lot) of\b", ARTICLE, "a lot"),
    Rule(r"\bas (result)$", ARTICLE, "a result"),
    Rule(r"\bfor (long) time\b(?!-)", ARTICLE, "a long"),
    Rule(
        r"\b(?:(?:it|this|that|he|she|there) (?:is|was)|have|has|become|find|get|buy|play|plays) "
        rf"(?:not |also )?(?=(\w+)){_DESCRIBED} (?P<countable>\w+){NOUN_ENDS}",
        ARTICLE,
    ),
)
