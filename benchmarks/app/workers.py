"""One grading worker against two, a thread each, from upload to last result.

The two take turns. Both workers stay warm: the second is only suspended for the first's turns.
"""

from statistics import median

import psutil

from benchmarks.app import running
from benchmarks.app.classes import Teacher
from benchmarks.app.throughput import through_the_app
from benchmarks.corpus import parser
from grading.models import Job


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--essays", type=int, default=30)
    arguments.add_argument("--repeats", type=int, default=3)
    options = arguments.parse_args()
    running.fresh_database()
    teacher, alone, together = Teacher(options.data), [], []
    with running.server() as url, running.running(*[running.grader(1)] * 2) as supervisors:
        _warm_both(teacher, url)
        workers = [psutil.Process(supervisor.pid).children()[0] for supervisor in supervisors]

        def turn() -> tuple[float, float]:
            """Seconds on the clock, and of the workers' processor time."""
            before = _processor_seconds(workers)
            seconds = through_the_app(teacher, url, teacher.files(options.essays))[1]
            return seconds, _processor_seconds(workers) - before

        for _ in range(options.repeats):
            together.append(turn())
            workers[1].suspend()
            try:
                alone.append(turn())
            finally:
                workers[1].resume()
    print(f"| Workers | {options.essays} essays | Essays a minute | Processor time |")
    print("|---|---|---|---|")
    for count, turns in enumerate((alone, together), 1):
        seconds, used = map(median, zip(*turns, strict=True))
        print(f"| {count} | {seconds:.1f} s | {60 * options.essays / seconds:.0f} | {used:.1f} s |")
    gains = sorted(one / two for (one, _), (two, _) in zip(alone, together, strict=True))
    spread = f"{gains[0]:.2f} to {gains[-1]:.2f}"
    print(f"\nTwo workers have {median(gains):.2f} times the throughput of one ({spread}).")


def _processor_seconds(processes: list[psutil.Process]) -> float:
    return float(sum(sum(process.cpu_times()[:2]) for process in processes))


def _warm_both(teacher: Teacher, url: str) -> None:
    """Uploads until both have been seen at work at once."""
    browser, together = running.Browser(url, teacher.user), False
    claims = Job.objects.filter(kind="assess", state=Job.State.RUNNING).values("token").distinct()
    while not together:
        assignment = teacher.new_assignment(2)
        browser.upload(assignment, teacher.files(2))

        def done() -> bool:
            nonlocal together
            together = together or claims.count() == 2
            return running.graded(assignment)  # noqa: B023

        running.wait_until(done)


if __name__ == "__main__":
    main()
