"""An article's main points, and which of them an essay used."""

from collections.abc import Sequence

import numpy as np

from mlcore.task import Passage, Task
from mlcore.text.index import TaskIndex, ends_sentence
from mlcore.text.terms import content_stems, plain_words

_FEWEST, _MOST = 3, 8
_SENTENCES_A_POINT = 4  # about one for each paragraph of a short article


def main_points(source: TaskIndex) -> list[Passage]:
    """Sentences that are central, bear on the prompt and differ from one another, in order.

    Maximal marginal relevance (Carbonell and Goldstein, 1998). Headings, fragments and what the
    prompt already quotes are passed over, and each article gives a point before any gives a second.
    """
    if not source.passages:
        return []
    details = np.array([len(content_stems(w) - source.given_stems) for w in source.sentence_words])
    ended = np.array([ends_sentence(text) for text in source.texts])
    worth = source.vectors @ (source.topic + source.prompt_vector) / 2
    worth += 0.02 * np.minimum(details, 10) - 0.5 * ~ended - (details < 3)
    articles = np.array([passage.article for passage in source.passages])
    count = min(_MOST, max(_FEWEST, len(source.passages) // _SENTENCES_A_POINT))

    chosen: list[int] = []
    for _ in range(max(count, len(set(articles)))):
        echo = (source.vectors @ source.vectors[chosen].T).max(1, initial=0)
        gain = np.where(
            echo > 0.9, -np.inf, worth - 0.5 * echo - np.isin(articles, articles[chosen])
        )
        best = int(gain.argmax())
        if np.isinf(gain[best]) or (details[best] < 3 and articles[best] in articles[chosen]):
            break
        chosen.append(best)
    return [source.passages[index] for index in sorted(chosen)]


def used_points(task: Task, points: Sequence[Passage], sources: Sequence[Passage]) -> list[bool]:
    """For each point, whether an essay's evidence links to it or to a sentence that restates it."""
    source_stems = [content_stems(plain_words(task.quote(source))) for source in sources]
    used = []
    for point in points:
        stems = content_stems(plain_words(task.quote(point)))
        restated = any(len(stems & other) >= max(3, len(stems) / 2) for other in source_stems)
        used.append(restated or any(_overlap(point, source) for source in sources))
    return used


def _overlap(first: Passage, second: Passage) -> bool:
    return first.article == second.article and first.start < second.end and second.start < first.end
