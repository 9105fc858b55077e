"""The commonest problems among a class's next steps, each with sentences to show the class."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from hashlib import sha256
from itertools import chain, islice

import msgspec
from django.core.cache.backends.locmem import LocMemCache

from assignments.models import Assignment
from assignments.rubrics.totals import share
from grading.feedback.annotations import EVIDENCE, Annotation
from grading.feedback.checklist import answer_spans
from grading.feedback.content import Met
from grading.feedback.kinds import Audience
from grading.overview.lessons import LESSONS, MEET_REQUIREMENT, Lesson, spans_of
from grading.review.state import Marking
from mlcore.text import Span, sentences, word_count

PROBLEMS = 3
_EXAMPLES = 6  # of each sort, for the teacher to choose from
_WORDS = range(5, 71)  # enough to show something, and few enough for a screen
_WORD = re.compile(r"[^\W\d_]{2,}")
# Advice takes most of the page's time. No one's words are kept, so erasure need not reach this.
_kept_steps = LocMemCache("steps", {"TIMEOUT": None, "OPTIONS": {"MAX_ENTRIES": 10_000}})


@dataclass(frozen=True)
class Example:
    text: str
    essay: Marking
    source: str = ""


@dataclass(frozen=True)
class Problem:
    key: str
    lesson: Lesson
    requirement: str  # its words, where the problem is that one requirement is unmet
    essays: list[Marking]
    weak: list[Example]  # the lowest-scored essay's first
    strong: list[Example]  # the best-scored essay's first

    @property
    def comment(self) -> str:
        return self.lesson.comment + f" “{self.requirement}”" * bool(self.requirement)


def commonest_problems(
    sections: Sequence[Assignment], essays: Sequence[Marking], *, suggested: bool
) -> list[Problem]:
    """Counts the steps that students would be given, so it follows the teacher's edits.

    With `suggested`, a suggestion stands in for each score that is not confirmed.
    """
    asked = {r.key: r.text for r in sections[0].version.requirement_list}
    told = sorted(essays, key=_best_first)
    steps: dict[tuple[str, str], dict[int, Annotation]] = defaultdict(dict)  # by place in `told`
    for place, essay in enumerate(told):
        for step in _steps(essay, suggested=suggested):
            if step.code in LESSONS:
                about = step.about if step.code == MEET_REQUIREMENT and step.about in asked else ""
                steps[step.code, about].setdefault(place, step)
    names = _names(sections, essays)

    def weakest_first(one: tuple[int, Annotation]) -> tuple[bool, float]:
        place, step = one
        return not step.end, -_best_first(told[place])[0]

    def problem(code: str, about: str) -> Problem:
        lesson, having = LESSONS[code], steps[code, about]
        keys = {step.about for step in having.values()}
        weak = (
            (told[place], chain(spans_of(step), lesson.weak(told[place])))
            for place, step in sorted(having.items(), key=weakest_first)
        )
        strong = (
            (essay, chain(lesson.strong(essay), _answers(essay, keys)))
            for place, essay in enumerate(told)
            if place not in having and not essay.flags and not essay.near_copy
        )
        return Problem(
            "-".join(filter(None, (code, about))),
            lesson,
            asked.get(about, ""),
            [told[place] for place in having],
            *([*islice(_examples(each, lesson, names), _EXAMPLES)] for each in (weak, strong)),
        )

    ranked = sorted(steps, key=lambda key: (-len(steps[key]), [*LESSONS].index(key[0]), key[1]))
    return [problem(*key) for key in ranked[:PROBLEMS]]


def _steps(essay: Marking, *, suggested: bool) -> list[Annotation]:
    """An essay's next steps without their words, kept under a hash of all that they follow from."""
    edits, scores = essay.edits, essay.scored(Audience.TEACHER, suggested=suggested)
    key = sha256(msgspec.msgpack.encode((essay.composer, edits, scores))).hexdigest()
    steps: list[Annotation] | None = _kept_steps.get(key)
    if steps is None:
        steps = [
            Annotation(one.kind, one.start, one.end, code=one.code, about=one.about)
            for one in essay.composer.steps(edits, scores)
        ]
        _kept_steps.set(key, steps)
    return steps


def _best_first(essay: Marking) -> tuple[float, int]:
    scores = {key: one.score for key, one in essay.suggestions.items()}
    scores |= {key: one.value for key, one in essay.scores.items()}
    shares = [share(c, scores[c.key]) for c in essay.assignment.version.rubric if c.key in scores]
    return -sum(shares) / max(len(shares), 1), essay.submission.pk


def _answers(essay: Marking, keys: set[str]) -> Iterator[Span]:
    """Where these requirements are met. A long answer is shown by its first sentence."""
    met = [line for line in essay.requirements if line.key in keys and line.met == Met.YES]
    for span in spans_of(*answer_spans(met, essay.answers, essay.edits)):
        yield from (span, Span(span.start, span.start + 1))


def _names(sections: Sequence[Assignment], essays: Sequence[Marking]) -> set[str]:
    """The words of the students' names, but for those that the task itself uses."""
    students = [student for section in sections for student in section.classroom.students.all()]
    students += filter(None, (essay.submission.student for essay in essays))
    task = sections[0].version.task
    named = _capitalised(" ".join(student.name for student in students).title())
    return named - _capitalised(" ".join([task.instructions, *task.articles]))


def _capitalised(text: str) -> set[str]:
    return {word.casefold() for word in _WORD.findall(text) if word[0].isupper()}


def _examples(
    places: Iterable[tuple[Marking, Iterable[Span]]], lesson: Lesson, names: set[str]
) -> Iterator[Example]:
    """From each essay, the whole sentences at the first of its spans that is fit to show."""
    seen = set()
    for essay, spans in places:
        revision = essay.submission.revision
        if revision is None or revision.ocr:  # the slips may be the scanner's
            continue
        for span in spans:
            text = _sentences_at(revision.text, span)
            if word_count(text) in _WORDS and text not in seen and not names & _capitalised(text):
                seen.add(text)
                yield Example(text, essay, _source(essay, span) if lesson.with_source else "")
                break


def _sentences_at(text: str, span: Span) -> str:
    """The whole sentences that a span touches in its first line. Only that line is cut."""
    before = text.rfind("\n", 0, span.start) + 1
    line = text[before:].partition("\n")[0]
    start, end = span.start - before, span.end - before
    return " ".join(line[a:b] for a, b in sentences(line) if a < end and start < b)


def _source(essay: Marking, span: Span) -> str:
    marks = essay.composer.marked(EVIDENCE, essay.edits)
    return next(
        (m.quote for m in marks if (m.start or 0) < span.end and span.start < (m.end or 0)), ""
    )
