"""What a task's instructions ask of the writer: to argue, to judge an author, or to be someone."""

import re
from dataclasses import dataclass
from functools import lru_cache

from mlcore.text import sentences

_COMMAND = re.compile(r"\?|\b(?:write|create|explain|describe|argue|discuss)\b", re.IGNORECASE)
_TAKE_A_SIDE = re.compile(
    r"\b(?:argu(?:e|ing|ment\w*)|persua\w+|convinc\w+|position|stance|thesis|opinion|claim"
    r"|agree|whether)\b",
    re.IGNORECASE,
)
_JUDGE_THE_AUTHOR = re.compile(
    r"\b(?:(?:evaluat|assess|critiqu)\w+(?: the \w+ of| whether)?"
    r"|how (?:well|(?:effective|convincing|successful|persuasive)(?:ly)?)(?: does| did| is)?)"
    r" the (?:author|writer)",
    re.IGNORECASE,
)
_NAME = r"(?:(?:Dr|Mr|Mrs|Ms)\.? )?([A-Z]\w+)(?: [A-Z]\w+)?"
_VIEW = "(?:point of view|perspective|viewpoint|voice)"
_BE_SOMEONE = re.compile(
    rf"\b(?:[Ww]rit\w+|[Rr]etell|[Tt]ell)\b[^.?]*? (?:from|in) "
    rf"(?:{_NAME}['’]s? {_VIEW}|the {_VIEW} of {_NAME})"
    rf"|\b(?:as if|[Ii]magine|[Pp]retend)(?: that)? you (?:are|were) {_NAME}\b(?!['’])"
)


@dataclass(frozen=True)
class Demands:
    command: str  # the sentence that says what to write
    argue: bool
    judge_the_author: bool
    speaker: str  # whom to write as, if anyone


@lru_cache(64)
def demands_of(instructions: str) -> Demands:
    parts = (instructions[start:end] for start, end in sentences(instructions))
    someone = _BE_SOMEONE.search(instructions)
    return Demands(
        command=next(filter(_COMMAND.search, parts), instructions),
        argue=bool(_TAKE_A_SIDE.search(instructions)),
        judge_the_author=bool(_JUDGE_THE_AUTHOR.search(instructions)),
        speaker=next(filter(None, someone.groups())) if someone else "",
    )
