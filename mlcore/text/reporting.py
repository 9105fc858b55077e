"""The phrases with which a writer reports what a text says. Common misspellings are included."""

import re

REPORTS = (
    r"says?|said|sa(?:is|ys)|stat(?:es?|ed|ing)|writes?|wrote|explain(?:s|ed)?|mention(?:s|ed)?"
    r"|not(?:es|ed)|claim(?:s|ed)?|report(?:s|ed)?|tells|told|argues|suggests|describes|talks"
    r"|points out|reads|quot(?:es|ed)|admits|adds|observes|found|predicts|informs|discusses"
)
_TEXT = r"(?:art[ia]c(?:le|al|el)|artcile|text|pass?[aei]ge|source|story|excerpt|reading)s?"
_WRITER = r"(?:auth[oe]r|arthur|writer|narrator)s?"

NAMES_THE_TEXT = re.compile(
    rf"\b(?:the|this|one) (?:{_TEXT}|{_WRITER})\b[^.!?]{{0,50}}?\b(?:{REPORTS})\b"
    rf"|\b(?:acc?ording to|based on|(?:said|stated|mentioned|shown) (?:in|by)) "
    rf"(?:the|this) (?:{_TEXT}|{_WRITER})\b"
    rf"|\b(?:in|from) the (?!source|reading){_TEXT}\b",
    re.IGNORECASE,
)
_ORDINAL = r"first|second|third|(?:four|fif|six|seven|eigh|nin|ten)th|last|final|\d+(?:st|nd|rd|th)"
_PARAGRAPH = r"(?:p[ae]r[aeo]?g[rah]{1,3}[phf]{1,2}|stanza)s?"
PLACE = re.compile(
    rf"(?:\b(?:{_PARAGRAPH}|para?|pp?|pg|page|line|ln|chapter|section)s?\.?|¶) ?(?:number |#)?"
    r"[0-9]{1,3}(?:(?: ?[-–,&] ?| and )[0-9]{1,3}\b(?!%| percent))?\b"
    rf"|\b{_PARAGRAPH} (?:one|two|three|four|five|six|seven|eight|nine|ten|\w+teen|twenty)\b"
    rf"|\bthe (?:{_ORDINAL}) {_PARAGRAPH}\b",
    re.IGNORECASE,
)
