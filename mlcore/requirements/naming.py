"""A task's sources, and the words by which a pupil names each one."""

import re
from bisect import bisect_right
from dataclasses import replace

from mlcore.sources import sources_of
from mlcore.task import Passage, Source, Task
from mlcore.text.numbers import value_of
from mlcore.text.terms import is_content, plain_words, quotations, runs

SOURCE_NOUNS = (
    r"(?:source|text|article|passage|document|doc|reading|excerpt|extract)s?|stor(?:y|ies)"
)
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth")
_ONE = r"(?:[0-9]{1,2}|one|two|three|four|five|six|(?-i:[A-H]))\b"
_BY_NUMBER = re.compile(
    rf"\b(?:{SOURCE_NOUNS}|so[ur]{{1,2}}[cs]e)\.? ?(?:number |no\. ?|#)?"
    rf"(?P<ones>{_ONE}(?:(?:,| and| &) {_ONE}){{0,5}})"
    rf"|\b(?P<ordinal>{'|'.join(_ORDINALS)}|1st|2nd|3rd|[4-6]th) (?:{SOURCE_NOUNS})\b",
    re.IGNORECASE,
)
_LABEL = re.compile(rf"(?:{SOURCE_NOUNS}) (?:[0-9]{{1,2}}|[A-H])\b", re.IGNORECASE)
_HEADING = re.compile(rf"^{_LABEL.pattern}(?=:|$)", re.IGNORECASE | re.MULTILINE)
BRACKETED = re.compile(r"[(\[]([^()\[\]]{1,120})[)\]]")
_IN_CAPITALS = re.compile(r"\b(?:[A-Z][\w'’-]{0,30},? (?:[a-z]{1,4} ){0,2}){2,12}[A-Z]\w+")
_TITLE_RUN = 4


class Packet:
    """The sources, numbered from 0. An article with headings such as "Source 2:" holds several."""

    def __init__(self, task: Task) -> None:
        self._starts: list[tuple[int, int]] = []
        self.sources: list[Source] = []
        for number, (text, whole) in enumerate(zip(task.articles, sources_of(task), strict=True)):
            starts = [heading.start() for heading in _HEADING.finditer(text)]
            if len(starts) < 2:
                self._starts.append((number, 0))
                self.sources.append(whole)
                continue
            parts = (
                text[start:end] for start, end in zip(starts, [*starts[1:], None], strict=True)
            )
            self._starts += [(number, start) for start in [0, *starts[1:]]]
            self.sources += sources_of(replace(task, articles=tuple(parts), sources=()))

    def __len__(self) -> int:
        return len(self.sources)

    def source_of(self, passage: Passage) -> int:
        return bisect_right(self._starts, (passage.article, passage.start)) - 1

    def label(self, source: int) -> str:
        given = _LABEL.match(self.sources[source].title)
        return given[0] if given else f"Source {source + 1}"

    def numbered_in(self, text: str) -> set[int]:
        """Return the sources that a text names as "Source 2", "Text B" or "the third article"."""
        found = set()
        for named in _BY_NUMBER.finditer(text):
            ones = re.findall(_ONE, named["ones"], re.I) if named["ones"] else [named["ordinal"]]
            found |= {_position(one.lower()) for one in ones}
        return found & set(range(len(self)))

    def authors_in(self, text: str) -> set[int]:
        """Return the sources whose author's surname is in a text: one source for each author."""
        words = {form for word in plain_words(text) for form in (word, word.removesuffix("s"))}
        first = {
            surname: number
            for number, source in reversed(list(enumerate(self.sources)))
            for name in re.split(r",| and ", source.author)
            for surname in plain_words(name)[-1:]
        }
        return {number for surname, number in first.items() if surname in words}

    def titles_in(self, text: str) -> set[int]:
        """Return the sources whose title, or much of it, a text gives as a title."""
        inside = [text[start:end] for start, end in quotations(text)] + BRACKETED.findall(text)
        set_off = [plain_words(one) for one in inside]
        in_capitals = [plain_words(one) for one in _IN_CAPITALS.findall(text)]
        spoken_of = re.search(rf"(?i)\b(?:{SOURCE_NOUNS}|according|author|titled)\b", text)
        found = set()
        for number, source in enumerate(self.sources):
            title = plain_words(_LABEL.sub("", source.title))
            size = min(len(title), _TITLE_RUN)
            telling = {run for run in runs(title, size) if sum(map(is_content, run)) >= size / 2}
            # A short title, such as "Beavers", is also the subject of every other sentence.
            places = [words for words in set_off if len(words) <= len(title) + 2]
            if size > 2:
                places += [plain_words(text)] if spoken_of else in_capitals
            if any(telling.intersection(runs(words, size)) for words in places):
                found.add(number)
        return found


def _position(one: str) -> int:
    if one in _ORDINALS:
        return _ORDINALS.index(one)
    if one[0].isdigit():
        return int(one.rstrip("stndrh")) - 1
    return ord(one) - ord("a") if len(one) == 1 else int(value_of(one)) - 1
