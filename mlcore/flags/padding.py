"""Which sentences count towards a score. Length predicts scores, so padding must not count."""

from collections.abc import Sequence
from enum import Enum, auto
from itertools import compress, groupby

from mlcore.text.comparison import ComparedSentence, Comparison

_MOSTLY = 0.8
_LONG_QUOTATION = 60  # words; beyond it, quotation marks no longer excuse copying
_SWITCH_COST = 2.5  # log-odds that a change of subject must make up for
_BENEFIT_OF_DOUBT = 1.1  # log-odds; a sentence wrongly set aside costs the writer marks


class Role(Enum):
    COUNTED = auto()
    REPEATED = auto()
    PASTED_ARTICLE = auto()
    PASTED_PROMPT = auto()
    OFF_TOPIC = auto()
    WORDLESS = auto()


def roles(essay: Comparison) -> list[Role]:
    """Return one for each sentence."""
    found = roles_by_wording(essay)
    # Pasted sentences are passed over, or they would vouch for their neighbours.
    own = [number for number, role in enumerate(found) if role is Role.COUNTED]
    for number in compress(own, _off_topic(essay, own)):
        found[number] = Role.OFF_TOPIC
    return found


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


def _off_topic(essay: Comparison, numbers: list[int]) -> list[bool]:
    """Stretches that have nothing to do with the article. A passing general remark is kept."""
    source = essay.index
    if not source.passages:
        return [False] * len(numbers)
    odds = []
    for index in numbers:
        sentence = essay.sentences[index]
        to_article = float(essay.similarity[index].max())
        to_prompt = float((source.prompt_vectors @ essay.vectors[index]).max())
        shared = len(sentence.details | (sentence.terms & source.given_stems))
        # Rounded from a logistic fit of essays' own sentences against other prompts' sentences.
        on_topic = 7.0 * to_article + 5.1 * to_prompt + 3.8 * shared / (len(sentence.terms) + 1)
        odds.append((6.6 - _BENEFIT_OF_DOUBT - on_topic) * min(1.0, len(sentence.words) / 12))
    return _stretches(odds)


def _stretches(odds: list[float]) -> list[bool]:
    """The marking with the highest sum of marked odds, less a cost for each switch (Viterbi)."""
    totals = (0.0, -_SWITCH_COST / 2)  # of the best marking that ends unmarked, and marked
    came_from = []
    for value in odds:
        kept, marked = totals
        came_from.append((marked - _SWITCH_COST > kept, marked > kept - _SWITCH_COST))
        totals = (max(kept, marked - _SWITCH_COST), max(marked, kept - _SWITCH_COST) + value)
    state = totals[1] > totals[0]
    marks = []
    for previous in reversed(came_from):
        marks.append(state)
        state = previous[state]
    return marks[::-1]
