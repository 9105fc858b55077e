"""Upload to last result with a warm worker, against a warm `sourcemark grade` on the same essays.

The two take turns, since a machine's speed drifts by more than the difference between them.
"""

import gc
import io
import subprocess
import tempfile
import time
from collections.abc import Mapping
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from statistics import median

import psutil

from benchmarks.app import running
from benchmarks.app.classes import REQUIREMENTS, SCALE, Teacher, check_all_graded
from benchmarks.corpus import parser
from grading.jobs.assessor import assessor
from sourcemark.commands import grade


def through_the_app(teacher: Teacher, url: str, files: Mapping[str, str]) -> tuple[float, float]:
    """Seconds to the first result, and until nothing is left to do."""
    assignment, browser = teacher.new_assignment(len(files)), running.Browser(url, teacher.user)
    running.wait_until(lambda: running.graded(assignment))
    start = time.perf_counter()
    browser.upload(assignment, files)
    running.wait_until(assignment.submissions.filter(assessment__isnull=False).exists)
    first = time.perf_counter() - start
    running.wait_until(lambda: running.graded(assignment))
    last = time.perf_counter() - start
    check_all_graded(assignment, len(files))
    return first, last


def on_the_command_line(teacher: Teacher, files: Mapping[str, str], *, cold: bool = False) -> float:
    """Seconds for `grade` with its models loaded, or if `cold`, as a new process."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "essays").mkdir()
        texts = {
            "article": teacher.article,
            "prompt": teacher.instructions,
            "requirements": "\n".join(REQUIREMENTS),
        }
        essays = {f"essays/{file}": text for file, text in files.items()}
        for file, text in {**{f"{k}.txt": v for k, v in texts.items()}, **essays}.items():
            (folder / file).write_text(text, encoding="utf-8")
        options = [f"--{option}={folder / option}.txt" for option in texts]
        options += [f"--scale={SCALE[0]}-{SCALE[1]}", str(folder / "essays")]
        start = time.perf_counter()
        with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()) as messages:
            if cold:
                subprocess.run(
                    [*running.COMMAND, "grade", *options], check=True, capture_output=True
                )
            elif grade.main(options, assessor()):
                raise SystemExit(messages.getvalue())
        return time.perf_counter() - start


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--sizes", type=int, nargs="+", default=[30, 300])
    arguments.add_argument("--repeats", type=int, default=3)
    options = arguments.parse_args()
    running.fresh_database()
    teacher = Teacher(options.data)
    print("| Essays | First result | Last result | Each | `grade` | Added | Worker memory |")
    print("|---|---|---|---|---|---|---|")
    with running.server() as url, running.running(running.grader()) as [supervisor]:
        assessor().warm_up()
        teacher.graded_assignment(url, 1)
        gc.freeze()  # Django's objects would slow `grade`, which has none of its own
        [worker] = psutil.Process(supervisor.pid).children()
        for size in options.sizes:
            turns = [
                (*through_the_app(teacher, url, files), on_the_command_line(teacher, files))
                for files in map(teacher.files, [size] * options.repeats)
            ]
            first, last, alone = map(median, zip(*turns, strict=True))
            added = sorted(app / command - 1 for _, app, command in turns)
            print(
                f"| {size} | {first:.1f} s | {last:.1f} s | {last / size:.2f} s | {alone:.1f} s "
                f"| {median(added):.0%} ({added[0]:.0%} to {added[-1]:.0%}) "
                f"| {worker.memory_info().rss / 1e9:.2f} GB |",
                flush=True,
            )


if __name__ == "__main__":
    main()
