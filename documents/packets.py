"""A packet of sources: splitting it at its headings, and setting aside what is no source."""

import re
from dataclasses import dataclass
from itertools import pairwise

from documents.cleaning import clean_text

_HEADING = re.compile(
    r"(?:#+ )?(?P<label>(?:source|passage|text|document|article|reading|excerpt|selection) #?"
    r"(?:\d\d?|(?-i:[A-Z]|[IVX]+)|one|two|three|four|five|six))"
    r"(?:$| ?[:.)–—-](?: |$)| (?-i:(?=[A-Z(“\"])))(?P<title>.*)",
    re.IGNORECASE,
)
_BYLINE = re.compile(r"(?:by|By|BY) [A-ZÀ-Þ]")
_NUMBER = re.compile(r"\[\d{1,3}\] |\(?(\d{1,3})[.)]? (?=[A-Z“\"‘\[(])")
_CREDIT = re.compile(
    r"(?:©|\([Cc]\)) ?\d{4}|^©|[Cc]opyright (?:©|\d{4})|All [Rr]ights [Rr]eserved"
    r"|(?:^|[.;] )(?:Reprinted|Reproduced|Used|Adapted) (?:by|with) permission"
    r"|^\(?(?:Excerpt(?:ed)?|Adapted|Reprinted) from\b|^(?:Sources?|Credits?): |^[-_*=]{3,}$"
)
_TASK = re.compile(
    r"(?:#+ )?(?:(?:your |the |writing |essay )?(?:task|prompt|assignment|directions|instructions)"
    r"(?::|$)|(?:(?:now |then )?(?:write|compose|draft)|(?:using|after reading|based on)\b.{0,200}"
    r"\bwrite) (?:an?|your)\b.{0,60}\b(?:essay|letter|response|article|paragraph|argument|report"
    r"|speech|editorial|summary|story))",
    re.IGNORECASE,
)
_MOST_HEADING_WORDS = 25
_MOST_CREDIT_WORDS = 80
_MOST_TITLE_LINES = 3
_PROSE_WORDS = 12
_MOST_COVER_WORDS = 120
_MOST_TASK_WORDS = 400


@dataclass(frozen=True)
class PacketSource:
    """One source of a packet.

    In `text`, a paragraph that the packet numbers opens with its number, as in "[14] ".
    """

    title: str
    text: str


@dataclass(frozen=True)
class Packet:
    """A split packet.

    `task` holds the directions to the students; `set_aside` the cover, credits and copyright.
    """

    sources: tuple[PacketSource, ...]
    task: str = ""
    set_aside: str = ""


def split_packet(text: str) -> Packet:
    """The sources under headings such as "Source 2: Title". With none, the text is one source."""
    paragraphs = _paragraphs(text)
    starts = _source_starts(paragraphs)
    sections = [paragraphs[start:end] for start, end in pairwise([0, *starts, len(paragraphs)])]
    cover, task, aside = sections.pop(0), list[str](), list[str]()
    if not starts:
        body = _without_credits(cover, aside)
        whole = "\n\n".join(body) if body and aside else text
        return Packet((PacketSource("", whole),), set_aside="\n".join(aside) if body else "")
    cover = _without_task(cover, task)
    sources = []
    # Whatever is too long for a cover may be a source that has no heading.
    if _words(cover) > _MOST_COVER_WORDS:
        sources.append(PacketSource("", "\n\n".join(_without_credits(cover, aside))))
    else:
        aside += cover
    for section in sections:
        title, body = _titled(section)
        body = _without_task(body, task) if section is sections[-1] else body
        sources.append(PacketSource(title, "\n\n".join(_numbered(_without_credits(body, aside)))))
    kept = tuple(source for source in sources if source.text) or (PacketSource("", text),)
    return Packet(kept, "\n\n".join(task), "\n".join(aside))


def _paragraphs(text: str) -> list[str]:
    """The text's paragraphs.

    In plain text, a heading or a byline may stand on the line above its paragraph.
    """
    lines = clean_text(text).split("\n")
    apart = (f"\n{line}\n" if _heading(line) or _is_byline(line) else line for line in lines)
    return clean_text("\n".join(apart)).split("\n\n")


def _heading(line: str) -> re.Match[str] | None:
    return _HEADING.fullmatch(line) if len(line.split()) <= _MOST_HEADING_WORDS else None


def _is_byline(line: str) -> bool:
    return bool(_BYLINE.match(line)) and _is_label(line)


def _is_label(paragraph: str) -> bool:
    short = len(paragraph.split()) <= _MOST_HEADING_WORDS // 2
    return short and not paragraph.endswith((".", ",", ";")) and not _NUMBER.match(paragraph)


def _words(paragraphs: list[str]) -> int:
    return sum(len(paragraph.split()) for paragraph in paragraphs)


def _source_starts(paragraphs: list[str]) -> list[int]:
    """Labelled headings, or else titles above bylines. It takes two to make a packet."""
    labelled = [place for place, paragraph in enumerate(paragraphs) if _heading(paragraph)]
    titled = [
        place
        for place, (title, byline) in enumerate(pairwise(paragraphs))
        if _is_label(title) and _is_byline(byline)
    ]
    # In a list of contents, a heading has nothing under it.
    ends = pairwise([*labelled, len(paragraphs)])
    labelled = [start for start, end in ends if end > start + 1]
    labels = {found["label"]: at for at in labelled if (found := _heading(paragraphs[at]))}
    return next((starts for starts in (sorted(labels.values()), titled) if len(starts) > 1), [])


def _titled(section: list[str]) -> tuple[str, list[str]]:
    """A section's title, which may have been wrapped over several lines, and the rest."""
    heading, *body = section
    found = _heading(heading)
    label, lines = (found["label"], [found["title"]]) if found else ("", [heading])
    byline = next((at for at, line in enumerate(body) if _is_byline(line)), len(body))
    wrapped = byline <= _MOST_TITLE_LINES and all(map(_is_label, body[:byline]))
    taken = byline if wrapped and body[byline:] else int(not lines[0] and _is_label(body[0]))
    title = " ".join(" ".join([*lines, *body[:taken]]).split()).lstrip("# ")
    return ": ".join(filter(None, [label, title])), body[taken:]


def _without_task(paragraphs: list[str], task: list[str]) -> list[str]:
    """Move the directions, and whatever follows them, to `task`."""
    for place, paragraph in enumerate(paragraphs):
        if _TASK.match(paragraph) and _words(paragraphs[place:]) <= _MOST_TASK_WORDS:
            # A form's word counter has no words in it.
            task += [each for each in paragraphs[place:] if not re.match(r"#.*\d/+\d", each)]
            return paragraphs[:place]
    return paragraphs


def _without_credits(paragraphs: list[str], aside: list[str]) -> list[str]:
    """Move credits and copyright lines to `aside`. A closing one may be wrapped over many lines."""
    credits = {
        place
        for place, paragraph in enumerate(paragraphs)
        if _words([paragraph]) <= _MOST_CREDIT_WORDS and _CREDIT.search(paragraph)
    }
    prose = (
        place
        for place, paragraph in reversed(list(enumerate(paragraphs)))
        if place not in credits and (_words([paragraph]) > _PROSE_WORDS or paragraph[:1] == "[")
    )
    for place in range(next(prose, 0) + 1, len(paragraphs)):
        unfinished = re.search(r"[\w,]$", paragraphs[place - 1])
        if place - 1 in credits and (unfinished or paragraphs[place].isdigit()):
            credits.add(place)
    aside += [paragraphs[place] for place in sorted(credits)]
    return [paragraph for place, paragraph in enumerate(paragraphs) if place not in credits]


def _numbered(paragraphs: list[str]) -> list[str]:
    """Turn typed paragraph numbers into "[14] ", if most paragraphs have one and they count up."""
    marks = [_NUMBER.match(paragraph) for paragraph in paragraphs]
    numbers = [int(mark[1]) for mark in marks if mark and mark[1]]
    counting = all(later == earlier + 1 for earlier, later in pairwise(numbers))
    prose = sum(not _is_label(paragraph) for paragraph in paragraphs)
    if not counting or len(numbers) < max(2, prose * 0.7):
        return paragraphs
    return [
        f"[{mark[1]}] {paragraph[mark.end() :]}" if mark and mark[1] else paragraph
        for mark, paragraph in zip(marks, paragraphs, strict=True)
    ]
