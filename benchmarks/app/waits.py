"""How long people wait: for a class, for a draft, behind a long essay or a scan, or in bulk.

One warm worker grades, on every core, as under `sourcemark serve`. Drafts have about 430 words.
"""

import io
import math
import textwrap
import time
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import cycle, islice
from statistics import fmean, median

import psutil
from django.db.models import Count
from PIL import Image, ImageDraw, ImageFont

from assignments.models import Assignment, Submission
from assignments.rubrics.criteria import MAX_PARTS
from benchmarks.app import copying, running
from benchmarks.app.classes import Teacher, new_class
from benchmarks.app.throughput import on_the_command_line, through_the_app
from benchmarks.corpus import parser
from documents.limits import MAX_ARTICLE_CHARACTERS, MAX_ESSAY_CHARACTERS
from grading.models import Assessment, Job, Lane, Release, Suggestion
from grading.review.state import Marking, markings
from grading.submissions.services import Work, hand_in
from mlcore.task import RequirementKind

Row = tuple[str, float]
SCANNED_PAGES = 4


def whole_class(teacher: Teacher, url: str, size: int) -> Iterator[Row]:
    essays = teacher.files(size)
    first, last = through_the_app(teacher, url, essays)
    words = fmean(len(essay.split()) for essay in essays.values())
    yield "From an upload to its first result", first
    yield f"A class of {size}, averaging {words:.0f} words", last


def command(teacher: Teacher) -> Iterator[Row]:
    essay = {"essay.txt": teacher.usual_essay()}
    yield "`grade` on one essay, from its start", on_the_command_line(teacher, essay, cold=True)


def drafts(teacher: Teacher, longest: str) -> Iterator[Row]:
    alone = [_draft(teacher.new_assignment(1), teacher.usual_essay()) for _ in range(3)]
    yield "A draft, on an idle worker", median(alone)
    ahead, behind = teacher.new_assignment(1), teacher.new_assignment(1)
    _settle()
    start = time.perf_counter()
    _hand_in(ahead, longest)
    running.wait_until(ahead.jobs.filter(kind="assess", state=Job.State.RUNNING).exists)
    yield (
        "A draft, behind another class’s longest",
        _draft(behind, teacher.usual_essay(), idle=False),
    )
    running.wait_until(lambda: running.graded(ahead))
    yield f"That essay of {len(longest):,} characters", time.perf_counter() - start


def files(teacher: Teacher, url: str, text: str, pages: int) -> Iterator[Row]:
    browser = running.Browser(url, teacher.user)
    ahead, behind = teacher.new_assignment(1), teacher.new_assignment(1)
    browser.upload(ahead, {"scan.pdf": _scan(text, pages=pages)})
    running.wait_until(ahead.jobs.filter(kind="read", state=Job.State.RUNNING).exists)
    start = time.perf_counter()
    browser.upload(behind, teacher.files(1))
    running.wait_until(behind.submissions.exists)
    yield f"Reading a text file, behind a scan of {pages} pages", time.perf_counter() - start
    running.wait_until(lambda: not ahead.jobs.filter(kind="read").exists())
    yield "Reading that scan", time.perf_counter() - start


def criteria(teacher: Teacher, size: int, counts: Sequence[int]) -> Iterator[Row]:
    """The first essay after a new score waits for each criterion's fit, and the next for none."""
    for count in counts:
        assignment = teacher.new_assignment(size, teacher.new_prompt(criteria=count))
        originals = _originals(teacher)
        _settle()
        copying.fill(assignment, originals)
        for when in ("the first since a score", "the next"):
            seconds = _draft(assignment, teacher.usual_essay())
            yield f"One more essay, with {size} scored on {count} criteria: {when}", seconds
        newest = Suggestion.objects.filter(assessment=Assessment.objects.latest("pk"))
        if newest.filter(examples=size).count() != count:
            raise SystemExit("Not every criterion was adapted to the scores.")


def article(teacher: Teacher, characters: int) -> Iterator[Row]:
    start, prompt = time.perf_counter(), teacher.new_prompt(article=_joined(teacher, characters))
    running.wait_until(prompt.indexes.exists)
    yield f"Indexing an article of {characters:,} characters", time.perf_counter() - start
    # Handed in at once, so that the wait includes the worker's loading of the index.
    first = _draft(teacher.new_assignment(1, prompt), teacher.usual_essay(), idle=False)
    yield "The first essay on that article", first


def release_all(teacher: Teacher, url: str, size: int) -> Iterator[Row]:
    originals = _originals(teacher)
    _settle()
    assignment = copying.another(originals[0].assignment, classroom=new_class(teacher.user, size))
    copying.fill(assignment, originals)
    releases = Release.objects.filter(submission__assignment=assignment)
    browser, times = running.Browser(url, teacher.user), []
    for _ in range(3):
        releases.delete()
        offers = " ".join(marking.offer for marking in markings(assignment, text=False))
        times.append(browser.seconds_to_post("release-all", assignment.pk, offers=offers))
        if releases.count() != size:
            raise SystemExit(f"{releases.count()} of {size} essays were released.")
    yield f"Release all, {size} essays", median(times)
    assignment.delete()  # or later essays would adapt to its scores


def largest(teacher: Teacher, longest: str) -> Iterator[Row]:
    sentences = [line.strip() for line in teacher.article.split(".") if len(line.split()) > 8]
    asked = [f"Explain {line[:150]}" for line in islice(cycle(sentences), MAX_PARTS)]
    prompt = teacher.new_prompt(asked)
    prompt.latest.requirements.update(kind=RequirementKind.CONTENT)  # the slowest kind
    seconds = _draft(teacher.new_assignment(1, prompt), longest)
    yield f"An essay of {len(longest):,} characters, with {len(asked)} requirements", seconds


@cache
def _originals(teacher: Teacher) -> list[Marking]:
    """The essays to make copies of: those of the largest class that has been graded."""
    graded = Assignment.objects.filter(version__prompt=teacher.prompt)
    return copying.released_essays(graded.alias(size=Count("submissions")).latest("size"))


def _settle() -> None:
    """Waits until the workers are idle. None of them trains."""
    jobs = Job.objects.exclude(lane=Lane.TRAINING)
    running.wait_until(lambda: running.finished(jobs))


def _hand_in(assignment: Assignment, text: str) -> Submission:
    student = assignment.classroom.students.create(name="A newcomer")
    return hand_in(assignment=assignment, student=student, work=Work(text), by_student=True)


def _draft(assignment: Assignment, text: str, *, idle: bool = True) -> float:
    """Seconds from handing in to the findings and suggestions."""
    if idle:
        _settle()
    start, essay = time.perf_counter(), _hand_in(assignment, text)
    running.wait_until(lambda: running.finished(assignment.jobs.filter(kind="assess")))
    seconds = time.perf_counter() - start
    if not Assessment.objects.filter(current_for=essay).exists():
        raise SystemExit("The draft was not graded.")
    return seconds


def _joined(teacher: Teacher, characters: int) -> str:
    return "\n\n".join(teacher.essays)[:characters].strip()


def _scan(text: str, *, pages: int) -> bytes:
    """A PDF of pictures of typed pages, at 200 dots an inch."""
    lines, font = iter(textwrap.wrap(text, 85)), ImageFont.load_default(34)
    sheets = [Image.new("L", (1700, 2200), "white") for _ in range(pages)]
    for sheet in sheets:
        for top, line in zip(range(150, 2050, 60), lines, strict=False):
            ImageDraw.Draw(sheet).text((150, top), line, font=font, fill="black")
    pdf = io.BytesIO()
    sheets[0].save(pdf, "PDF", resolution=200, save_all=True, append_images=sheets[1:])
    return pdf.getvalue()


def main() -> None:
    names = ["class", "drafts", "files", "criteria", "release", "article", "command", "largest"]
    arguments = parser(__doc__)
    arguments.add_argument("--only", nargs="+", choices=names, default=names)
    arguments.add_argument("--students", type=int, default=30, help="in a class to grade")
    arguments.add_argument("--essays", type=int, default=300, help="in a scored class")
    arguments.add_argument("--criteria", type=int, nargs="+", default=[4, MAX_PARTS])
    arguments.add_argument("--share", type=float, default=1, help="of each limit, for a quick try")
    options = arguments.parse_args()
    running.fresh_database()
    teacher, start = Teacher(options.data), time.perf_counter()
    longest = _joined(teacher, round(options.share * MAX_ESSAY_CHARACTERS))
    with running.running(running.grader()) as [supervisor], running.server() as url:
        teacher.graded_assignment(url, 1)
        print("| | Seconds |\n|---|---|")
        print(f"| From starting the app to its first result | {time.perf_counter() - start:.1f} |")
        parts = {
            "class": whole_class(teacher, url, options.students),
            "command": command(teacher),
            "drafts": drafts(teacher, longest),
            "files": files(teacher, url, longest, math.ceil(options.share * SCANNED_PAGES)),
            "criteria": criteria(teacher, options.essays, options.criteria),
            "article": article(teacher, round(options.share * MAX_ARTICLE_CHARACTERS)),
            "release": release_all(teacher, url, options.essays),
            "largest": largest(teacher, longest),
        }
        for name in options.only:
            _settle()
            for label, seconds in parts[name]:
                print(f"| {label} | {seconds:.1f} |", flush=True)
        [worker] = psutil.Process(supervisor.pid).children()
        print(f"\nThe worker then held {worker.memory_info().rss / 1e9:.2f} GB.")


if __name__ == "__main__":
    main()
