"""A linear classifier over a requirement's words. It needs no torch, so the editor uses it."""

import re
from collections.abc import Iterable, Mapping
from enum import StrEnum
from functools import cache, lru_cache
from itertools import pairwise
from zlib import crc32

import numpy as np

from mlcore.hub import SHIPPED_WEIGHTS
from mlcore.requirements.counts import limits
from mlcore.requirements.wording import wording_of
from mlcore.runtime.weights import read_weights
from mlcore.task import RequirementKind
from mlcore.text.terms import plain_words, quotations

WEIGHTS_FILE = "requirement-kinds.safetensors"
_NUMBER = re.compile(r"\d+|two|three|four|five|six|seven|eight|nine|ten|hundred")
_QUOTED = "0quoted"  # stands for a quotation, whose own words say nothing of the kind
_OPENING_WORDS = 4


class Aspect(StrEnum):
    """One of the things that a requirement of some kind may ask for."""

    LEAD = "lead"
    INTRODUCTION = "introduction"
    POSITION = "position"
    BODY = "body"
    CLAIM = "claim"
    SUPPORT = "support"
    COUNTERCLAIM = "counterclaim"
    REBUTTAL = "rebuttal"
    CONCLUSION = "conclusion"
    DETAILS = "details"
    EXPLANATION = "explanation"
    ATTRIBUTION = "attribution"
    QUOTATION = "quotation"


ASPECTS = {
    RequirementKind.ELEMENT: tuple(Aspect)[:9],
    RequirementKind.EVIDENCE: (Aspect.DETAILS, Aspect.EXPLANATION),
    RequirementKind.CITATION: (Aspect.ATTRIBUTION, Aspect.QUOTATION),
}
LABELS = (*RequirementKind, *Aspect)


def features(text: str) -> dict[str, float]:
    """Return the text's words, pairs of words and runs of letters, each group of unit length."""
    readable = {"count": limits(text), "wording": wording_of(text)}
    for start, end in reversed(quotations(text)):
        text = f"{text[:start]} {_QUOTED} {text[end:]}"
    words = ["0" if _NUMBER.fullmatch(word) else word for word in plain_words(text)]
    padded = [f"<{word}>" for word in words]
    groups: dict[str, Iterable[str]] = {
        "word": words,
        "readable": (name for name, found in readable.items() if found),
        # The verb and its object come first, and the topic after them.
        "opening": words[:_OPENING_WORDS],
        "pair": (f"{first} {second}" for first, second in pairwise(["<", *words, ">"])),
        "letters": (w[at : at + n] for w in padded for n in (4, 5) for at in range(len(w) - n + 1)),
    }
    distinct = {group: dict.fromkeys(names) for group, names in groups.items()}
    return {
        f"{group}:{name}": len(names) ** -0.5 for group, names in distinct.items() for name in names
    }


def key_of(feature: str) -> int:
    return crc32(feature.encode(errors="replace"))


@lru_cache(1024)
def log_odds(text: str) -> Mapping[StrEnum, float]:
    """Return a score for each kind against the others, and for each aspect against its absence."""
    keys, weights, bias = _weights()
    found = features(text)
    wanted = np.array([key_of(name) for name in found], np.uint32)
    rows = np.searchsorted(keys, wanted).clip(max=len(keys) - 1)
    values = np.array(list(found.values())) * (keys[rows] == wanted)
    return dict(zip(LABELS, (values @ weights[rows] + bias).tolist(), strict=True))


@cache
def _weights() -> list[np.ndarray]:
    names = ["keys", "weights", "bias"]
    arrays, _ = read_weights(SHIPPED_WEIGHTS / WEIGHTS_FILE, names)
    return [arrays[name] for name in names]
