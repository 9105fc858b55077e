"""An essay as the checks read it: its words, and which of them the writer only borrowed."""

import re
from dataclasses import dataclass
from functools import lru_cache

from mlcore.findings import LanguageMark, Slip
from mlcore.task import Task
from mlcore.text import Doc, terms, words

_COPIED_RUN = 5  # words in a row that are also the task's
_NOT_PROSE = re.compile(r"(?<!\S)\S*?(?:://|www\.|@|\w\.(?:com|org|net|edu|gov)\b|[#_\\])\S*")


@dataclass(frozen=True)
class TaskWords:
    """The words of the instructions and the articles."""

    written: frozenset[str]
    lower: frozenset[str]
    runs: frozenset[terms.Run]

    @staticmethod
    @lru_cache(16)
    def of(task: Task) -> "TaskWords":
        texts = [task.instructions, *task.articles, *(r.text for r in task.requirements)]
        written = frozenset(word.replace("’", "'") for text in texts for word in words(text))
        runs = (run for text in texts for run in terms.runs(terms.plain_words(text), _COPIED_RUN))
        return TaskWords(written, frozenset(map(str.lower, written)), frozenset(runs))


@dataclass(frozen=True)
class Word:
    start: int
    end: int
    text: str  # with a straight apostrophe
    lower: str
    gap: str  # what stands between the word before and this one
    first: bool  # in its sentence
    line_length: int  # in words; a greeting, title or signature has few
    borrowed: bool  # quoted, copied from the task, or part of an address

    def mark(self, kind: Slip, message: str, correction: str | None = None) -> LanguageMark:
        """The correction takes the word's capital, if it has one."""
        if correction and self.text[0].isupper() and kind is not Slip.CAPITALS:
            correction = correction[0].upper() + correction[1:]
        return LanguageMark(self.start, self.end, kind, message, correction)


@dataclass(frozen=True)
class Page:
    doc: Doc
    task: TaskWords
    words: list[Word]  # one for each of the doc's

    @classmethod
    def of(cls, doc: Doc, task: Task) -> "Page":
        known = TaskWords.of(task)
        copied = terms.covered(doc.plain, known.runs, _COPIED_RUN)
        borrowed = [one or other for one, other in zip(doc.quoted, copied, strict=True)]
        for address in _NOT_PROSE.finditer(doc.text):
            inside = doc.words_in(address.span())
            borrowed[inside] = [True] * (inside.stop - inside.start)
        firsts = {doc.words_in(sentence).start for sentence in doc.sentences}
        found, reached = [], 0
        for line in map(doc.words_in, doc.paragraphs):
            for index in range(line.start, line.stop):
                start, end = doc.words[index]
                text, gap = doc.text[start:end].replace("’", "'"), doc.text[reached:start]
                facts = index in firsts, line.stop - line.start, borrowed[index]
                found.append(Word(start, end, text, text.lower(), gap, *facts))
                reached = end
        return cls(doc, known, found)
