"""A question and an essay's clauses as the encoder's input, in overlapping windows."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

from transformers import PreTrainedTokenizerBase

NO_CLAUSE = -1  # the first token, the question and the separators
LONGEST_WINDOW = 384
_PLAIN = str.maketrans("“”‘’`´", "\"\"''''")


@dataclass(frozen=True)
class Window:
    tokens: list[int]
    segments: list[int]  # 0 for the first text and 1 for the second, for encoders that use them
    clauses: list[int]  # for each token, which of the essay's clauses it is in


def tidy(text: str) -> str:
    """Spacing and typography say nothing about an answer, so the encoder never sees them."""
    text = " ".join(text.translate(_PLAIN).encode(errors="replace").decode().split())
    text = re.sub(r" (?=[,.?!;:]|'s\b|n't\b)", "", text)
    return text.capitalize() if text.isupper() else text


def windows(
    tokenizer: PreTrainedTokenizerBase,
    question: str,
    clauses: Sequence[str],
    length: int,
    essay_first: bool,
) -> list[Window]:
    """Together they hold the whole essay, and each shares a quarter of its length with the next."""
    question = tidy(question).rstrip(".?") + "?"
    offsets = tokenizer(question, add_special_tokens=False, return_offsets_mapping=True)
    if len(offsets["offset_mapping"]) > length // 3:
        question = question[: offsets["offset_mapping"][length // 3][0]]
    pieces = [tidy(clause) for clause in clauses]
    ends = list(accumulate(len(piece) + 1 for piece in pieces))
    essay = " ".join(pieces)
    whole = tokenizer(
        *((essay, question) if essay_first else (question, essay)),
        return_offsets_mapping=True,
        return_token_type_ids=True,
        split_special_tokens=True,  # "</s>" in an essay is only text
        verbose=False,
    )
    inside = [
        i for i, sequence in enumerate(whole.sequence_ids()) if sequence == int(not essay_first)
    ]
    if not inside:
        return []
    owner = {i: bisect_right(ends, whole["offset_mapping"][i][1]) for i in inside}
    head, tail = range(inside[0]), range(inside[-1] + 1, len(whole["input_ids"]))
    room, overlap = length - len(head) - len(tail), length // 4
    found = []
    for start in range(0, max(1, len(inside) - overlap), room - overlap):
        kept = [*head, *inside[start : start + room], *tail]
        found.append(
            Window(
                tokens=[whole["input_ids"][i] for i in kept],
                segments=[whole["token_type_ids"][i] for i in kept],
                clauses=[owner.get(i, NO_CLAUSE) for i in kept],
            )
        )
    return found
