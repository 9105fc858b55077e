"""Turns the examiner's "you" into the writer's "I" or "me", with the verb in agreement."""

import re

_QUOTED = re.compile(r"""("[^"]*"|“[^”]*”|(?<!\w)['‘](?:[^'‘’]|(?<=\w)['’](?=\w))+['’](?!\w))""")
_HIDDEN = 0xF0000  # private-use characters stand in for quotations
_TOKEN = re.compile(r"\w+(?:['’]\w+)?|[^\w\s]")

_FIXED = {
    "your": "my",
    "yours": "mine",
    "yourself": "myself",
    "yourselves": "ourselves",
    "you're": "I'm",
    "you've": "I've",
    "you'll": "I'll",
    "you'd": "I'd",
}
_AGREEING = {"are": "am", "were": "was", "aren't": "am not", "weren't": "wasn't"}


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


AUXILIARIES = _words(
    "am is are was were do does did have has had can could will would shall should may might must "
    "isn't aren't wasn't weren't don't doesn't didn't haven't hadn't can't cannot couldn't won't "
    "wouldn't shouldn't"
)
_CLAUSE_OPENERS = _words(
    "what why how when where who whom whose which that if whether because since while although "
    "though unless until once before after and or but so than as say think believe imagine suppose "
    "wish hope explain state feel know pretend"
)
_PREPOSITIONS = _words(
    "to for with about at of on from by in near around behind beside between like without "
    "towards toward against upon"
)
_TAKES_A_PERSON = re.compile(
    r"(?:help|teach|taught|mak|made|giv|gave|tell|told|ask|inspir|influenc|affect|interest|"
    r"surpris|impress|show|send|sent|let|visit|invit|bring|brought|buy|bought|tak|took|thank|"
    r"remind|chang|support|encourag|want|meet|met|see|saw|call|join|lend|lent|offer|cost|keep|kept|"
    r"stop|allow|enabl|motivat|scar|frighten|annoy|convinc|persuad|lead|led|pick|driv|drove|"
    r"contact|shap|prepar|benefit|suit|worr|excit|bother|caus)(?:e|s|es|ed|n|en|ing|y|ies|ied)?"
)
_NOT_A_VERB = _words("a an the this these some up out in at during when most best")
_ADVERBS = _words("really usually still also not never always ever often both")


def hide_quotations(text: str) -> tuple[str, dict[int, str]]:
    """The text with one placeholder for each quotation, and the `str.translate` table back."""
    table: dict[int, str] = {}

    def hide(match: re.Match[str]) -> str:
        table[code := _HIDDEN + len(table)] = match[0]
        return chr(code)

    return _QUOTED.sub(hide, text), table


def switch_pronouns(text: str) -> str:
    text, quotations = hide_quotations(text)
    tokens = list(_TOKEN.finditer(text))
    words = [token[0].lower().replace("’", "'") for token in tokens]
    changes = {i: _FIXED[word] for i, word in enumerate(words) if word in _FIXED}
    for i, word in enumerate(words):
        if word == "you" and not _is_courtesy(words, i):
            changes |= _agree(words, i) if _is_subject(words, i) else {i: "me"}
    for i in sorted(changes, reverse=True):
        token, new = tokens[i], changes[i]
        if token[0][0].isupper():
            new = new[0].upper() + new[1:]
        text = text[: token.start()] + new + text[token.end() :]
    return text.translate(quotations)


def _at(words: list[str], i: int) -> str:
    return words[i] if 0 <= i < len(words) else ""


def _is_courtesy(words: list[str], i: int) -> bool:
    """As in "say thank you" and "a thank-you note"."""
    if _at(words, i - 1) == "thank":
        return _at(words, i - 2) in ("", "say", "saying", "a", "big", "with")
    return _at(words, i - 1) == "-" and _at(words, i - 2) == "thank"


def _is_subject(words: list[str], i: int) -> bool:
    before, after = _at(words, i - 1), _at(words, i + 1)
    if before in ("and", "or") and not after.isalpha():
        return False
    if not before.isalpha() or before in AUXILIARIES or before in _CLAUSE_OPENERS:
        return True
    if after in AUXILIARIES - {"do", "have", "is", "was", "has", "does"}:
        return True
    ends = not after.isalpha() or after in _PREPOSITIONS - {"like"} or after in _NOT_A_VERB
    if ends or before in _PREPOSITIONS:
        return False
    if _TAKES_A_PERSON.fullmatch(before):
        # "a visit you made", "the help you need": after an article it is a noun.
        inflected = before.endswith(("ed", "s", "ing", "ght", "ade", "ave"))
        return _at(words, i - 2) in ("a", "an", "the", "one") or (
            after.endswith("ed") and not inflected
        )
    return True


def _agree(words: list[str], i: int) -> dict[int, str]:
    changes = {i: "I"}
    if _at(words, i + 1) == "and" or (_at(words, i - 1) == "and" and _joins_people(words, i)):
        return changes  # "you and Sam are" stays plural
    following = i + 2 if _at(words, i + 1) in _ADVERBS else i + 1
    if _at(words, following) in _AGREEING:
        changes[following] = _AGREEING[words[following]]
    elif (before := _at(words, i - 1)) in _AGREEING and before != "aren't":
        changes[i - 1] = _AGREEING[before]
    return changes


def _joins_people(words: list[str], i: int) -> bool:
    return _at(words, i - 3) == "your" and _at(words, i - 4) in _CLAUSE_OPENERS | {""}
