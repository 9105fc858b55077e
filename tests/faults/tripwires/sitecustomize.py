"""Makes a real worker misbehave on cue. Python loads this at start from PYTHONPATH.

A file called ACTION-WORD in the TRIPWIRES folder applies to any batch with WORD in an essay.
A grader has the real models only with REAL_MODELS set, since they are slow to load.
"""

import os
import re
import signal
import sys
import time
import types
from dataclasses import replace
from pathlib import Path

FOLDER = Path(os.environ["TRIPWIRES"])


def spring(essays):
    with (FOLDER / "essays-read").open("a", encoding="utf-8") as log:
        log.writelines(f"{essay}\n" for essay in essays)
    for wire in FOLDER.glob("*-*"):
        action, _, word = wire.name.partition("-")
        if not any(word in essay for essay in essays):
            continue
        if action == "crash":
            os.kill(os.getpid(), signal.SIGKILL)
        elif action == "raise":
            raise ValueError(essays)
        elif action == "hold":
            (FOLDER / f"reached-{word}").touch()
            while wire.exists():
                time.sleep(0.05)


class StandInAssessor:
    """Finds nothing in any essay, and suggests the lowest score."""

    encoding_version = "stand-in"

    def warm_up(self):
        pass

    def read_article(self, text):
        return b"unread"

    def update(self, task, findings):
        from mlcore.findings import Answer, Features
        from mlcore.scoring import FEATURES_VERSION

        spring([one.text for one in findings])
        answers = (Answer(False, 0.05),) * len(task.requirements)
        return [
            replace(one, answers=answers, features=Features(FEATURES_VERSION)) for one in findings
        ]

    def suggest(self, task, criterion, findings, examples=(), trained=None):
        from mlcore.findings import Rung, Suggestion

        return [Suggestion(*[criterion.scale.minimum] * 4, Rung.GENERAL) for _ in findings]

    def score_first(self, task, findings, examples, count):
        return []

    def main_points(self, task):
        return []


def wire_grading():
    if not os.environ.get("REAL_MODELS"):
        sys.modules["grading.jobs.assessor"] = types.SimpleNamespace(
            assessor=StandInAssessor, stored_article=lambda text: None
        )
        return
    from mlcore.assessor import Assessor

    update = Assessor.update

    def wired(self, task, findings):
        spring([one.text for one in findings])
        return update(self, task, findings)

    Assessor.update = wired


def wire_reading():
    from documents.sandbox import isolation

    read = isolation.read_with_time_limit

    def wired(name, *arguments, **options):
        spring([name])
        return read(name, *arguments, **options)

    isolation.read_with_time_limit = wired


def train(jobs):
    """Scorer 1 is trained for ever."""
    spring([f"training {jobs[0].subject}"])
    if (FOLDER / "seize").exists():
        re.fullmatch(r"(a+)+", "a" * 99 + "!")  # C code that lets no other thread run
    while jobs[0].subject == 1:
        time.sleep(1)


if "SOURCEMARK_SUPERVISED" in os.environ:
    if "drafts,grading" in sys.orig_argv:
        wire_grading()
    if "reading" in sys.orig_argv:
        wire_reading()
    if "training" in sys.orig_argv:
        sys.modules["grading.jobs.train"] = types.SimpleNamespace(run=train, __spec__=None)
