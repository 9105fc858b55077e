"""Requirements that set a number of words, sentences or paragraphs."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise

from mlcore.findings import Answer
from mlcore.requirements.notes import counted
from mlcore.text import Doc, Span, word_count
from mlcore.text.index import ends_sentence
from mlcore.text.numbers import NUMBER, numbers, value_of

_ROUGHLY = 0.2  # how far "about 100 words" reaches on each side
_HEADING_WORDS = 12
_WIDEST_RANGE = 5  # a second bound over this many times the first counts something else
_FEWEST_WORDS = 20  # that a task would set as a bound
_FLAGS = re.IGNORECASE

_UNIT = r"(?P<unit>word|wd|sentence|para(?:graph)?|character)s?\b"
_AMOUNT = (
    rf"(?P<low>{NUMBER}|\ba single)(?: words)?"
    rf"(?: ?(?:[-–—]|-?to-?|or|and) ?(?P<high>{NUMBER}))?(?P<plus>\+)?"
)
_STATED = re.compile(
    rf"{_AMOUNT}[- ]?(?P<between>(?:(?!(?:of|in|per|for)\b)[a-z]+[-, ]+){{0,3}}?){_UNIT}", _FLAGS
)
_LABELLED = re.compile(
    rf"\b{_UNIT}(?P<between> (?:count|limit|length|total|range)\b[^0-9]{{0,30}}?|: ?){_AMOUNT}",
    _FLAGS,
)
_FEW = r"[0-9]{1,2}(?:\.[0-9]{1,2})?"
_THOUSANDS = re.compile(
    rf"\b(?:(?P<low>{_FEW})(?P<to> ?(?:[-–—]|to|or|and) ?))?(?P<high>{_FEW})k\b", _FLAGS
)
_SECOND_BOUND = re.compile(
    rf"{_UNIT}[,;]? (?:(?:but|and) )?(?:an? )?"
    rf"(?:(?:no|not) (?:\w+ than|over|under)|at (?:most|least)|up to|m(?:ax|in)\w*\.?(?: of)?) "
    rf"(?P<bound>{NUMBER})(?=[.;)]?\s*$)",
    _FLAGS,
)
_MARGIN = re.compile(r"(?:±|\+/?-|give or take|plus or minus) ?([0-9]{1,4}) ?(%|percent)?", _FLAGS)
_SEVERAL = re.compile(r"\b(?:multi(?:ple)?|several)[- ]?paragraph", _FLAGS)
_NEGATIVE = re.compile(r"\b(?:no|not|never|cannot|avoid|without)\b|n['’]t\b", _FLAGS)
_ABOVE = re.compile(
    r"\b(?:(?:more|longer|greater) than|over|above|exceed\w*|beyond|past)\b", _FLAGS
)
_BELOW = re.compile(r"\b(?:(?:less|fewer|shorter) than|under|below)\b", _FLAGS)
_AT_LEAST = re.compile(
    r"\b(?:at ?least|min(?:imum)?|or (?:more|longer|over|above)|reach\w*|upwards|plus)\b|≥|>",
    _FLAGS,
)
_AT_MOST = re.compile(
    r"\b(?:at most|max(?:imum)?|up to|within|limit\w*|cap|or (?:less|fewer|under|shorter)|tops"
    r"|keep\b.{0,20}\bto)\b|≤|<",
    _FLAGS,
)
_ABOUT = re.compile(r"\b(?:about|around|approx\w*|roughly|or so)\b|~", _FLAGS)
_PLACES = {
    "each sentence": r"(?:each|every|per|no|any) sentence|sentences? (?:should|must|under|to)",
    "each paragraph": r"(?:each|every|per|no) (?:\w+ )?paragraph|paragraphs\b.*\b(?:each|apiece)",
    "the first paragraph": r"intro(?:duction)?\b|(?:first|opening|introductory) paragraph",
    "the last paragraph": r"conclusion|(?:last|final|closing|concluding) paragraph",
}


@dataclass(frozen=True)
class Limit:
    unit: str  # word, sentence, paragraph, body paragraph or character
    fewest: int
    most: float
    place: str = ""  # a key of `_PLACES`, or empty for the whole essay

    def __str__(self) -> str:
        if math.isinf(self.most):
            wanted = f"at least {counted(self.fewest, self.unit)}"
        elif self.fewest == self.most:
            wanted = counted(self.fewest, self.unit)
        else:
            start = f"{self.fewest:,} to" if self.fewest else "at most"
            wanted = f"{start} {counted(int(self.most), self.unit)}"
        return f"{wanted} in {self.place}" if self.place else wanted


def limits(text: str) -> list[Limit]:
    """Return every limit that a requirement sets. It may set none that can be counted."""
    text = _spelt_out(text)
    stated = list(_STATED.finditer(text)) or list(_LABELLED.finditer(text))
    if not stated:
        return [Limit("paragraph", 2, math.inf)] if _SEVERAL.search(text) else []
    # The words between two amounts are shared out at the comma or "and" that parts them.
    edges = [0]
    for this, following in pairwise(stated):
        gap = re.search(r"[,;.(/]|\b(?:and|but|with|of)\b", text[this.end() : following.start()])
        edges.append(this.end() + (gap.start() if gap else 0))
    around = [text[start:end] for start, end in zip(edges, [*edges[1:], None], strict=True)]
    return [_limit(one, own, text) for one, own in zip(stated, around, strict=True)]


def _spelt_out(text: str) -> str:
    """Write out "1.5k". Give a second bound the first one's unit, and take it from a margin."""
    text = _THOUSANDS.sub(_in_thousands, text)
    text = re.sub(r"(?i)((?:give or take|plus or minus|±|\+/?-) ?[0-9]+) words\b", r"\1", text)
    return _SECOND_BOUND.sub(_with_its_unit, text)


def _in_thousands(found: re.Match[str]) -> str:
    """In "1-2k" the first number is of thousands too, but not in "50-2k"."""
    low, high = float(found["low"] or 0), float(found["high"])
    start = f"{low * (1000 if low < high else 1):.0f}{found['to']}" if found["low"] else ""
    return f"{start}{high * 1000:.0f}"


def _with_its_unit(found: re.Match[str]) -> str:
    """In "3 paragraphs, at least 250" the bound is of words."""
    before = numbers(found.string[: found.start()])
    first, bound = before[-1].value if before else 1, value_of(found["bound"])
    larger = found["unit"].lower().startswith(("para", "sentence"))
    of_words = larger and bound >= _FEWEST_WORDS and bound > _WIDEST_RANGE * first
    return f"{found[0]} {'word' if of_words else found['unit']}s"


def check_count(text: str, doc: Doc) -> Answer:
    met, notes = True, []
    for limit in limits(text):
        counts = [_COUNTERS[limit.unit](doc, place) for place in _places(doc, limit.place)] or [0]
        outside = [count for count in counts if not limit.fewest <= count <= limit.most]
        found = counted((outside or counts)[0], limit.unit)
        if len(counts) > 1:
            found = f"{len(counts) - len(outside)} of {len(counts)} are the right length"
        notes.append(f"{found}, where the task asks for {limit}" if outside else found)
        met = met and not outside
    return Answer(met, float(met), note="; ".join(dict.fromkeys(notes)))


def prose(doc: Doc) -> list[Span]:
    """Return the paragraphs, without titles, headings, greetings and signatures."""
    whole: list[Span] = []
    for span in doc.paragraphs:
        # A line that was broken in the middle of a sentence starts no new paragraph.
        if whole and doc.text[span.start].islower() and doc.text[whole[-1].end - 1].isalnum():
            whole[-1] = Span(whole[-1].start, span.end)
        else:
            whole.append(span)
    kept = [
        span
        for span in whole
        if word_count(doc[span]) > (1 if ends_sentence(doc[span]) else _HEADING_WORDS)
    ]
    return kept or doc.paragraphs[:1]


def _limit(stated: re.Match[str], around: str, text: str) -> Limit:
    unit = {"wd": "word", "para": "paragraph"}.get(stated["unit"].lower(), stated["unit"].lower())
    if unit == "paragraph" and "body" in stated["between"].lower():
        unit = "body paragraph"
    smaller = unit in ("word", "sentence")
    place = next(
        (
            name
            for name, pattern in _PLACES.items()
            if smaller
            and not name.endswith(unit)
            and re.search(pattern, text if name.startswith("each") else around, _FLAGS)
            and not (name.startswith("the") and re.search(r"\b(?:with|including)\b", around))
        ),
        "",
    )
    low = 1 if stated["low"].lower() == "a single" else int(value_of(stated["low"]))
    if stated["high"]:
        high = int(value_of(stated["high"]))
        # In "four to six hundred" the first number is of hundreds too.
        size = {"hundred": 100, "thousand": 1000}.get(stated["high"].split()[-1].lower(), 1)
        fewest, most = sorted([low * size if low * size < high else low, high])
        open_ended = stated["plus"] or _AT_LEAST.search(around)
        return Limit(unit, fewest, math.inf if open_ended else most, place)
    if margin := _MARGIN.search(around):
        slack = round(low * int(margin[1]) / 100) if margin[2] else int(margin[1])
        return Limit(unit, max(0, low - slack), low + slack, place)
    above, below = _ABOVE.search(around), _BELOW.search(around)
    if _NEGATIVE.search(around):
        above, below, beyond = below, above, 0
    else:  # "more than three paragraphs" is four, but nobody counts words so finely
        beyond = int(unit not in ("word", "character"))
    if stated["plus"] or above or _AT_LEAST.search(around):
        return Limit(unit, low + beyond * bool(above), math.inf, place)
    if below or _AT_MOST.search(around):
        return Limit(unit, 0, low - beyond * bool(below), place)
    # Nobody means exactly 500 words.
    rough = _ABOUT.search(around) or (
        unit in ("word", "character") and "exact" not in around.lower()
    )
    slack = max(1, round(_ROUGHLY * low)) if rough else 0
    return Limit(unit, low - slack, low + slack, place)


def _places(doc: Doc, place: str) -> list[Span]:
    paragraphs = prose(doc)
    return {
        "": [Span(0, len(doc.text))],
        "each sentence": doc.sentences,
        "each paragraph": paragraphs,
        "the first paragraph": paragraphs[:1],
        "the last paragraph": paragraphs[-1:],
    }[place]


def _sentences(doc: Doc, place: Span) -> int:
    """Count those of the prose, each ended by the writer and not only cut for its length."""
    paragraphs = [span for span in prose(doc) if place.start <= span.start < place.end]
    return sum(
        ends_sentence(doc[sentence]) or sentence.end == paragraph.end
        for paragraph in paragraphs
        for sentence in doc.sentences[doc.sentences_in(paragraph)]
    )


_COUNTERS: dict[str, Callable[[Doc, Span], int]] = {
    "word": lambda doc, place: word_count(doc[place]),
    "character": lambda doc, place: place.end - place.start,
    "sentence": _sentences,
    "paragraph": lambda doc, place: len(prose(doc)),
    "body paragraph": lambda doc, place: max(0, len(prose(doc)) - 2),
}
