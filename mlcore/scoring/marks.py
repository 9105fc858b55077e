"""What each sentence's wording shares with the task, as numbers that mean the same on any topic."""

import math

import numpy as np

from mlcore.text.comparison import Comparison
from mlcore.text.encoded import Vectors

MARKS = (
    *("words", "from_article", "from_prompt", "quoted"),
    *("overlap", "details", "new_details", "detail_share", "given_share", "new_terms"),
)
MARKS_OF_ESSAY_ALONE = ("words", "quoted", "new_terms")


def sentence_marks(comparison: Comparison) -> Vectors:
    """Return a row of `MARKS` for each sentence."""
    index = comparison.index
    rows = []
    seen: set[str] = set()
    for sentence in comparison.sentences:
        words, terms = max(1, len(sentence.words)), len(sentence.terms) + 1
        rows.append(
            [
                math.log(words) - 2.5,
                sum(sentence.from_article) / words,
                sum(sentence.from_prompt) / words,
                sum(sentence.quoted) / words,
                math.log1p(sentence.overlap),
                math.log1p(sum(map(index.rarity, sorted(sentence.details)))),
                math.log1p(len(sentence.details - seen)),
                2 * len(sentence.details) / terms,
                2 * len(sentence.terms & index.given_stems) / terms,
                2 * len(sentence.terms - seen) / terms,
            ]
        )
        seen |= sentence.terms
    return np.array(rows, np.float32).reshape(-1, len(MARKS))
