"""An upload of Word files through the real reading job and database.

    python -m benchmarks.upload

Exits 1 if 300 files take 20 seconds, or if time or memory grows faster than the count.
"""

import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from itertools import islice, product

import django

from benchmarks.reading import (
    LARGE,
    SMALL,
    SYLLABLES,
    TARGET_SECONDS,
    canvas_name,
    word_file,
    zipped,
)
from documents.identity.matching import Candidate


def main() -> int:
    if sys.argv[1:]:
        print(json.dumps(measure(int(sys.argv[1]))))
        return 0
    results = {count: in_a_fresh_process(count) for count in (SMALL, LARGE)}
    print(f"{'Files':32}{SMALL:8}{LARGE:8}")
    for name, small in results[SMALL].items():
        print(f"{name:32}{small:8.1f}{results[LARGE][name]:8.1f}")
    few, many = results[SMALL], results[LARGE]
    linear = all(
        many[name] <= few[name] * LARGE / SMALL for name in ("Seconds", "Worker's peak MB")
    )
    return 0 if linear and many["Matched"] == LARGE and many["Seconds"] < TARGET_SECONDS else 1


def in_a_fresh_process(count: int) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder:
        apart = {"SOURCEMARK_DATA_DIR": folder, "DATABASE_URL": "", "REDIS_URL": ""}
        command = [sys.executable, "-m", "benchmarks.upload", str(count)]
        return dict(json.loads(subprocess.check_output(command, env=os.environ | apart)))


def measure(count: int) -> dict[str, float]:
    os.environ["DJANGO_SETTINGS_MODULE"] = "sourcemark.settings"
    django.setup()
    from django.core.management import call_command

    from accounts.models import User
    from assignments.prompts import PromptSpec, create_prompt
    from assignments.rubrics.criteria import CriterionSpec
    from grading.intake.uploads import accept_upload
    from grading.jobs.kinds import KINDS
    from grading.queue.runner import run_next
    from grading.setup.assigning import assign

    call_command("migrate", verbosity=0, skip_checks=True)
    teacher = User.objects.create(username="teacher")
    classroom = teacher.classrooms.create(name="Class")
    spec = PromptSpec(
        "Essay", "Write.", criteria=(CriterionSpec("Score", 0, 4, teacher_only=True),)
    )
    prompt = create_prompt(owner=teacher, spec=spec)
    assignment = assign(classroom=classroom, prompt=prompt, by=teacher)
    names = [f"Ana {''.join(p).title()}" for p in islice(product(SYLLABLES, repeat=3), count)]
    writers = {canvas_name(Candidate(key, name)): name for key, name in enumerate(names)}
    for name in names:
        classroom.students.create(name=name)
    download = zipped({filename: word_file(name) for filename, name in writers.items()})

    started, cpu_started = time.perf_counter(), time.process_time()
    accept_upload(assignment=assignment, by=teacher, files=[("submissions.zip", download)])
    run_next(KINDS, ["reading"])
    seconds, cpu = time.perf_counter() - started, time.process_time() - cpu_started
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    matched = set(assignment.submissions.values_list("filename", "student__name"))
    return {
        "Matched": len(matched & set(writers.items())),
        "Seconds": seconds,
        "Worker's CPU seconds": cpu,
        "Worker's peak MB": peak / (2**20 if sys.platform == "darwin" else 2**10),
    }


if __name__ == "__main__":
    sys.exit(main())
