"""The flags on one essay. Each says what was seen and asks for a look; none says why it is so."""

import heapq
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import compress

from mlcore.analysis import Analysis
from mlcore.findings import Flag
from mlcore.flags.padding import Role, roles
from mlcore.flags.word_order import WordOrder
from mlcore.runtime.models import Models
from mlcore.text.comparison import Comparison
from mlcore.text.encoded import unit
from mlcore.text.index import TaskIndex
from mlcore.text.terms import FUNCTION_WORDS, is_content

LEAST_RELEVANCE = 0.3  # the scoring network's chance that an essay is on this article
_ENOUGH_FOR_RELEVANCE, _ENOUGH_FOR_A_SUBJECT = 40, 180  # words
_FEWEST_WORDS = 12
_SHUFFLED = -3.0  # log-odds; well below 0, since a learner's short answer can dip under it
_LONG_PASTE = 150  # words
# Everyday words of other European languages too, so no sign of English.
_AMBIGUOUS = frozenset(
    [
        "a",
        "am",
        "an",
        "as",
        "do",
        "for",
        "had",
        "her",
        "i",
        "in",
        "is",
        "me",
        "no",
        "of",
        "on",
        "so",
        "to",
        "was",
        "we",
    ]
)


def raise_flags(essays: Sequence[Analysis], models: Models) -> None:
    order = models.get(WordOrder)
    for essay in essays:
        relevance = essay.findings.features.values["relevance"]
        essay.record({"flags": order.name}, flags=_flags(essay.comparison, relevance, order))


def _flags(essay: Comparison, relevance: float, order: WordOrder) -> tuple[Flag, ...]:
    words = essay.words
    if _not_english(essay):
        reason = "This does not look like English, the only language that can be scored."
        return (Flag("not_english", f"{reason} Please read it yourself."),)
    if len(words) < _FEWEST_WORDS:
        count = {0: "are no words", 1: "is only one word"}.get(
            len(words), f"are only {len(words)} words"
        )
        return (Flag("too_short", f"There {count} here. Please check that the whole essay came."),)
    found = roles(essay)
    return (*_padding(essay, found), *_off_topic(essay, found, relevance), *_disorder(words, order))


def _not_english(essay: Comparison) -> bool:
    letters = [character for character in essay.doc.text if character.isalpha()]
    if len(letters) >= 10 and sum(map(str.isascii, letters)) < len(letters) / 2:
        return True
    words = [word for word in essay.words if word.isalpha()]
    if len(words) < 8:
        return False
    source = essay.index
    grammar = sum(word in FUNCTION_WORDS and word not in _AMBIGUOUS for word in words) / len(words)
    long = [word for word in words if len(word) > 3]
    known = sum(word in source.dictionary or word in source.spellings for word in long)
    return grammar < 0.1 and known < 0.6 * len(long)


def _padding(essay: Comparison, found: Sequence[Role]) -> Iterator[Flag]:
    sentences, total = essay.sentences, len(essay.words)
    by_role: Counter[Role] = Counter()
    for sentence, role in zip(sentences, found, strict=True):
        by_role[role] += len(sentence.words)

    def about(count: int) -> str:
        return f"About {5 * round(20 * count / total)}% of the words"

    pasted = by_role[Role.PASTED_ARTICLE]
    from_article = sum(sum(sentence.from_article) for sentence in sentences)
    if pasted >= min(_LONG_PASTE, 0.6 * total) or (from_article >= 0.95 * total):
        yield Flag(
            "copied_source",
            f"{about(from_article)} follow the article word for word. "
            "Please check how much is the student's own.",
        )
    from_prompt = sum(sum(sentence.from_prompt) for sentence in sentences)
    if from_prompt >= 0.7 * total:
        yield Flag(
            "copied_prompt",
            f"{about(from_prompt)} repeat the prompt. Please check whether it is answered.",
        )
    repeated = sum(sum(sentence.repeated) for sentence in sentences)
    if repeated >= 0.35 * total:
        yield Flag(
            "repetition",
            f"{about(repeated)} repeat earlier ones, and count once. "
            "Please check whether something was pasted twice.",
        )


def _off_topic(essay: Comparison, found: Sequence[Role], relevance: float) -> Iterator[Flag]:
    """Only the writer's own sentences are looked at, or pasting the article would hide it."""
    own = [role in (Role.COUNTED, Role.OFF_TOPIC) for role in found]
    words = [word for sentence in compress(essay.sentences, own) for word in sentence.words]
    set_aside = [role is Role.OFF_TOPIC for role in found]
    astray, total = sum(len(one.words) for one in compress(essay.sentences, set_aside)), len(words)
    if (
        (relevance < LEAST_RELEVANCE and total >= _ENOUGH_FOR_RELEVANCE)
        or astray > 0.5 * total
        or _about_something_else(words, essay.index)
        or _far_from_prompt(essay)
    ):
        yield Flag(
            "off_topic",
            "I couldn't connect much of this with the task. Please check it is the right essay.",
        )


def _about_something_else(words: list[str], index: TaskIndex) -> bool:
    """Whether the essay keeps returning to things that the articles lack, and ignores theirs.

    Each sentence on a neighbouring topic looks near enough, so only the whole shows it.
    """
    in_article = index.sentences_with
    if not index.passages or len(words) < _ENOUGH_FOR_A_SUBJECT:
        return False
    counts = Counter(index.term(word) for word in words if is_content(word))
    subject = {term: count for term, count in counts.most_common(8) if count > 1}
    strange = sum(subject[term] for term in subject.keys() - in_article.keys() - index.given_stems)
    keywords = heapq.nlargest(12, in_article, key=lambda term: len(in_article[term]))
    used = sum(term in counts for term in keywords)
    return strange > 0.4 * sum(subject.values()) and used < 0.45 * len(keywords)


def _far_from_prompt(essay: Comparison) -> bool:
    """With no article, the prompt is all that there is to compare an essay with."""
    source = essay.index
    used = {term for sentence in essay.sentences for term in sentence.terms}
    # "Write to a friend" sets no topic to stray from.
    if source.passages or len(source.prompt_stems) < 3 or used & source.prompt_stems:
        return False
    return float((source.prompt_vectors @ unit(essay.vectors.sum(0))).max()) < 0.22


def _disorder(words: list[str], order: WordOrder) -> Iterator[Flag]:
    if sum(word in FUNCTION_WORDS for word in words) < 0.15 * len(words):
        yield Flag("keyword_list", "This reads as a list of words, not as sentences. Please look.")
    elif order.log_odds(words) < _SHUFFLED:
        yield Flag("shuffled", "The words do not seem to be in sentence order. Please look.")
