"""What a rule is, and the parts that rules share."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

from mlcore.language import inflections

CONFUSED = "This word is easily mixed up with another. Check which one you need."
EXTRA = "This word isn’t needed."

# After these a pronoun is the subject, unlike in "let it go" or "does he know".
CLAUSE = r"(?:^|\b(?:because|when|but|so|although|though|while|think|since) )"
MODAL = r"(?:cannot|can't|could|couldn't|should|shouldn't|would|wouldn't|won't|must)"
PRONOUN = r"(?:i|you|he|she|it|we|they|people)"
DO_NOT = r"(?:don't|doesn't|didn't|dont|doesnt|didnt|do not|does not|did not)"
# What follows shows that a noun has ended, and is not the "car" of "car parks".
NOUN_ENDS = (
    r"(?= (?:is|are|was|were|has|have|can|will|would|should|of|in|on|at|for|to|from|with|that"
    r"|which|who|because|but|like|about)\b(?!-)|$)"
)

_CLASSES: dict[str, Callable[[str], object]] = {
    "adjective": inflections.is_adjective,
    "singular": inflections.plural,
    "plural": inflections.singular,
    "countable": inflections.is_countable,
    "comparative": inflections.is_compared,
}


@dataclass(frozen=True)
class Rule:
    """The unnamed group in `pattern` is marked. A group named for a class of word must be one.

    A function as `fix` also rules a match out, with None. It gives "" where no correction is sure.
    """

    pattern: str
    message: str
    fix: Callable[[str], str | None] | str | None = None

    @cached_property
    def _compiled(self) -> re.Pattern[str]:
        return re.compile(self.pattern, re.MULTILINE)

    def find(self, text: str) -> Iterator[tuple[int, str, str | None]]:
        """Yield each wrong word's place, the word, and any correction."""
        named = self._compiled.groupindex
        [marked] = set(range(1, self._compiled.groups + 1)) - set(named.values())
        for match in self._compiled.finditer(text):
            classed = (name for name in named.keys() & _CLASSES.keys() if match[name])
            if all(_CLASSES[name](match[name]) for name in classed):
                fix = self.fix(match[marked]) if callable(self.fix) else self.fix or ""
                if fix is not None:
                    yield match.start(marked), match[marked], fix or None
