"""Requirements that give words to use, to avoid, or to begin or end with."""

import re
from dataclasses import dataclass
from enum import StrEnum

from rapidfuzz import fuzz

from mlcore.findings import Answer
from mlcore.requirements.amounts import amount, times
from mlcore.requirements.counts import prose
from mlcore.requirements.notes import counted, listed
from mlcore.text import Doc, Span, sentences
from mlcore.text.terms import plain_words, quotations, runs, stem

_SENTENCE_WORDS = 4  # a phrase this long may be copied with a slip or two
_CLOSE_COPY = 90
_SIGNATURE_WORDS = 4
_FLAGS = re.IGNORECASE

_NOUN = r"(?:(?:key)?words?|terms?|phrases?|expressions?|vocabulary|connectives?|sentence|line)"
_EXAMPLES = r"such as|like|for example|e\.g\.?"
_GIVEN = [
    re.compile(source, _FLAGS)
    for source in (
        r":\s*(.+)",
        r"\((.+)\)",
        rf"\b{_NOUN},? (?:{_EXAMPLES}),? (.+)",
        rf"\b(?:the|these) (?:\w+ ){{0,2}}{_NOUN} (?!(?:from|of|in|on|that|which|you|we|I|given"
        r"|below|above|provided|list|bank)\b)(.+)",
    )
]
_AFTERWORD = re.compile(
    r"\s+(?:in (?:your|the|an?|each)|at least|somewhere|correctly|accurately|must|should|when"
    r"|to (?:explain|describe|show)|once|twice)\b.*",
    _FLAGS,
)
_AVOID = re.compile(
    r"\b(?:no|not|never|avoid\w*|without|banned|forbidden|leave out|away from|instead of)\b"
    r"(?! forget)|n['’]t\b(?! forget)",
    _FLAGS,
)
_BEGIN = re.compile(
    r"\b(?:begin|start(?!er)|open|kick off|first (?:sentence|line)|continue)", _FLAGS
)
_END = re.compile(
    r"\b(?:end|finish|clos[ei]|conclude|sign off|(?:last|final) (?:sent|line))", _FLAGS
)
_ANY_SENTENCE = re.compile(
    r"\b(?:begin|start|open)\w* (?:(?:a|any|one) sentence|(?:your )?sentences)", _FLAGS
)
_ANY_ONE = re.compile(rf"\b(?:{_EXAMPLES}|or|either|any|some)\b", _FLAGS)


class Place(StrEnum):
    ANYWHERE = "use"
    START = "begin with"
    SENTENCE_START = "start a sentence with"
    END = "end with"


@dataclass(frozen=True)
class Wording:
    phrases: tuple[str, ...]
    place: Place
    needed: int  # of the phrases; 0 when they are to be avoided
    times: int = 1

    def __str__(self) -> str:
        some = f"{self.needed} of " if 1 < self.needed < len(self.phrases) else ""
        joiner = "and" if self.needed > 1 else "or"
        often = f", {counted(self.times, 'time')}" if self.times > 1 else ""
        verb = self.place if self.needed else f"do not {self.place}"
        return f"{verb} {some}{listed(_quoted(self.phrases), joiner)}{often}"


def wording_of(text: str, instructions: str = "") -> Wording | None:
    """Return what a requirement gives to match, or None if it gives nothing.

    The instructions supply the sentence that "Begin with this sentence" points to.
    """
    marked = quotations(text)
    phrases = [text[start + 1 : end - 1] for start, end in marked]
    around = text
    for start, end in reversed(marked):
        around = f"{around[:start]} {around[end:]}"
    given = None if marked else next(filter(None, (one.search(text) for one in _GIVEN)), None)
    if given:
        around = text[: given.start(1)]
    place = Place.START if _BEGIN.search(around) else Place.ANYWHERE
    place = Place.END if _END.search(around) and place is Place.ANYWHERE else place
    if place is Place.START and _ANY_SENTENCE.search(around):
        place = Place.SENTENCE_START
    if given and (place is not Place.ANYWHERE or re.search(r"(?i)\bsentence\b", around)):
        phrases = [given[1]]
    elif given:
        phrases = re.split(r"[,;/]|\b(?:and|or)\b", _AFTERWORD.sub("", given[1]))
        around += " or" * (" or " in given[1])
    elif not marked and place is not Place.ANYWHERE:
        phrases = [given_sentence(instructions, place) or ""]
    cleaned = tuple(dict.fromkeys(p.strip(" ,.…") for p in phrases if plain_words(p)))
    if not cleaned:
        return None
    any_one = place is not Place.ANYWHERE or _ANY_ONE.search(around)
    needed = amount(around, f"of|{_NOUN}") or (1 if any_one else len(cleaned))
    needed = 0 if _AVOID.search(around) else min(needed, len(cleaned))
    return Wording(cleaned, place, needed, times(text) or 1)


def given_sentence(instructions: str, place: Place) -> str | None:
    """Return the sentence that a story's instructions give to begin or end with."""
    verb = "(?:begin|start|open|first)" if place is Place.START else "(?:end|finish|last|final)"
    cue = re.search(
        rf"\b{verb}[^.:\n]{{0,40}}\b(?:sentence|line|words)\b(?: (?:below|is|must be))?"
        r"(?:\s*[:\n]|\.?\s(?=\s*[\"“‘'])|(?<=this sentence)\.|(?<=below)\.)\s*",
        instructions,
        _FLAGS,
    )
    rest = instructions[cue.end() :] if cue else ""
    if (marked := quotations(rest)) and marked[0].start == 0 and marked[0].end > 2:
        return rest[1 : marked[0].end - 1]
    return next((rest[start:end] for start, end in sentences(rest)), None)


def check_wording(wording: Wording, doc: Doc) -> Answer:
    found = {phrase: _find(phrase, wording, doc) for phrase in wording.phrases}
    spans = tuple(sorted({span for own in found.values() for span in own}))
    used = [phrase for phrase, own in found.items() if len(own) >= wording.times]
    if not wording.needed:
        note = f"the writing has {listed(_quoted(used))}" if used else "avoided"
        return Answer.at(spans, answered=not used, confidence=float(not used), note=note)
    met, note = len(used) >= wording.needed, ""
    if not met and wording.place is not Place.ANYWHERE:
        note = f"the writing does not {wording.place} the given words"
    elif not met:
        lacking = listed(_quoted([phrase for phrase in found if phrase not in used]), "or")
        often = f" {counted(wording.times, 'time')}" if wording.times > 1 else ""
        part = f"{len(used)} of {wording.needed}; " if wording.needed > 1 else ""
        note = f"{part}I did not find {lacking}{often}"
    return Answer.at(
        spans, answered=met, partly=bool(spans) and not met, confidence=float(met), note=note
    )


def _find(phrase: str, wording: Wording, doc: Doc) -> list[Span]:
    """Find a phrase whatever its case and punctuation. A word to use may take another ending."""
    wanted, plain = plain_words(phrase), doc.plain
    if wording.needed:
        wanted, plain = [*map(stem, wanted)], [*map(stem, plain)]
    size, copy = len(wanted), " ".join(wanted)
    close = _CLOSE_COPY if size >= _SENTENCE_WORDS and wording.needed else 100
    spans: list[Span] = []
    likeness = [fuzz.ratio(" ".join(run), copy) for run in runs(plain, size)]
    for first in _starts(doc, wording.place, size):
        if 0 <= first < len(likeness) and likeness[first] >= close:
            span = Span(doc.words[first].start, doc.words[first + size - 1].end)
            if not spans or spans[-1].end <= span.start:
                spans.append(span)
    return spans


def _starts(doc: Doc, place: Place, size: int) -> list[int]:
    """Return the words at which a phrase may start. A title or a signature may stand outside it."""
    if place is Place.ANYWHERE or not doc.words:
        return list(range(len(doc.words)))
    if place is Place.SENTENCE_START:
        return [doc.words_in(span).start for span in doc.sentences]
    body = prose(doc)
    if place is Place.START:
        return [doc.words_in(span).start for span in doc.paragraphs if span <= body[0]]
    ends = [doc.words_in(span).stop for span in doc.paragraphs if span >= body[-1]]
    signed = range(len(doc.words) - _SIGNATURE_WORDS, len(doc.words))
    unstopped = doc.text.rstrip()[-1].isalnum()
    return sorted({end - size for end in [*ends, *(signed if unstopped else ())]})


def _quoted(phrases: tuple[str, ...] | list[str]) -> list[str]:
    return [f"“{phrase}”" for phrase in phrases]
