"""Upload to last result with a warm worker, against `sourcemark grade` on the same essays."""

import os
import subprocess
import tempfile
import time
from pathlib import Path

import psutil

from benchmarks.app import running
from benchmarks.app.classes import REQUIREMENTS, Teacher, check_all_graded
from benchmarks.corpus import parser


def through_the_app(teacher: Teacher, url: str, size: int) -> tuple[float, float]:
    """Seconds to the first result, and until nothing is left to do."""
    assignment, browser = teacher.new_assignment(size), running.Browser(url, teacher.user)
    running.wait_until(lambda: running.graded(assignment))
    start = time.perf_counter()
    browser.upload(assignment, teacher.files(size))
    running.wait_until(assignment.submissions.filter(assessment__isnull=False).exists)
    first = time.perf_counter() - start
    running.wait_until(lambda: running.graded(assignment))
    last = time.perf_counter() - start
    check_all_graded(assignment, size)
    return first, last


def on_the_command_line(teacher: Teacher, size: int, threads: int) -> float:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "essays").mkdir()
        texts = {
            "article": teacher.task.articles[0],
            "prompt": teacher.task.instructions,
            "requirements": "\n".join(REQUIREMENTS),
        }
        essays = {f"essays/{file}": text for file, text in teacher.files(size).items()}
        for file, text in {**{f"{k}.txt": v for k, v in texts.items()}, **essays}.items():
            (folder / file).write_text(text, encoding="utf-8")
        options = [f"--{option}={folder / option}.txt" for option in texts]
        scale = f"--scale={teacher.scale.minimum:g}-{teacher.scale.maximum:g}"
        start = time.perf_counter()
        subprocess.run(
            [*running.COMMAND, "grade", *options, scale, folder / "essays"],
            env={**os.environ, "OMP_NUM_THREADS": str(threads)},
            capture_output=True,
            check=True,
        )
        return time.perf_counter() - start


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--sizes", type=int, nargs="+", default=[30, 300])
    arguments.add_argument("--threads", type=int, default=running.CORES)
    options = arguments.parse_args()
    running.fresh_database()
    teacher, results = Teacher(options.data), []
    grader = running.grader(options.threads)
    with running.server() as url, running.running(grader) as [supervisor]:
        teacher.graded_assignment(url, 2)
        [worker] = psutil.Process(supervisor.pid).children()
        for size in options.sizes:
            results.append((size, *through_the_app(teacher, url, size), worker.memory_info().rss))

    one = on_the_command_line(teacher, 1, options.threads)
    print("| Essays | First result | Last result | Each | `grade`, warm | Added | Worker memory |")
    print("|---|---|---|---|---|---|---|")
    for size, first, last, memory in results:
        alone = (on_the_command_line(teacher, size, options.threads) - one) * size / (size - 1)
        print(
            f"| {size} | {first:.1f} s | {last:.1f} s | {last / size:.2f} s | {alone:.1f} s "
            f"| {last / alone - 1:+.0%} | {memory / 1e6:,.0f} MB |"
        )
    print(f"\n`grade` is counted without its start-up: one essay took it {one:.1f} s.")


if __name__ == "__main__":
    main()
