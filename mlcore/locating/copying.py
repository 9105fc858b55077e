"""Text that a writer was handed and only copied out, which answers nothing."""

import re
from functools import lru_cache

from rapidfuzz import fuzz, process

from mlcore.locating.queries import question_of
from mlcore.locating.questions import BULLET
from mlcore.task import Requirement, Task
from mlcore.text import Doc, Span, words

_ALIKE = 94  # of 100: a slip of the pen, but not a "you" turned to "I"
_FEWEST_WORDS = 3
_LETTER = re.compile(
    r"(?im)\A(?:.*\n){0,4}\W*(?:(?:hi|hello|hey|dear)\b[^\n.]{0,30}[,!\n]|subject:)"
)


def own_clauses(essay: Doc, requirement: Requirement, task: Task) -> list[Span]:
    """The clauses that repeat neither the requirement, the instructions nor a letter to answer.

    Other articles may be quoted, since a requirement can ask for that.
    """
    asked = {_bare(requirement.text), _bare(question_of(requirement))}
    given = _given(task.instructions, task.articles)

    def is_copied(text: str) -> bool:
        return text.count(" ") + 1 >= _FEWEST_WORDS and (
            text in asked
            or bool(process.extractOne(text, given, scorer=fuzz.ratio, score_cutoff=_ALIKE))
        )

    return [clause for clause in essay.clauses if not is_copied(_bare(essay[clause]))]


@lru_cache(16)
def _given(instructions: str, articles: tuple[str, ...]) -> list[str]:
    handed = map(Doc, (instructions, *filter(_LETTER.match, articles)))
    return [_bare(doc[clause]) for doc in handed for clause in doc.clauses]


def _bare(text: str) -> str:
    return " ".join(words(BULLET.sub("", text).casefold().replace("’", "'")))
