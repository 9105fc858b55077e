"""The name, date and class lines above an essay. Whatever is in doubt stays in the essay."""

import re
from dataclasses import dataclass
from itertools import pairwise

from documents.cleaning import clean_text
from documents.identity.hints import StudentHint
from documents.identity.names import EMAIL, Subject, looks_like_name, name_words, same_name
from documents.lexicon import is_common, is_word

_MOST_LINES = 10
_LONGEST_LINE = 120
_DETAIL_WORDS = 5

_NAME_LABEL = r"(?:student(?:['’]s)? |full |your |first |last )?name|student|nombre|nom"
_LABEL = re.compile(
    rf"(?:^|(?<=[\s_|]))(?:(?P<name>{_NAME_LABEL})|(?:due )?date|class(?: period)?|period|per\.?"
    r"|block|hour|teacher|instructor|professor|course|section|grade|student (?:id|number)|id"
    r"|e-?mail|assignment|word count|fecha)(?:\s?[:：_]| [-–] )",
    re.IGNORECASE,
)
_BYLINE = re.compile(r"(?:written |submitted )?by:? (.+)", re.IGNORECASE)
_SIGNATURE = re.compile(
    r"^(?:yours )?(?:sincerely|truly|faithfully|respectfully|(?:kind |best )?regards),?\s+(.+)\Z",
    re.IGNORECASE | re.MULTILINE,
)
_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\.?"
)
_DAY = r"\d{1,2}(?:st|nd|rd|th)?"
_DATE = (
    r"(?i:(?:(?:mon|tues|wednes|thurs|fri|satur|sun)day,? )?"
    rf"(?:(?:{_MONTH} {_DAY}|{_DAY} (?:of )?{_MONTH})(?:,? \d{{4}})?|{_MONTH} \d{{4}}"
    r"|\d{1,4}[/.-]\d{1,2}[/.-]\d{2,4}))"
)
_TEACHER = (
    r"(?:Mrs?|Ms|Mx|Miss|Dr|Prof|Professor|Coach)\.? ?(?:(?:de|la|van|von) )*"
    r"[A-Z][\w'’.-]*(?: [A-Z][\w'’-]+)?"
)
_CLASS = (
    r"(?i:(?:period|per\.?|block|hour|section|class|grade|year|room) ?#?(?:\d{1,3}[a-z]?|[a-h])"
    r"|p\.? ?\d|(?-i:(?:[6-9]|1[0-3])[A-H])|\d{1,2}(?:st|nd|rd|th) (?:period|hour|block|grade)"
    r"|(?:(?:ap|ib|honou?rs|world|us|american) )*(?:english|ela|eng|language arts|history"
    r"|social studies|science|biology|literature|lit|lang|composition|humanities|esl)"
    r"(?: (?:language|literature|composition|honou?rs|class))*(?: ?\d{1,4}[a-z]?| i{1,3}| iv)?"
    r"(?: honou?rs)?)"
)
_DETAIL = re.compile(rf"(?<![\w/])(?:{EMAIL.pattern}|{_DATE}|{_TEACHER}|{_CLASS})(?![\w/])")
_CODE = re.compile(r"\w{0,2}\d[\w/.-]{0,9}")
_PUNCTUATION = " ,;|/·•–—-_()"


@dataclass(frozen=True)
class Heading:
    """An essay split from its heading.

    `writer` holds the names and addresses in `lines`; `possible` names stayed in `body`.
    """

    body: str
    lines: str = ""
    writer: tuple[str, ...] = ()
    possible: tuple[str, ...] = ()


@dataclass(frozen=True)
class _Line:
    """A line that is `certain` to be part of a heading, holds a `name`, or both or neither."""

    certain: bool = False
    name: str = ""


def split_heading(text: str, hint: StudentHint, subject: Subject) -> Heading:
    """Take the heading off an essay, with the help of the names that came with its file."""
    lines = text.split("\n")
    top = _top_lines(lines, subject)
    certain = [place for place, line in top.items() if line.certain]
    bare = [place for place, line in top.items() if line.name and not line.certain]
    writer = [place for place in certain if top[place].name]
    writer += [place for place in bare if same_name(top[place].name, hint.name)][:1]
    writer = writer or _witnessed_names(top, bare, hint, subject)[:1]
    if not writer and not _is_heading([lines[place] for place in certain]):
        certain = []
    edges = [*certain, *writer]
    # Amid a heading stands the name of a course or a teacher, unless the essay is about it.
    amid = [
        place
        for place in top
        if writer and min(writer) < place < max(edges) and _is_detail(lines[place], subject)
    ]
    aside = sorted({*edges, *amid})
    names = [top[place].name for place in writer]
    # "First name: Ana" and "Last name: Rivera".
    names = [" ".join(names)] if len(names) == 2 and " " not in "".join(names) else names
    heading = "\n".join(lines[place] for place in aside)
    return Heading(
        body=clean_text("\n".join(line for place, line in enumerate(lines) if place not in aside)),
        lines=heading,
        writer=(*names, *EMAIL.findall(heading)),
        possible=(*(top[place].name for place in bare if place not in writer), *_signed(lines)),
    )


def _is_heading(nameless: list[str]) -> bool:
    """Whether lines with no name in them make a heading.

    A date alone may open a letter, and "Mr. Leonard" or "Section 1" may be a title.
    """
    kinds = {re.sub(r"\d+", "", line) for line in nameless}
    marked = any(re.search(rf"\d|{_TEACHER}", line) for line in nameless)
    return any(map(_LABEL.match, nameless)) or (len(kinds) > 1 and marked)


def _is_detail(line: str, subject: Subject) -> bool:
    phrase = any(word.islower() and word != "and" for word in line.split())
    return not phrase and len(line.split()) <= _DETAIL_WORDS and subject.share(line) < 0.5


def _signed(lines: list[str]) -> list[str]:
    """The name under "Sincerely,", which stays in the letter."""
    signed = _SIGNATURE.search("\n".join(lines[-4:]))
    if not signed or not looks_like_name(signed[1]):
        return []
    # No student is named after "Concerned Citizen", but a Rose Brown on the roster is found.
    return [signed[1].lower() if all(map(is_common, name_words(signed[1]))) else signed[1]]


def _witnessed_names(
    top: dict[int, _Line], bare: list[int], hint: StudentHint, subject: Subject
) -> list[int]:
    """The lines with only a name that are likely the writer's.

    A title looks just like a name, so a line with nothing but a name needs a witness.

    That is a date or class below it. For words that the essay never uses, it may also be the
    file's name, or that none of them is an everyday word.
    """
    above_details = [
        place
        for place, below in pairwise(top)
        if place in bare and top[below].certain and subject.share(top[place].name) < 1
    ]
    # Of "Ana Rivera" and "Creative Writing" above a date, the unusual words are the name.
    above = [place for place in bare if above_details and place <= above_details[0]]
    above = [place for place in above if subject.share(top[place].name) < 1]
    above.sort(key=lambda place: (sum(map(is_common, name_words(top[place].name))), place))
    return above or [
        place
        for place in bare
        if not subject.share(name := top[place].name)
        and (
            any(same_name(name, guess) for guess in hint.guesses)
            or not any(map(is_common, name_words(name)))
        )
    ]


def names_in_margins(margins: str) -> tuple[str, ...]:
    """Names in page headers and footers, such as "Ana Rivera 2"."""
    lines = (re.sub(r"\s(?:Page )?\d+(?: of \d+)?$", "", line) for line in margins.split("\n"))
    names = (_classify(line).name for line in lines if len(line) <= _LONGEST_LINE)
    return tuple(filter(None, names))


def _top_lines(lines: list[str], subject: Subject) -> dict[int, _Line]:
    """The lines above the first that reads as writing. One line of title may be among them."""
    top: dict[int, _Line] = {}
    titles, label = 0, None
    for place, text in enumerate(lines):
        if not text:
            continue
        if len(top) == _MOST_LINES or len(text) > _LONGEST_LINE:
            break
        line = _classify(text)
        # "Paris Smog, March 2014" is a title if that is what the essay is about.
        short = len(text.split()) <= _DETAIL_WORDS and not _LABEL.match(text)
        if short and _DETAIL.search(text) and subject.share(line.name) == 1:
            line = _Line(name=line.name)
        # In a table, a label and its value are separate lines.
        if label and (line.name if label["name"] else _CODE.fullmatch(text)):
            line = _Line(certain=True, name=line.name)
        if label := _LABEL.fullmatch(text.rstrip(":") + ":"):
            line = _Line(certain=True)
        if line == _Line():
            titles += 1
            if titles > 2 or text.endswith((".", ",", "!")) or text.startswith("Dear "):
                break
        top[place] = line
    return top


def _classify(text: str) -> _Line:
    if _LABEL.match(text):
        return _labelled(text)
    byline = _BYLINE.fullmatch(text)
    # "By Reducing Cars" is a title.
    if byline and re.match(r"\w{3,}ing ", byline[1]) and is_word(byline[1].split()[0]):
        return _Line()
    rest, details = _DETAIL.subn("", byline[1] if byline else text)
    rest = rest.strip(_PUNCTUATION)
    if details and not rest:
        return _Line(certain=not byline and not text.endswith(","))
    if looks_like_name(rest):
        return _Line(certain=bool(details or byline), name=rest)
    return _Line()


def _is_speech(words: list[str]) -> bool:
    return not looks_like_name(" ".join(words)) and is_common(words[0])


def _labelled(text: str) -> _Line:
    labels = list(_LABEL.finditer(text))
    ends = [label.start() for label in labels[1:]] + [len(text)]
    name = ""
    for label, end in zip(labels, ends, strict=True):
        value = text[label.end() : end].replace("_", " ").strip(_PUNCTUATION)
        words = _DETAIL.sub("", value).strip(_PUNCTUATION).split()
        # "Class: it divides us all." is a sentence.
        if len(words) > 6 or (len(words) > 2 and re.search(r"[a-z]{3}[.!?]$", value)):
            return _Line()
        if label["name"]:
            name = f"{name} {' '.join(words)}".strip()
            # "Student: I disagree" is a line of dialogue.
            if label["name"].lower() == "student" and words and _is_speech(words):
                return _Line()
    return _Line(certain=True, name=name.title() if name.islower() else name)
