"""A requirement as a teacher types it, recast as the question that the writer answers.

Section 4.2 of the task-requirements paper, extended to imperatives with no question word.
"""

import re

from mlcore.locating.pronouns import AUXILIARIES, hide_quotations, switch_pronouns
from mlcore.text import sentences, words

_WH = r"(?:what|why|how|when|where|who|whom|whose|which)"
_VERBS = (
    "accept acknowledge add address advise agree analyse analyze answer apologise apologize argue "
    "arrange ask assess begin choose cite close comment compare complain conclude confirm "
    "congratulate consider contrast convince decide decline define demonstrate describe discuss "
    "draw encourage end evaluate explain express find finish give greet identify illustrate "
    "include indicate inform introduce invite justify let list make mention name note offer open "
    "outline persuade pick point predict present promise propose provide quote raise recommend "
    "recount refer reassure reject select "
    "reflect refuse refute remind reply report request respond restate retell say share show sign "
    "specify start state suggest summarise summarize support talk tell thank use warn welcome "
    "wish write"
)
_VERB = f"(?:{'|'.join(_VERBS.split())})"


def _pattern(source: str) -> re.Pattern[str]:
    return re.compile(source, re.IGNORECASE)


BULLET = re.compile(r"^\s*(?:[-*•·‣◦▪●–—]+|\(?(?:\d{1,2}|[a-h])[.)](?=\s))\s*")
_POLITE = _pattern(
    r"^(?:(?:please|also|then|first|next|finally|briefly|clearly|politely|and|"
    r"(?:you|students?|the (?:student|writer|essay)) (?:should|must|needs? to|ha(?:ve|s) to)|"
    rf"(?:be sure|make sure|remember|try|don['’]t forget) (?:to|you)|(?:can|could) you(?= {_VERB} )"
    r"),?\s+)+"
)
_PREAMBLE = _pattern(
    r"^(?:in your (?:own )?\w+|in (?:the|this) (?:story|text|article|passage)|"
    rf"(?:according to|based on|using) [^,]+)[,:]?\s+(?=(?:{_WH}|{_VERB}|you|do)\b)"
)
# Only words that merely ask for a report are redundant. In "ask Sam what he wants" and
# "describe a person who helped you", those before the question word carry the meaning.
_REPORTING = _pattern(
    r"^(?:(?:tell|remind|inform|show|let|(?:explain|say|describe) to)"
    r"(?: (?!an? |about )[\w.'’]+){0,3}?|"
    r"say|explain|describe|state|mention|discuss|identify|indicate|specify|write|talk|outline|"
    r"note|summari[sz]e|analy[sz]e|report|include)"
    r"(?: (?:about|down|briefly|clearly|exactly|in detail|in your own words))*[,:]? "
    rf"(?=(?:{_WH}|whether|if)\b)"
)
_NAMING = _pattern(r"(state|give|name|list|identify|mention|suggest|recommend|provide) (.+)")
_DEFINITE = _pattern(r"(?:the|my) ((?:(?!of |for |in |on |about |that |to |I )\S+ ?)+)")
_INDEFINITE = _pattern(r"(?:an? |some |(?=(?:two|three|four|five) ))(.+)")
_MORE_THAN_A_NOUN = _pattern(rf"[,;:.]|\b(?:{_WH}|that|and|I|me)\b")


def normalise(text: str) -> str:
    """For example, "Explain why you were late" becomes "Why I was late"."""
    text, quotations = hide_quotations(" ".join(BULLET.sub("", text).split()))
    if text.isupper():
        text = text.lower()
    parts = [_normalise_sentence(text[start:end]) for start, end in sentences(text)]
    return " ".join(filter(None, parts)).translate(quotations)


def _normalise_sentence(text: str) -> str:
    asked = text.endswith("?")
    text = _strip_lead(text).rstrip(" .?!;,:")
    if not text:
        return ""
    if text.lower() in ("explain", "justify"):  # as in "Do you agree? Explain."
        return "Why?"
    if reporting := _REPORTING.match(text):
        text = re.sub(r"(?i)^if\b", "whether", text[reporting.end() :])
    text = switch_pronouns(text)
    if re.match(rf"(?i){_VERB}\b(?! (?:of|is)\b)", text):
        text, asked = _as_question(text[0].lower() + text[1:]), True
    return text[0].upper() + text[1:] + "?" * asked


def _strip_lead(text: str) -> str:
    return _POLITE.sub("", _PREAMBLE.sub("", _POLITE.sub("", text)))


def _as_question(imperative: str) -> str:
    if naming := _NAMING.fullmatch(imperative):
        verb, thing = naming.groups()
        definite, indefinite = _DEFINITE.match(thing), _INDEFINITE.fullmatch(thing)
        if definite and verb in ("state", "list", "identify") and " and " not in thing:
            plural = re.search(r"[^sui'’]s$", definite[1].strip())
            return f"what {'are' if plural else 'is'} {thing}"
        if indefinite and not _MORE_THAN_A_NOUN.search(thing):
            return f"what {indefinite[1]} do I {verb}"
    return f"how do I {imperative}"


_WH_PHRASE = rf"(?:how (?:long|much|many|often)|what time|{_WH})"
_SHARED_CLAUSE = _pattern(rf"(.*?)\b({_WH_PHRASE}(?:(?:,|,? and) {_WH_PHRASE})+)\b(.*)")
# These are nouns as often as verbs: "your name and address".
_NOUN_TOO = r"(?:address|name|end|support|use|contrast|report|answer|reply|note|list|start|finish)"
_SECOND_DEMAND = _pattern(
    rf"(?:[,;?]? and(?: then| also)?|[;?.]) (?=(?!{_NOUN_TOO}\b(?! (?:an?|the|one|two|your) ))"
    rf"(?:{_VERB}|{_WH})\b)"
)


def split_compound(text: str) -> list[str]:
    """The separate demands in a requirement, each in words that can stand alone."""
    hidden, quotations = hide_quotations(" ".join(text.split()))
    parts = _split_shared_clause(hidden) or _split_demands(hidden)
    if len(parts) < 2:
        return [text]
    return [(part[0].upper() + part[1:]).translate(quotations) for part in parts]


def _split_shared_clause(text: str) -> list[str]:
    """As in "say when and where you will meet"."""
    match = _SHARED_CLAUSE.fullmatch(text)
    if not match:
        return []
    lead, asked, rest = match.groups()
    return [f"{lead}{word}{rest}" for word in re.findall(rf"(?i){_WH_PHRASE}\b", asked)]


def _split_demands(text: str) -> list[str]:
    """As in "name a book and explain why you like it"."""
    first, *others = (part.strip(" ,") for part in _SECOND_DEMAND.split(text))
    if len(words(first)) < 2 or not _is_demand(first):
        return []
    reporting = _REPORTING.match(first)
    topic = first[reporting.end() :] if reporting else first[0].lower() + first[1:]
    asks = not re.match(rf"(?i){_VERB}\b", _strip_lead(first))
    lead = re.match(rf"(?i)({_VERB}\b.*?)\b(?:{_WH}|if|whether)\b", first)
    parts = [first + "?" * asks]
    for part in (other.rstrip(".?") for other in others):
        bare = re.search(rf"(?i)\b(?:{_WH}|explain|justify)$", part)  # it needs its subject
        indirect = re.match(rf"(?i){_WH}\b", part)
        if indirect and not asks:
            part = (lead[1] if lead else "Say ") + part[0].lower() + part[1:]
        parts.append(part + f" ({topic})" * bool(bare) + "?" * bool(indirect and asks))
    return parts


_WHOLE_TASK = _pattern(
    r"write (?:\w+ ){0,4}(?:essay|e-?mail|letter|story|note|article|report|review|response|"
    r"paragraph|postcard|message|summary|answer)\b|(?:write|use) .*\d+ words"
)


def demands_in(instructions: str) -> list[str]:
    """The instructions' bullet points or, if there are none, their questions and imperatives."""
    lines = instructions.splitlines()
    found = [BULLET.sub("", line) for line in lines if BULLET.match(line)]
    if not found:
        pieces = (instructions[start:end] for start, end in sentences(instructions))
        found = [
            piece
            for piece in pieces
            if _is_demand(piece) and not (_WHOLE_TASK.match(piece) and not _has_topic(piece))
        ]
    cleaned = (re.sub(r"(?:[,;]\s*(?:and)?|\.)$", "", " ".join(item.split())) for item in found)
    return list(dict.fromkeys(item[0].upper() + item[1:] for item in cleaned if words(item)))


def _is_demand(sentence: str) -> bool:
    sentence = _strip_lead(sentence)
    first = sentence.partition(" ")[0].lower()
    if sentence.endswith(":"):
        return False
    return (
        sentence.endswith("?")
        or first in AUXILIARIES - {"do", "don't"}
        or bool(re.match(rf"(?i)(?:{_VERB}\b|{_WH}\b(?!.*,))", sentence))
    )


def _has_topic(sentence: str) -> bool:
    return bool(re.search(rf"(?i)\b(?:{_WH}|whether|explain\w*|describ\w+)\b", sentence))
