"""What a class did, as figures to draw. Every count keeps the students behind it."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

from assignments.models import Article, Assignment, Criterion
from grading.feedback.articles import overlaps, sentences_of
from grading.feedback.content import Met
from grading.review.state import Marking, markings
from mlcore.evidence.points import used_points
from mlcore.task import Passage

Revised = tuple[Marking, Marking]  # a student's first draft and their latest

MOST_COLUMNS = 13
SHADES = 4
STATES = {
    Met.YES: ("met", "good"),
    Met.PARTLY: ("partly met", "middling"),
    Met.UNSURE: ("to check", "doubtful"),
    Met.NO: ("missing", "poor"),
    Met.WAIVED: ("waived", "idle"),
    Met.UNREAD: ("not checked", "idle"),
}


@dataclass(frozen=True)
class Group:
    """Some students, and the part of a bar that stands for them, in percentages."""

    label: str
    students: Sequence[int]
    tone: str = ""
    start: float = 0
    size: float = 0

    @property
    def query(self) -> str:
        return "students=" + ",".join(map(str, sorted(self.students)))


@dataclass(frozen=True)
class Column:
    everyone: Group
    confirmed: float  # the part of its height that is not merely suggested


@dataclass(frozen=True)
class Sentence:
    before: str  # the space or line breaks since the last
    users: Group
    main: bool


@dataclass(frozen=True)
class Point:
    text: str
    uses: int
    bar: list[Group]


def essays_of(sections: Iterable[Assignment]) -> tuple[list[Marking], list[Revised]]:
    """Each student's draft that counts, and the first and latest drafts of those with several."""
    found = [_essays_of(section) for section in sections]
    return [e for essays, _ in found for e in essays], [p for _, pairs in found for p in pairs]


def _essays_of(assignment: Assignment) -> tuple[list[Marking], list[Revised]]:
    handed_in = assignment.submissions.filter(student__isnull=False)
    drafts: dict[int | None, list[int]] = defaultdict(list)
    wanted = set()
    for pk, student, counts in handed_in.order_by("number").values_list("pk", "student", "counts"):
        drafts[student].append(pk)
        if counts:
            wanted.add(pk)
    ends = [(ids[0], ids[-1]) for ids in drafts.values() if len(ids) > 1]
    chosen = handed_in.filter(pk__in=wanted.union(*ends))
    found = {marking.submission.pk: marking for marking in markings(assignment, chosen)}
    pairs = [(found[first], found[last]) for first, last in ends if {first, last} <= found.keys()]
    return (
        [marking for marking in found.values() if marking.submission.counts],
        [(first, last) for first, last in pairs if first.assessment and last.assessment],
    )


def distribution(
    criterion: Criterion, essays: Iterable[Marking], *, suggested: bool = True
) -> list[Column]:
    """A histogram of a criterion's scores, with suggestions for the essays that have none."""
    scale, points = criterion.scale, criterion.scale.points
    width = 1 if len(points) <= MOST_COLUMNS else math.ceil((len(points) - 1) / 10)
    starts = range(0, len(points) - (width > 1), width)  # the top score joins the last range
    members: list[list[Marking]] = [[] for _ in starts]
    for essay in essays:
        if given := essay.scores.get(criterion.key):
            score = given.value
        elif suggested and (suggestion := essay.suggestions.get(criterion.key)):
            score = suggestion.score
        else:
            continue
        steps = round((score - scale.minimum) / scale.step)
        members[min(steps // width, len(starts) - 1)].append(essay)
    tallest = max(map(len, members))
    if not tallest:
        return []
    columns = []
    for start, end, group in zip(starts, [*starts[1:], len(points)], members, strict=True):
        label = "–".join(f"{score:g}" for score in sorted({points[start], points[end - 1]}))
        size = 100 * len(group) / tallest
        everyone = Group(label, [_student(essay) for essay in group], size=size)
        columns.append(
            Column(everyone, 100 * sum(criterion.key in e.scores for e in group) / tallest)
        )
    return columns


def requirement_bars(assignment: Assignment, essays: Sequence[Marking]) -> list[list[Group]]:
    """A bar for each requirement."""
    looks: list[dict[tuple[str, str], list[int]]] = [
        {look: [] for look in STATES.values()} for _ in assignment.version.requirement_list
    ]
    for essay in essays:
        for students, line in zip(looks, essay.requirements, strict=True):
            students[STATES[line.met]].append(_student(essay))
    return [_bar(students) for students in looks]


def users_of_sources(essays: Iterable[Marking]) -> dict[Passage, set[int]]:
    users: dict[Passage, set[int]] = defaultdict(set)
    for essay in essays:
        for span in essay.evidence:
            if span.source:
                users[span.source].add(_student(essay))
    return users


def shaded(
    assignment: Assignment, users: Mapping[Passage, set[int]]
) -> list[tuple[Article, list[Sentence]]]:
    """Each article's sentences. The most used one is darkest."""
    articles = {article: sentences_of(article) for article in assignment.version.article_list}
    by_sentence = {
        sentence: {s for source in users if overlaps(source, sentence) for s in users[source]}
        for sentences in articles.values()
        for sentence in sentences
    }
    most, points = max([1, *map(len, by_sentence.values())]), assignment.points
    drawn = []
    for article, sentences in articles.items():
        parts, end = [], 0
        for sentence, text in sentences.items():
            students = list(by_sentence[sentence])
            group = Group(text, students, f"shade-{math.ceil(SHADES * len(students) / most)}")
            main = any(overlaps(sentence, point) for point in points)
            parts.append(Sentence(article.text[end : sentence.start], group, main))
            end = sentence.end
        drawn.append((article, parts))
    return drawn


def main_points(
    assignment: Assignment, essays: Iterable[Marking], users: Mapping[Passage, set[int]]
) -> list[Point]:
    """Who used each main point, the least used first."""
    task, points = assignment.version.task, assignment.points
    students: list[set[int]] = [set() for _ in points]
    for source, some in users.items():
        for those, used in zip(students, used_points(task, points, [source]), strict=True):
            those.update(some if used else ())
    everyone, found = {_student(essay) for essay in essays}, []
    for point, those in zip(points, students, strict=True):
        parts = {("used it", "good"): [*those], ("did not", "idle"): [*everyone - those]}
        found.append(Point(task.quote(point), len(those), _bar(parts)))
    return sorted(found, key=lambda point: point.uses)


def draft_bars(assignment: Assignment, pairs: Sequence[Revised]) -> dict[str, list[Group]]:
    """Who has more, as many or fewer of each thing in their latest draft than in their first."""
    measures: dict[str, Callable[[Marking], int]] = {}
    if assignment.version.requirement_list:
        measures["Requirements met"] = lambda m: sum(r.met == Met.YES for r in m.requirements)
    if assignment.version.article_list:
        measures["Pieces of evidence"] = lambda m: len(m.evidence)
    measures["Words"] = lambda m: m.submission.revision.word_count if m.submission.revision else 0
    bars = {}
    for name, measure in measures.items():
        gains = {_student(last): measure(last) - measure(first) for first, last in pairs}
        bars[name] = _bar(
            {
                ("with more", "good"): [s for s, gain in gains.items() if gain > 0],
                ("the same", "idle"): [s for s, gain in gains.items() if gain == 0],
                ("with fewer", "poor"): [s for s, gain in gains.items() if gain < 0],
            }
        )
    return bars


def _bar(parts: Mapping[tuple[str, str], list[int]]) -> list[Group]:
    total, start, groups = sum(map(len, parts.values())), 0.0, []
    for (label, tone), students in parts.items():
        if students:
            groups.append(Group(label, students, tone, start, 100 * len(students) / total))
            start += groups[-1].size
    return groups


def _student(essay: Marking) -> int:
    return essay.submission.student_id or 0
