"""Proposes requirements from a task's instructions."""

import re

from mlcore.locating.questions import demands_in
from mlcore.requirements.counts import limits
from mlcore.requirements.wording import Place, given_sentence
from mlcore.text import sentences, words
from mlcore.text.index import ends_sentence

_GREETING = re.compile(r"^(?:from:.*|(?:hi|hello|hey|dear)\b[^\n.?]{0,30}[,!]?)$", re.I | re.M)
_SIGN_OFF = re.compile(
    r"^(?:see you|write soon|bye|love|best|yours|regards|kind regards|cheers|thanks|take care"
    r"|all the best|lots of love|speak soon)\b[^\n?]{0,25}$",
    re.IGNORECASE | re.MULTILINE,
)
_AFTER_THE_LETTER = re.compile(r"^(?:now )?write (?:your|an?)\b|^(?:your )?notes\b", re.I | re.M)
_NOTES_HEADING = re.compile(r"^(?:your )?notes\b:?[ \t]*", re.IGNORECASE | re.MULTILINE)
_BULLET = re.compile(r"^(?:[-*•·–—]+|\(?\d[.)])\s*")
# A note stands in brackets, or after an arrow, a tab or a bar, beside the words it is about.
_MARGIN_NOTE = re.compile(
    r"[\[{](?:notes?: *)?([^\[\]{}\n]{2,80})[\]}]"
    r"|(?<=[.?!] )\((?:notes?: *)?([^()\n]{2,80})\)"
    r"|(?:[←→⇐⇒]|<-+|-+>|\t|\||(?<=[.?!]) +[–—-]+ ) *([^\n|]{2,80})$",
    re.IGNORECASE | re.MULTILINE,
)
_NOTE_VERB = re.compile(
    r"(say|tell|explain|suggest|ask|describe|give|offer|recommend|thank|apologi[sz]e|invite)\b",
    re.I,
)
_NOTE_WORDS = 7
# The letter's writer becomes "they", and its reader stays "you".
_WRITER = {"my": "their", "me": "them", "mine": "theirs", "myself": "themselves", "i": "they"} | {
    "i am": "they are",
    "i'm": "they're",
    "i was": "they were",
    "am i": "are they",
}
_FIRST_PERSON = re.compile(r"\b(?:I am|I['’]m|I was|[Aa]m I|I|[Mm]y(?:self)?|me|mine)\b")


def propose_requirements(instructions: str) -> list[str]:
    """Return what the instructions ask for, in words that a teacher can edit.

    A letter to be answered gives its notes or else its questions. A story gives its first or last
    sentence. A length comes last.
    """
    own, letter = _without_letter(instructions)
    given = {place: given_sentence(own, place) for place in (Place.START, Place.END)}
    found = [f"{place.capitalize()} “{text}”" for place, text in given.items() if text]
    for text in filter(None, given.values()):
        own = own.replace(text, "")
    replies = _replies(letter, own) if letter else []
    asked = [one for one in demands_in(own) if not _only_points_on(one, given=bool(found))]
    found += replies if replies and (_has_notes(instructions) or not asked) else asked
    if not any(map(limits, found)):
        pieces = (own[start:end] for start, end in sentences(own))
        found += [_length(piece) for piece in pieces if _sets_length(piece)][:1]
    return list(dict.fromkeys(found))


def _sets_length(sentence: str) -> bool:
    return bool(re.search(r"(?i)\b(?:write|answer|length|words)\b", sentence) and limits(sentence))


def _length(sentence: str) -> str:
    rough = re.search(r"(?i)\b(?:about|around) \d+ words", sentence)
    return f"Write {rough[0].lower() if rough else limits(sentence)[0]}"


def _only_points_on(demand: str, *, given: bool) -> bool:
    """Whether a demand only leads to the notes, the letter or a given sentence."""
    leads = (
        r"\b(?:the notes|this (?:e-?mail|letter)|(?:write|send) (?:a|your) reply)\b"
        + r"|\b(?:sentence|line)\b" * given
    )
    return bool(re.search(leads, demand, re.IGNORECASE))


def _has_notes(instructions: str) -> bool:
    return bool(re.search(r"(?i)\bnotes\b", instructions))


def _without_letter(instructions: str) -> tuple[str, str]:
    """Return the teacher's own words, and any letter that they quote for an answer."""
    greeting = _GREETING.search(instructions)
    if not greeting:
        return instructions, ""
    after = _AFTER_THE_LETTER.search(instructions, greeting.end())
    signed = _SIGN_OFF.search(instructions, greeting.end())
    end = after.start() if after else signed.end() if signed else len(instructions)
    return instructions[: greeting.start()] + instructions[end:], instructions[greeting.end() : end]


def _replies(letter: str, own: str) -> list[str]:
    """Return a requirement for each note, with the words it is about, or for each question."""
    beside = [
        (next(filter(None, note.groups())), _last_sentence(letter[: note.start()]))
        for note in _MARGIN_NOTE.finditer(letter)
    ]
    if beside:
        return [_reply(note, about) for note, about in beside]
    pieces = [letter[start:end] for start, end in sentences(letter)]
    questions = [piece for piece in pieces if piece.endswith("?") and len(words(piece)) > 3]
    notes = _listed_notes(own) or _notes_after_signature(letter)
    if not notes:
        return [_reply("", question) for question in questions]
    # Only the last notes answer questions: a first one, such as "Great!", answers the news.
    spare = len(notes) - len(questions)
    about = [""] * spare + questions if spare in (0, 1) else [""] * len(notes)
    return [_reply(note, text) for note, text in zip(notes, about, strict=True)]


def _listed_notes(own: str) -> list[str]:
    heading = _NOTES_HEADING.search(own)
    if not heading:
        return []
    lines = own[heading.end() :].strip().partition("\n\n")[0].splitlines()
    pieces = re.split(r" [/|;] |; ", lines[0]) if len(lines) == 1 else lines
    return _short([_BULLET.sub("", piece) for piece in pieces])


def _notes_after_signature(letter: str) -> list[str]:
    signed = _SIGN_OFF.search(letter)
    lines = letter[signed.end() :].split("\n") if signed else []
    return _short([_BULLET.sub("", line) for line in lines if line.strip()][1:])


def _short(lines: list[str]) -> list[str]:
    notes = (line.strip() for line in lines if not _AFTER_THE_LETTER.match(line))
    return [note for note in notes if 0 < len(words(note)) <= _NOTE_WORDS]


def _last_sentence(text: str) -> str:
    text = _MARGIN_NOTE.sub("", text)
    return next((text[start:end] for start, end in reversed(sentences(text))), "")


def _reply(note: str, about: str) -> str:
    """Turn "No, because…" and "Can you come to my match?" into one demand."""
    note = note.strip(" .…")
    about = _FIRST_PERSON.sub(lambda word: _WRITER[word[0].lower().replace("’", "'")], about)
    about = about[:1].upper() + about[1:]
    if re.match(r"(?i)(?:no|sorry)\b", note):
        demand = "Say no" + ", and explain why" * bool(re.search(r"(?i)because|why|explain", note))
    elif re.match(r"(?i)yes\b", note) and len(words(note)) < 3:
        demand = "Say yes" + ", and explain why" * ("because" in note)
    elif _NOTE_VERB.match(note) or re.search(r"(?i)\b(?:say|tell|explain|give|ask)\b", note):
        demand = note[0].upper() + note[1:]
    elif note:
        demand = f"React (“{note}”)" if about else f"Say “{note}” in your own words"
    else:
        demand = "Answer"
    if not about:
        return demand
    return f"{demand}: {about if ends_sentence(about) else about + '.'}"
