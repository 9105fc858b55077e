"""Rules for words that are mixed up, doubled, or used with the wrong preposition."""

from mlcore.language.rules.rule import CONFUSED, DO_NOT, EXTRA, MODAL, NOUN_ENDS, Rule

_TWO_NEGATIVES = "Two negatives cancel out. Use only one."
_PREPOSITION = "A different small word belongs here."
_COMPARATIVE = r"(?:better|worse|easier|harder|bigger|smaller|faster|safer|cheaper|happier|higher)"
# Each pattern, with the preposition that is wanted. None may also start a phrase of time, place or
# purpose, as "to" does in "focus to succeed".
_PREPOSITIONS = {
    r"(?:depend|depends|depending|depended|rely|relies) (of|from)(?! course| \w+ to\b)": "on",
    r"^(in) the (?:other|one) hand": "on",
    rf"(?:is|are|it|them|information|find|found|search) (in) the [iI]nternet{NOUN_ENDS}": "on",
    r"^(on|to|for|by) my opinion$": "in",
    r"(?:involved|participate|participating|take part|takes part) (into)": "in",
    r"(?:am|is|are|be|more|not|very) interested (about|on(?= \w+ing\b))": "in",
    r"(?:consist|consists|consisted) (from|on)(?! average)": "of",
    r"according (with|by|of)": "to",
    r"(?:pay|pays|paid|paying) (?:\w+ )?attention (on|at) (?:what|it$|this$)": "to",
    r"responsible (of)(?! (?:you|him|her|them|us|me|course|all)\b)": "for",
    r"afraid (from)(?! the (?:very )?(?:start|beginning|moment|first))": "of",
    r"(?:suffer|suffers) (of)(?! course)": "from",
    r"(?<!of )the same (like|than)": "as",
    r"(?:arrive|arrived|arrives) (to) (?:the )?(?:school|airport|station|hotel)": "at",
}
_NEEDLESS = (
    r"(?:discuss|discussed|discussing) (about) (?:the|this|that|it|their|our|how|what)",
    r"despite (of)",
    r"(?:can|will|may|not|it|they|which) (?:affects?|influences?) (on)(?! (?:average|its own))",
    r"(?:go|goes|went|going|come|came|back) (to) (?:home$|abroad|there$)",
    r"^(in) nowadays",
    r"(?:study|studying|work|working|live|living) (in) abroad",
)

RULES = (
    Rule(r"\b(?:could|would|should|must) (of)\b(?! course)", CONFUSED, "have"),
    Rule(
        rf"\b(?:{_COMPARATIVE}|rather|less|is more \w+|are more \w+) (then) "
        r"(?!(?:i|we|you|they|he|she|it|there|the)\b)",
        CONFUSED,
        "than",
    ),
    Rule(r"\bmore (then) (?:\d|one|two|three|a|just|half|ever)", CONFUSED, "than"),
    Rule(r"\b(their) (?:is|are|was|were|would|could|will be)\b", CONFUSED, "there"),
    Rule(r"\b(there|they're) own\b(?! (?:a|an|the)\b)", CONFUSED, "their"),
    Rule(
        rf"\b(?:of|for|with|on|to|use|do) (there) (?P<singular>\w+){NOUN_ENDS}", CONFUSED, "their"
    ),
    Rule(r"\b(?:of|for|with|on|to|use|do) (there) (?P<plural>\w+s)\b", CONFUSED, "their"),
    Rule(r"\b(your) (?:a|an|the|not|going to)\b(?!-)", CONFUSED, "you’re"),
    Rule(r"\b(its) (?:a|an|the|not|because|just|like|been|going to)\b(?!-)", CONFUSED, "it’s"),
    Rule(r"\b(it's) own\b", CONFUSED, "its"),
    Rule(
        r"\b(?:is|are|was|were|be|way) (to) (?:much|many|late|hard|big|dangerous|expensive)\b",
        CONFUSED,
        "too",
    ),
    Rule(
        rf"\b(?:{MODAL}|will|can|(?<!due )(?<!lead )(?<!leads )to) (loose)\b(?!-)", CONFUSED, "lose"
    ),
    Rule(
        rf"\b(?:{MODAL}|will|can) (effect) (?:the|your|their|our|you|us|them)\b", CONFUSED, "affect"
    ),
    Rule(r"\b(?:an|the|no|positive|negative|big|huge) (affect) (?:on|of)\b", CONFUSED, "effect"),
    Rule(r"(?<!the )\b(more) (?P<comparative>\w+er|worse)\b(?= than\b| to\b| for\b|$)", EXTRA),
    Rule(r"\bthe (most) (?P<comparative>\w+est|worst)\b", EXTRA),
    Rule(r"\b(?:nobody|no one|nothing|never) (no|don't|doesn't|didn't|can't) \w", _TWO_NEGATIVES),
    Rule(rf"\b(?:{DO_NOT}|can't|won't) \w+ (nothing|nobody|nowhere)\b", _TWO_NEGATIVES),
    Rule(
        r"\b(?P<word>the|a|to|of|and|for|it|i|we|are|with|be) ((?P=word))\b(?!['-])",
        "This word is repeated.",
    ),
    *(Rule(rf"\b{pattern}\b(?!-)", _PREPOSITION, fix) for pattern, fix in _PREPOSITIONS.items()),
    *(Rule(rf"\b{pattern}\b(?!-)", EXTRA) for pattern in _NEEDLESS),
)
