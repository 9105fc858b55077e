"""The main pages for classes of 30 and 300, with a district's submissions stored.

Every teacher has five classes of 30 with five assignments each, all on one prompt. The essays are
copies of a few that a real worker graded. A class's last assignment is half marked.
"""

import statistics
from collections.abc import Iterator

from django.conf import settings
from django.db import connection

from accounts.codes import issue_code
from accounts.models import User
from assignments.models import Assignment, Submission
from benchmarks.app import copying, running
from benchmarks.app.classes import Teacher, new_class
from benchmarks.corpus import parser
from grading.models import Job
from grading.review.state import Marking

REPEATS = 5


def full_class(teacher: User, size: int, like: Assignment, essays: list[Marking]) -> Assignment:
    classroom = new_class(teacher, size)
    for share in (1, 1, 1, 1, 0.5):
        assignment = copying.another(like, classroom=classroom, teacher=teacher)
        copying.fill(assignment, essays, released=share)
    return assignment


def store(teacher: Teacher, url: str, submissions: int, read: int) -> tuple[Assignment, Assignment]:
    """Returns the teacher's assignments of 30 and of 300 essays."""
    with running.running(running.grader()):
        first = teacher.graded_assignment(url, read)
    essays = copying.released_essays(first)
    Job.objects.all().delete()
    small = [full_class(teacher.user, 30, first, essays) for _ in range(4)][-1]
    large = full_class(teacher.user, 300, first, essays)
    while (count := Submission.objects.count()) < submissions:
        colleague = User.objects.create_user(f"colleague-{count}")
        for _ in range(5):
            full_class(colleague, 30, first, essays)
    if connection.vendor == "postgresql":  # autovacuum would within a minute
        connection.cursor().execute("ANALYZE")
    return small, large


def visits(assignment: Assignment) -> Iterator[tuple[User, str, tuple[int, ...]]]:
    teacher, essays = assignment.teacher, assignment.submissions
    for route in ("home", "marking-queue", "classes", "prompts", "system"):
        yield teacher, route, ()
    for route in ("class", "roster"):
        yield teacher, route, (assignment.classroom_id,)
    tabs = ("assignment", "upload", "checks", "insights", "scorer", "hand-back", "history")
    for route in (*tabs, "grades-xlsx"):
        yield teacher, route, (assignment.pk,)
    yield teacher, "review", (essays.filter(review=None)[0].pk,)
    student = essays.filter(release__isnull=False)[0].student
    assert student
    yield teacher, "student", (student.pk,)
    issue_code(student=student)
    assert student.user
    yield student.user, "my-work", ()
    yield student.user, "my-assignment", (assignment.pk,)


def medians(url: str, assignment: Assignment) -> dict[str, float]:
    found = {}
    for user, route, ids in visits(assignment):
        browser = running.Browser(url, user)
        first = browser.milliseconds(route, *ids)  # which may compile the templates
        if route == "insights":  # it keeps each essay's advice
            found["insights, first visit"] = first
        found[route] = statistics.median(browser.milliseconds(route, *ids) for _ in range(REPEATS))
    return found


def megabytes() -> float:
    if connection.vendor == "sqlite":
        return sum(f.stat().st_size for f in settings.DATA_DIR.glob("*.sqlite3*")) / 1e6
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_database_size(current_database())")
        return float(cursor.fetchone()[0]) / 1e6


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--submissions", type=int, default=50_000)
    arguments.add_argument("--read", type=int, default=12, help="essays to make the copies of")
    options = arguments.parse_args()
    running.fresh_database()
    with running.server() as url:
        assignments = store(Teacher(options.data), url, options.submissions, options.read)
        small, large = (medians(url, assignment) for assignment in assignments)
    print(f"| Page, median of {REPEATS} | Class of 30 | Class of 300 |\n|---|---|---|")
    for route in small:
        print(f"| {route} | {small[route]:.0f} ms | {large[route]:.0f} ms |")
    print(f"\n{Submission.objects.count():,} submissions take {megabytes():,.0f} MB.")


if __name__ == "__main__":
    main()
