"""Which sentences count towards a score. Length predicts scores, so padding must not count."""

from collections.abc import Sequence
from enum import Enum, auto
from itertools import groupby

from mlcore.text.comparison import ComparedSentence, Comparison

_MOSTLY = 0.8
_LONG_QUOTATION = 60  # words; beyond it, quotation marks no longer excuse copying


class Role(Enum):
    COUNTED = auto()
    REPEATED = auto()
    PASTED_ARTICLE = auto()
    PASTED_PROMPT = auto()
    OFF_TOPIC = auto()
    WORDLESS = auto()


def roles_by_wording(essay: Comparison) -> list[Role]:
    """Return each sentence's role, taking all of them to be on the topic."""
    return [_role(*facts) for facts in zip(essay.sentences, _pasted(essay), strict=True)]


def _role(sentence: ComparedSentence, pasted: bool) -> Role:
    if not sentence.words:
        return Role.WORDLESS
    if _share(sentence.repeated) >= _MOSTLY:
        return Role.REPEATED
    if _share(sentence.from_prompt) >= 0.95:
        return Role.PASTED_PROMPT
    return Role.PASTED_ARTICLE if pasted else Role.COUNTED


def _share(marks: Sequence[bool]) -> float:
    return sum(marks) / len(marks) if marks else 1.0


def _pasted(essay: Comparison) -> list[bool]:
    """Sentences that are the article's from end to end, unless they are a short quotation."""
    marks: list[bool] = []
    article = " ".join(essay.index.texts)
    for copied, group in groupby(essay.sentences, _all_from_article):
        stretch = list(group)
        quoted = [mark for sentence in stretch for mark in sentence.quoted]
        quotation = _share(quoted) >= _MOSTLY and len(quoted) <= _LONG_QUOTATION
        # The quotation marks round the article's own dialogue are not the writer's.
        quotation = quotation and " ".join(sentence.text for sentence in stretch) not in article
        marks += [copied and not quotation] * len(stretch)
    return marks


def _all_from_article(sentence: ComparedSentence) -> bool:
    return _share(sentence.from_article) >= 0.9 and sentence.from_article.count(False) <= 1
