"""The phrases with which a writer reports what a text says. Common misspellings are included."""

import re

REPORTS = (
    r"says?|said|sa(?:is|ys)|stat(?:es?|ed|ing)|writes?|wrote|explain(?:s|ed)?|mention(?:s|ed)?"
    r"|not(?:es|ed)|claim(?:s|ed)?|report(?:s|ed)?|tells|told|argues|suggests|describes|talks"
    r"|points out|reads|quot(?:es|ed)|admits|adds|observes|found|predicts|informs|discusses"
)
_TEXT = r"(?:art[iac]{1,3}[leaucs]{2,3}|text|pas{1,3}[aei]?ge|source|story|excerpt|reading)s?"
_WRITER = r"(?:a[ur]{1,2}th[oeu]{1,2}r|writt?er|narrator)s?"
_OFFERS = (
    r"gives|gave|shows|uses|used|presents|provide[sd]|include[sd]|lists|beli?e?ves|thinks|talked"
    r"|brings up|compares|supports|described|suggest(?:ed)?"
)

NAMES_THE_TEXT = re.compile(
    rf"\b(?:the|this|one) (?:{_TEXT}|{_WRITER})\b[^.!?]{{0,50}}?\b(?:{REPORTS})\b"
    rf"|\b(?:acc?ording to|based on|(?:said|stated|mentioned|shown) (?:in|by)) "
    rf"(?:the|this) (?:{_TEXT}|{_WRITER})\b"
    rf"|\b(?:in|from) the (?!source|reading){_TEXT}\b",
    re.IGNORECASE,
)
# Looser than a report of its words, but it still tells a reader where they came from.
CREDITS_THE_TEXT = re.compile(
    rf"{NAMES_THE_TEXT.pattern}|\b(?:the|this) (?:{_TEXT}|{_WRITER}) (?:\w+ )?(?:{_OFFERS})\b"
    rf"|\b(?:in|from) (?:this|these|his|her|my) (?!source|reading|story|text){_TEXT}\b"
    r"|\bacc?ording to (?!me\b|my\b|plan)\w",
    re.IGNORECASE,
)
_ORDINAL = r"first|second|third|(?:four|fif|six|seven|eigh|nin|ten)th|last|final|\d+(?:st|nd|rd|th)"
_PARAGRAPH = r"(?:p[aehiopr]{2,6}g[aghprft]{2,6}e?|par[a-z]{1,3}raph|stanza)s?"
PLACE = re.compile(
    rf"(?:\b(?:{_PARAGRAPH}|par(?:ag?)?|pp?|pg|(?-i:[Pp]h)|page|line|ln|chapter|section)s?\.?|¶)"
    r" ?(?:number |#)?"
    r"[0-9]{1,3}(?:(?: ?[-–,&] ?| and )[0-9]{1,3}\b(?!%| percent))?\b"
    rf"|\b{_PARAGRAPH} (?:one|two|three|four|five|six|seven|eight|nine|ten|\w+teen|twenty)\b"
    rf"|\bthe (?:{_ORDINAL}) {_PARAGRAPH}\b",
    re.IGNORECASE,
)


def credits_a_source(text: str) -> bool:
    """Whether some words name the text, its author or a place in it."""
    return bool(CREDITS_THE_TEXT.search(text) or PLACE.search(text))
