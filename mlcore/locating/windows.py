"""A query and an essay's clauses as the encoder's input, in overlapping windows."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from mlcore.runtime.checkpoint import Checkpoint, Integers

NO_CLAUSE = -1  # the first token, the query and the separators
LONGEST_WINDOW = 384
_PLAIN = str.maketrans("“”‘’`´", "\"\"''''")


@dataclass(frozen=True)
class Window:
    tokens: Integers
    segments: Integers  # 0 for the first text and 1 for the second, for encoders that use them
    clauses: Integers  # for each token, which of the essay's clauses it is in


def tidy(text: str) -> str:
    """Plain spacing and typography, since neither says anything about an answer."""
    text = " ".join(text.translate(_PLAIN).encode(errors="replace").decode().split())
    text = re.sub(r" (?=[,.?!;:]|'s\b|n't\b)", "", text)
    return text.capitalize() if text.isupper() else text


class WindowCutter:
    def __init__(self, checkpoint: Checkpoint) -> None:
        tokenizer = checkpoint.tokenizer
        # RoBERTa's first two positions are reserved.
        self.length = min(LONGEST_WINDOW, checkpoint.config.get("max_position_embeddings", 512) - 2)
        # An entailment model expects the premise, here the essay, before the claim about it.
        self.essay_first = "entailment" in checkpoint.labels
        self.pieces = lru_cache(4096)(
            lambda text: np.array(tokenizer.encode(text, add_special_tokens=False).ids, np.int64)
        )
        # The special tokens that go before, between and after two texts.
        pair = tokenizer.encode("a", "a")
        first, second = (pair.sequence_ids.index(side) for side in (0, 1))
        self._marks = [pair.ids[:first], pair.ids[first + 1 : second], pair.ids[second + 1 :]]

    def cut(self, query: str, clauses: Sequence[str]) -> list[Window]:
        """Windows that hold the whole essay. Each shares a quarter of its length with the next."""
        asked = self.pieces(query)[: self.length // 3]
        pieces = [self.pieces(" " * bool(i) + tidy(text)) for i, text in enumerate(clauses)]
        if not sum(map(len, pieces)):
            return []
        essay = np.concatenate(pieces)
        owners = np.repeat(np.arange(len(pieces)), [len(piece) for piece in pieces])
        room, overlap = self.length - len(asked) - sum(map(len, self._marks)), self.length // 4
        return [
            self._window(asked, essay[start : start + room], owners[start : start + room])
            for start in range(0, max(1, len(essay) - overlap), room - overlap)
        ]

    def _window(self, asked: Integers, essay: Integers, owners: Integers) -> Window:
        before, between, after = self._marks
        first, second = (essay, asked) if self.essay_first else (asked, essay)
        tokens = np.concatenate([before, first, between, second, after]).astype(np.int64)
        second_starts = len(before) + len(first) + len(between)
        clauses = np.full(len(tokens), NO_CLAUSE)
        start = len(before) if self.essay_first else second_starts
        clauses[start : start + len(essay)] = owners
        return Window(tokens, (np.arange(len(tokens)) >= second_starts).astype(np.int64), clauses)
