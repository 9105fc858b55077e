"""Rules for words that are mixed up, doubled, or used with the wrong preposition."""

from mlcore.language.rules.rule import CONFUSED, DO_NOT, EXTRA, MODAL, NOUN_ENDS, Rule

_TWO_NEGATIVES = "Two negatives cancel out. Use only one."
_PREPOSITION = "A different small word belongs here."
_COMPARATIVE = r"(?:better|worse|easier|harder|bigger|smaller|faster|safer|cheaper|happier|higher)"
# Each pattern, with the preposition that is wanted.
_PREPOSITIONS = {
    r"(?:depend|depends|depending|depended|rely|relies) (of|from)": "on",
    r"(?:focus|focused|concentrate|concentrated) (at|to)": "on",
    r"(?:impact|influence|effect) (to|for) (?:the|our|their|people|your)": "on",
    r"(in) (?:the other hand|the one hand|the [iI]nternet|TV|television)(?! \w+ing)": "on",
    r"(on|to|for|by) my opinion$": "in",
    r"(?:involved|participate|participating|take part|takes part) (into|to|at)": "in",
    r"(?:am|is|are|be|more|not|very) interested (on|about|for|at|of|with)": "in",
    r"(?:consist|consists|consisted) (from|on)": "of",
    r"(?:according|belong|belongs) (with|by|of)": "to",
    r"(?:pay|pays|paid|paying) (?:\w+ )?attention (on|at|for) (?:the|their|this|it|what)": "to",
    r"(?:lead|leads) (for) (?:the|a)": "to",
    r"responsible (of|about|on)": "for",
    r"(?:afraid|capable|aware) (from|about)": "of",
    r"(?:suffer|suffers|suffering) (of|by)(?! \w+ing)": "from",
    r"the same (like|than)": "as",
    r"(?:arrive|arrived|arrives) (to) (?:the|school|work)": "at",
    r"(?:spend|spends|spent|spending) (?:\w+ ){0,3}money (for|in) (?!a |the )\w+": "on",
    r"(?:solution|solutions) (of) (?:this|the) problem": "to",
}
_NEEDLESS = (
    r"(?:discuss|discussed|discussing|mention|mentioned) (about)",
    r"despite (of)",
    r"(?:can|will|may|not|to|it|they|which) (?:affects?|influences?) (on|to)",
    r"(?:go|goes|went|going|come|came|back) (to|at) (?:home$|abroad|there$)",
    r"(?:can|will|to|they|we) face (with)",
    r"(in) (?:nowadays|everywhere|abroad)",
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
    Rule(r"\b(there|they're) own\b", CONFUSED, "their"),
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
    Rule(rf"\b(?:{MODAL}|will|can|to) (loose)\b(?!-)", CONFUSED, "lose"),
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
