"""How long people wait when the work is awkward: behind a long essay or a scan, or in bulk.

One warm worker grades, on every core, as under `sourcemark serve`.
"""

import io
import textwrap
import time
from collections.abc import Iterator
from statistics import median

import psutil
from PIL import Image, ImageDraw, ImageFont

from assignments.models import Assignment, Prompt
from assignments.rubrics.criteria import MAX_PARTS
from benchmarks.app import copying, running
from benchmarks.app.classes import Teacher, new_class
from benchmarks.corpus import parser
from documents.limits import MAX_ESSAY_CHARACTERS
from grading.models import Assessment, Job, Release
from grading.review.state import markings
from grading.submissions.services import Work, hand_in

Row = tuple[str, float]


def drafts(teacher: Teacher) -> Iterator[Row]:
    yield "A draft, on an idle worker", median(_draft(teacher, e) for e in teacher.essays[20:25])
    ahead, start = _handed_in(teacher, _longest(teacher)), time.perf_counter()
    running.wait_until(ahead.jobs.filter(kind="assess", state=Job.State.RUNNING).exists)
    yield "A draft, behind another class’s longest", _draft(teacher, teacher.essays[25])
    running.wait_until(lambda: running.graded(ahead))
    yield f"That essay of {MAX_ESSAY_CHARACTERS:,} characters", time.perf_counter() - start


def files(teacher: Teacher, url: str) -> Iterator[Row]:
    browser = running.Browser(url, teacher.user)
    ahead, behind = teacher.new_assignment(1), teacher.new_assignment(1)
    browser.upload(ahead, {"scan.pdf": _scan(_longest(teacher), pages=4)})
    running.wait_until(ahead.jobs.filter(kind="read", state=Job.State.RUNNING).exists)
    start = time.perf_counter()
    browser.upload(behind, teacher.files(1))
    running.wait_until(behind.submissions.exists)
    yield "Reading a text file, behind a four-page scan", time.perf_counter() - start
    running.wait_until(lambda: running.graded(ahead))
    yield "That scan", time.perf_counter() - start


def largest(teacher: Teacher) -> Iterator[Row]:
    sentences = [line.strip() for line in teacher.article.split(".") if len(line.split()) > 8]
    asked = [f"Explain why the author says: {line[:150]}" for line in sentences[:MAX_PARTS]]
    seconds = _draft(teacher, _longest(teacher), teacher.new_prompt(asked))
    yield f"The longest essay, with {len(asked)} requirements", seconds


def release_all(teacher: Teacher, url: str, graded: Assignment, size: int = 300) -> Iterator[Row]:
    originals = copying.released_essays(graded)
    graded.refresh_from_db()
    running.wait_until(lambda: not Job.objects.exists())
    assignment = copying.another(graded, classroom=new_class(teacher.user, size))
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


def _handed_in(teacher: Teacher, text: str, prompt: Prompt | None = None) -> Assignment:
    assignment = teacher.new_assignment(1, prompt)
    if not Job.objects.filter(kind="assess").exists():  # the article is read before anyone writes
        running.wait_until(lambda: running.graded(assignment))
    student = assignment.classroom.students.get()
    hand_in(assignment=assignment, student=student, work=Work(text), by_student=True)
    return assignment


def _draft(teacher: Teacher, text: str, prompt: Prompt | None = None) -> float:
    """Seconds from handing in to the findings."""
    assignment, start = _handed_in(teacher, text, prompt), time.perf_counter()
    found = Assessment.objects.filter(current_for__assignment=assignment)
    running.wait_until(lambda: running.graded(assignment) or found.exists())
    return time.perf_counter() - start


def _longest(teacher: Teacher) -> str:
    return "\n\n".join(teacher.essays[-60:])[:MAX_ESSAY_CHARACTERS].strip()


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
    names = ["drafts", "files", "release", "largest"]
    arguments = parser(__doc__)
    arguments.add_argument("--only", nargs="+", choices=names, default=names)
    options = arguments.parse_args()
    running.fresh_database()
    teacher = Teacher(options.data)
    with running.server() as url, running.running(running.grader()) as [supervisor]:
        graded = teacher.graded_assignment(url, 6)
        parts = {
            "drafts": drafts(teacher),
            "files": files(teacher, url),
            "release": release_all(teacher, url, graded),
            "largest": largest(teacher),
        }
        print("| | Seconds |\n|---|---|")
        for name in options.only:
            for label, seconds in parts[name]:
                print(f"| {label} | {seconds:.1f} |", flush=True)
        [worker] = psutil.Process(supervisor.pid).children()
        print(f"\nThe worker then held {worker.memory_info().rss / 1e9:.2f} GB.")


if __name__ == "__main__":
    main()
