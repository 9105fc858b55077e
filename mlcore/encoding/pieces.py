"""Cuts a document into the encoder's word pieces, and those into windows."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from mlcore.text import Doc

WINDOW = 1024  # pieces read at once: about 850 words

Integers = NDArray[np.int32]


@dataclass(frozen=True)
class Pieces:
    """A document of T pieces and S sentences. No sentence lacks a piece."""

    ids: Integers  # (T,)
    spans: Integers  # (T, 2) offsets into the text
    sentence: Integers  # (T,)
    opens: NDArray[np.bool_]  # (S,) whether each sentence opens a paragraph
    windows: list[Integers]  # the ids in order, among marks for starts and paragraph breaks
    kept: NDArray[np.bool_]  # for each id of each window, whether it is a piece and not a mark


class PieceCutter:
    def __init__(self, tokenizer: Tokenizer) -> None:
        self._tokenizer = tokenizer
        self._start, self._break = tokenizer.encode("").ids

    def cut(self, doc: Doc) -> Pieces:
        """Cut a document that has at least one sentence."""
        ids: list[int] = []
        spans: list[tuple[int, int]] = []
        lengths = []
        for span in doc.sentences:
            found = self._tokenizer.encode(doc[span], add_special_tokens=False)
            ids += found.ids or [self._break]
            offsets = found.offsets or [(0, span.end - span.start)]
            spans += [(span.start + start, span.start + end) for start, end in offsets]
            lengths.append(len(offsets))
        starts = {paragraph.start for paragraph in doc.paragraphs}
        opens = np.array([span.start in starts for span in doc.sentences])
        firsts = np.cumsum([0, *lengths[:-1]])
        windows, kept = self._windows(np.array(ids, np.int32), firsts, firsts[opens])
        sentence = np.repeat(np.arange(len(lengths), dtype=np.int32), lengths)
        return Pieces(
            np.array(ids, np.int32), np.array(spans, np.int32), sentence, opens, windows, kept
        )

    def _windows(
        self, ids: Integers, sentences: Integers, paragraphs: Integers
    ) -> tuple[list[Integers], NDArray[np.bool_]]:
        breaks = paragraphs[paragraphs > 0]
        stream = np.insert(ids, breaks, self._break)
        is_piece = np.insert(np.ones(len(ids), bool), breaks, False)
        cuts = _even_cuts(len(stream), sentences + np.searchsorted(breaks, sentences, "right"))
        windows = [np.r_[self._start, part, self._break] for part in np.split(stream, cuts)]
        kept = [np.r_[False, part, False] for part in np.split(is_piece, cuts)]
        return [window.astype(np.int32) for window in windows], np.concatenate(kept)


def _even_cuts(length: int, boundaries: Integers) -> list[int]:
    """Return where to cut a stream into windows of like size, between sentences if it can be."""
    room = WINDOW - 2
    cuts, start = [], 0
    while (left := length - start) > room:
        aim = start + left // math.ceil(left / room)
        near = boundaries[(boundaries > start + room // 4) & (boundaries <= start + room)]
        start = int(near[np.abs(near - aim).argmin()]) if len(near) else aim
        cuts.append(start)
    return cuts
