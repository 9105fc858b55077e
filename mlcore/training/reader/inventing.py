"""Requirements made by rule from a clause. They may be clumsy, as a teacher model judges them."""

import re

_YOU = {
    "i": "you",
    "me": "you",
    "we": "you",
    "my": "your",
    "our": "your",
    "myself": "yourself",
    "i'm": "you are",
    "i'll": "you will",
    "i've": "you have",
    "i'd": "you would",
}
_LEAD = re.compile(
    r"(?i)^(?:(?:and|but|so|then|also|however|first|second|finally|besides|well|now|yes|"
    r"for example|in my opinion|i think(?: that)?),?\s+)+"
)
_STEM = r"((?:[\w']+ ){1,8}?[\w']+)"
_DAY = r"(?:\w+day|week|weekend|month|year|summer|winter|morning|afternoon|evening|night)"
_TAKES_A_THING = (
    r"(?:likes?|loves?|enjoy(?:ed|s)?|wants?|wanted|needs?|needed|eats?|ate|bought|saw|found|made|"
    r"learn(?:ed|t)?|plays?|played|hopes?|decided|said|says|believes?|uses?|used|causes?|shows?)"
)
# What must follow the stem of a clause, and ways to ask for it.
_RULES = [
    (re.compile(rf"{_STEM},? (?:{rest})"), forms)
    for rest, forms in (
        (r"because|since|so that|in order to|due to", ("Explain why {}", "Give a reason why {}")),
        (rf"(?:on|last|next|every|this|in the) {_DAY}|(?:at|in) \d", ("Say when {}",)),
        (r"(?:in|at|to|near) (?:the |a |my )?(?:[A-Z]|park|school|home|city)", ("Say where {}",)),
        (r"by (?:\w+ing|bus|car|bike|train|plane)|through ", ("Explain how {}", "Say how {}")),
        (r"with (?:my|his|her|[A-Z])", ("Say who {} with",)),
        (r"for (?:about )?\w+ (?:minute|hour|day|week|month|year)", ("Say how long {}",)),
        (r"(?:if|when) \w", ("Say when {}", "Describe the situation in which {}")),
    )
] + [
    (re.compile(rf"((?:[\w']+ ){{1,4}}{_TAKES_A_THING}) \w"), ("Say what {}", "Explain what {}")),
    (re.compile(r"((?:[\w']+ ){1,4}(?:felt|feels?)) \w"), ("Describe how {}", "Say how {}")),
    (
        re.compile(r"((?:[Mm]y|[Oo]ur|[Tt]he) (?:\w+ ){0,2}\w+) (?:is|was|are|has) "),
        ("Describe {}",),
    ),
    (re.compile(r"((?:[\w']+ ){1,3}(?:should|can|will|must|would)) \w"), ("Say what {} do",)),
]
_WHOLE = ("Say whether {}", "Explain why {}", "Mention that {}")


def invented_requirements(clause: str) -> list[tuple[str, str]]:
    """Each requirement, with a sentence that raises its subject and does not meet it, if any."""
    clause = _LEAD.sub("", clause.replace("’", "'"))
    found = []
    for pattern, forms in _RULES:
        if match := pattern.match(clause):
            stem = f"{match[1]}." if len(match[1].split()) > 3 else ""
            found += [(form.format(_addressed(match[1])), stem) for form in forms]
    if not found and re.fullmatch(r"(?:I|We|My|The|People|Students) (?:[\w']+ ){2,6}\w+\.", clause):
        found = [(form.format(_addressed(clause[:-1])), "") for form in _WHOLE]
    return found


def _addressed(text: str) -> str:
    """The writer's words as the teacher would put them: "I was late" becomes "you were late"."""
    text = re.sub(r"\b[Ii] (am|was)\b", lambda m: "you are" if m[1] == "am" else "you were", text)
    text = re.sub(r"[\w']+", lambda word: _YOU.get(word[0].lower(), word[0]), text)
    return text[0].lower() + text[1:]
