"""Accuracy and answer-overlap F1 (the paper's equation 4), as the SQuAD 2.0 script counts them."""

import re
import string
from collections import Counter

_PUNCTUATION = str.maketrans("", "", string.punctuation)


def overlap_f1(predicted: str, gold: str) -> float:
    """2PR / (P + R) over shared words. If either is empty: 1 when both are, else 0."""
    ours, theirs = _bag(predicted), _bag(gold)
    if not ours or not theirs:
        return float(ours == theirs)
    return 2 * (ours & theirs).total() / (ours.total() + theirs.total())


def _bag(text: str) -> Counter[str]:
    return Counter(re.sub(r"\b(?:a|an|the)\b", " ", text.lower().translate(_PUNCTUATION)).split())
