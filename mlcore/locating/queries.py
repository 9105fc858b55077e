"""What the reader is asked: the question, the requirement as typed, and the start of the task."""

from mlcore.locating.passages import stems_of
from mlcore.locating.questions import BULLET, normalise
from mlcore.locating.windows import tidy
from mlcore.task import Requirement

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
    prose = " ".join(line for line in instructions.splitlines() if not BULLET.match(line))
    if opening := prose.split(maxsplit=_TASK_WORDS)[:_TASK_WORDS]:
        parts.append(f"Task: {tidy(' '.join(opening))}")
    return " ".join(parts)
