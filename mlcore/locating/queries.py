"""What the reader is asked: the question, the requirement as typed, and the start of the task."""

from mlcore.locating.questions import BULLET, normalise
from mlcore.locating.windows import tidy
from mlcore.task import Requirement

_TASK_WORDS = 28


def question_of(requirement: Requirement) -> str:
    """The author's own question, or else the normalised requirement."""
    return tidy(requirement.question.strip() or normalise(requirement.text)).rstrip(".?") + "?"


def query_of(requirement: Requirement, instructions: str = "") -> str:
    """For example, "Where I went? Tell Sam where you went. Task: Write about your holiday."

    Normalising drops words that can matter, so the teacher's wording follows the question.
    """
    parts = [question_of(requirement)]
    typed = tidy(BULLET.sub("", requirement.text))
    if not requirement.question.strip() and typed.rstrip(".?") != parts[0][:-1]:
        parts.append(typed if typed.endswith((".", "?", "!")) else f"{typed}.")
    prose = " ".join(line for line in instructions.splitlines() if not BULLET.match(line))
    if opening := prose.split(maxsplit=_TASK_WORDS)[:_TASK_WORDS]:
        parts.append(f"Task: {tidy(' '.join(opening))}")
    return " ".join(parts)
