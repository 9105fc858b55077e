"""Students read their feedback while a batch is being graded.

Each opens their list of work and then their feedback, over and over, with 1 to 9 s between pages.
"""

import random
import statistics
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle

import requests

from accounts.codes import issue_code
from assignments.models import Assignment
from benchmarks.app import copying, running
from benchmarks.app.classes import Teacher, new_class
from benchmarks.corpus import parser


def read(browser: running.Browser, assignment: int, seed: int, until: float) -> list[float | None]:
    """Each page's milliseconds, or None for an error."""
    pauses, times = random.Random(seed), list[float | None]()
    time.sleep(pauses.uniform(0, 5))
    for route, ids in cycle([("my-work", ()), ("my-assignment", (assignment,))]):
        try:
            times.append(browser.milliseconds(route, *ids))
        except requests.RequestException:
            times.append(None)
        if time.monotonic() + (pause := pauses.uniform(1, 9)) > until:
            break
        time.sleep(pause)
    return times


def signed_in(url: str, assignment: Assignment) -> list[running.Browser]:
    students = list(assignment.classroom.students.all())
    for student in students:
        issue_code(student=student)
    return [running.Browser(url, student.user) for student in students if student.user]


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--students", type=int, default=100)
    arguments.add_argument("--seconds", type=int, default=30)
    options = arguments.parse_args()
    running.fresh_database()
    teacher = Teacher(options.data)
    with running.server() as url, running.running(running.grader()):
        first = teacher.graded_assignment(url, 2)
        originals = copying.released_essays(first)
        released = copying.another(first, classroom=new_class(teacher.user, options.students))
        copying.fill(released, originals)
        browsers = signed_in(url, released)

        batch = teacher.new_assignment(300)
        running.Browser(url, teacher.user).upload(batch, teacher.files(300))
        until = time.monotonic() + options.seconds
        with ThreadPoolExecutor(len(browsers)) as pool:
            visits = [pool.submit(read, b, released.pk, i, until) for i, b in enumerate(browsers)]
        pages = [page for visit in visits for page in visit.result()]
        done = batch.submissions.filter(assessment__isnull=False).count()
    times = [page for page in pages if page is not None]
    print("| Students | Pages | Errors | Median | 95% under | Slowest | Graded meanwhile |")
    print("|---|---|---|---|---|---|---|")
    print(
        f"| {len(browsers)} | {len(pages)} | {len(pages) - len(times)} "
        f"| {statistics.median(times):.0f} ms "
        f"| {statistics.quantiles(times, n=20, method='inclusive')[-1]:.0f} ms "
        f"| {max(times):.0f} ms | {done} of 300 |"
    )


if __name__ == "__main__":
    main()
