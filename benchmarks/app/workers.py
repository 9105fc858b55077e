"""One grading worker against two, a thread each, from upload to last result.

The two take turns: the second worker is started afresh, and warmed, for each of its own.
"""

from statistics import median

from benchmarks.app import running
from benchmarks.app.classes import Teacher
from benchmarks.app.throughput import through_the_app
from benchmarks.corpus import parser
from grading.models import Job


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--essays", type=int, default=60)
    arguments.add_argument("--repeats", type=int, default=3)
    options = arguments.parse_args()
    running.fresh_database()
    teacher, turns = Teacher(options.data), []
    with running.server() as url, running.running(running.grader(1)):
        for _ in range(options.repeats):
            with running.running(running.grader(1)):
                _warm_both(teacher, url)
                two = through_the_app(teacher, url, options.essays)[1]
            turns.append((through_the_app(teacher, url, options.essays)[1], two))
    print(f"| Workers | {options.essays} essays | Essays a minute |\n|---|---|---|")
    for count, seconds in enumerate(map(median, zip(*turns, strict=True)), 1):
        print(f"| {count} | {seconds:.1f} s | {60 * options.essays / seconds:.0f} |")
    gains = sorted(one / two for one, two in turns)
    spread = f"{gains[0]:.2f} to {gains[-1]:.2f}"
    print(f"\nTwo workers have {median(gains):.2f} times the throughput of one ({spread}).")


def _warm_both(teacher: Teacher, url: str) -> None:
    """Uploads until both have been seen at work at once."""
    browser, together = running.Browser(url, teacher.user), False
    claims = Job.objects.filter(kind="assess", state=Job.State.RUNNING).values("token").distinct()
    while not together:
        assignment = teacher.new_assignment(8)
        browser.upload(assignment, teacher.files(8))

        def done() -> bool:
            nonlocal together
            together = together or claims.count() == 2
            return running.graded(assignment)  # noqa: B023

        running.wait_until(done)


if __name__ == "__main__":
    main()
