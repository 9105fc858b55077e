"""The flags on one essay. Each says what was seen and asks for a look; none says why it is so."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import compress

from mlcore.analysis import Analysis
from mlcore.findings import Flag
from mlcore.flags.padding import Role
from mlcore.flags.topic import NEARLY_ALL, Sorted, Topic
from mlcore.flags.word_order import WordOrder
from mlcore.runtime.models import Models
from mlcore.task import Writing
from mlcore.text.comparison import Comparison
from mlcore.text.encoded import unit
from mlcore.text.terms import FUNCTION_WORDS
from mlcore.writing import writing_of

LEAST_RELEVANCE = 0.3  # the scoring network's chance that an essay is on this article
_ENOUGH_FOR_RELEVANCE = 40  # words
_FEWEST_WORDS, _FEWEST_FOR_AN_ESSAY = 12, 50
_LONG_DIGRESSION = 60  # words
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
    order, topic = models.get(WordOrder), models.get(Topic)
    is_essay = writing_of(essays[0].task) is Writing.ESSAY
    fewest = _FEWEST_FOR_AN_ESSAY if is_essay else _FEWEST_WORDS
    for essay in essays:
        essay.record({"flags": order.name}, flags=tuple(_flags(essay, fewest, order, topic)))


def _flags(analysis: Analysis, fewest: int, order: WordOrder, topic: Topic) -> Iterator[Flag]:
    essay = analysis.comparison
    words = essay.words
    if _not_english(essay):
        reason = "This does not look like English, the only language that can be scored."
        yield Flag("not_english", f"{reason} Please read it yourself.")
        return
    if len(words) < fewest:
        count = {0: "are no words", 1: "is only one word"}.get(
            len(words), f"are only {len(words)} words"
        )
        yield Flag("too_short", f"There {count} here. Please check that the whole essay came.")
    if len(words) >= _FEWEST_WORDS:
        found = analysis.once(topic.sort)
        yield from _padding(essay, found.roles)
        yield from _off_topic(essay, found, analysis.findings.features.values["relevance"])
        yield from _disorder(words, order)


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


def _off_topic(essay: Comparison, found: Sorted, relevance: float) -> Iterator[Flag]:
    """Only the writer's own sentences are looked at, or pasting the article would hide it."""
    own = compress(
        essay.sentences, (role in (Role.COUNTED, Role.OFF_TOPIC) for role in found.roles)
    )
    set_aside = list(compress(essay.sentences, (role is Role.OFF_TOPIC for role in found.roles)))
    total, astray = (sum(len(one.words) for one in group) for group in (own, set_aside))
    irrelevant = relevance < LEAST_RELEVANCE and total >= _ENOUGH_FOR_RELEVANCE
    if (
        found.likely_off > NEARLY_ALL
        or (irrelevant and found.possibly_off > NEARLY_ALL)
        or _far_from_prompt(essay)
    ):
        yield Flag(
            "off_topic",
            "I couldn't connect much of this with the task. Please check it is the right essay.",
        )
    elif astray > min(_LONG_DIGRESSION, 0.5 * total):
        opening = " ".join(set_aside[0].text.split()[:8])
        yield Flag(
            "off_topic_passage",
            f"I couldn't connect {astray} words with the task, starting at “{opening}”, and they "
            "earn nothing. Please check whether they belong.",
        )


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
