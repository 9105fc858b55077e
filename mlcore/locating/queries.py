"""What the reader is asked: the question, the requirement as typed, and the start of the task."""

from functools import lru_cache

from mlcore.locating.passages import stems_of
from mlcore.locating.questions import BULLET, normalise
from mlcore.locating.windows import tidy
from mlcore.task import Requirement
from mlcore.text import sentences

_TASK_WORDS = 20
_MERELY_ASKING = stems_of("describe discuss explain identify list mention state tell write")


def question_of(requirement: Requirement) -> str:
    """The author's own question, or else the normalised requirement."""
    return tidy(requirement.question.strip() or normalise(requirement.text)).rstrip(".?") + "?"


def query_of(requirement: Requirement, instructions: str = "") -> str:
    """For example, "Where I went? Tell Sam where you went. Task: Write about your holiday."

    Where normalising drops words that may matter, the teacher's wording follows the question.
    """
    parts = [question_of(requirement)]
    typed = tidy(BULLET.sub("", requirement.text))
    if not requirement.question.strip() and stems_of(typed) - stems_of(parts[0]) - _MERELY_ASKING:
        parts.append(typed if typed.endswith((".", "?", "!")) else f"{typed}.")
    if opening := _opening(instructions):
        parts.append(f"Task: {opening}")
    return " ".join(parts)


@lru_cache(64)
def _opening(instructions: str) -> str:
    """The task's first statement. Shown its questions, the reader would answer those as well."""
    prose = "\n".join(line for line in instructions.splitlines() if not BULLET.match(line))
    said = (tidy(prose[start:end]) for start, end in sentences(prose))
    first = next((one for one in said if "?" not in one and one.count(" ") > 2), "")
    return " ".join(first.split()[:_TASK_WORDS])
