"""Each article's title, author and paragraph numbers, and the words that cite a passage."""

import re
from collections.abc import Sequence
from dataclasses import replace

from mlcore.task import Passage, Source, Task

_PARAGRAPH = re.compile(r"\S.*(?:\n.+)*")
_NUMBER = re.compile(r"^\[(\d{1,3})\] ", re.MULTILINE)
_BYLINE = re.compile(r"(?:^(?:By|BY)|\bby) ((?:[A-ZÀ-Þ][\w'’.-]*(?:,? and |,? |$)){2,6})$")
_LABEL = re.compile(r"(?:source|passage|text|document|article) (?:\d+|[A-Z])\b", re.IGNORECASE)
_ENDS_SENTENCE = re.compile(r"[.!?…:][\W\d¹²³⁰-⁹]*$")
_HEADING_WORDS = 14
_BYLINE_WITHIN = 3


def with_sources(task: Task, titles: Sequence[str] = ()) -> Task:
    """The task with `sources` filled in, from `titles` and from its articles' own lines.

    A paragraph's number, written "[14] ", is blanked so that no model reads it. Offsets stay.
    """
    named = [*titles, *[""] * (len(task.articles) - len(titles))]
    blanked = (_NUMBER.sub(lambda mark: " " * len(mark[0]), text) for text in task.articles)
    return replace(task, articles=tuple(blanked), sources=tuple(map(_source, named, task.articles)))


def sources_of(task: Task) -> tuple[Source, ...]:
    """One source for each article, even of a task that was made without any."""
    return task.sources or with_sources(task).sources


def cite(task: Task, passage: Passage) -> str:
    """Where a passage is: "Source 2, paragraph 14", or "paragraph 14" of the only article."""
    source = sources_of(task)[passage.article]
    numbers = [number for start, number in source.paragraphs if start <= passage.start]
    label = _LABEL.match(source.title)
    name = label[0] if label else f"Source {passage.article + 1}"
    if not numbers:
        return name if len(task.articles) > 1 else "the opening"
    return f"{name}, paragraph {numbers[-1]}" if task.articles[1:] else f"paragraph {numbers[-1]}"


def _source(title: str, text: str) -> Source:
    """Paragraphs that the article does not number are counted, leaving out its headings."""
    paragraphs = list(_PARAGRAPH.finditer(text))
    top = [found[0] for found in paragraphs[:_BYLINE_WITHIN] if _is_heading(found[0])]
    bylines = (_BYLINE.search(line) for heading in [title, *top] for line in heading.split("\n"))
    author = next((byline[1] for byline in bylines if byline), "")
    if not title and paragraphs and _is_heading(paragraphs[0][0]):
        title = _BYLINE.sub("", paragraphs[0][0].partition("\n")[0]).strip()
    numbered = [(mark.start(), int(mark[1])) for mark in _NUMBER.finditer(text)]
    starts = [found.start() for found in paragraphs if not _is_heading(found[0])]
    counted = [(start, number) for number, start in enumerate(starts, 1)]
    return Source(title, author.title() if author.isupper() else author, (*(numbered or counted),))


def _is_heading(paragraph: str) -> bool:
    return len(paragraph.split()) <= _HEADING_WORDS and not _ENDS_SENTENCE.search(paragraph)
