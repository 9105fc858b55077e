"""Reading a picture of a typed page, with the PP-OCR models that ship inside RapidOCR."""

import math
import os
import re
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps

from documents import limits
from documents.errors import Unreadable
from documents.formats.page_layout.lines import Line, Page
from documents.lexicon import is_word
from documents.sandbox import pace

NOT_TYPED = (
    "No typed text could be read in this picture or scan. Handwriting is not read: mark it from "
    "the picture, or type it in. If it is typed, upload a sharper picture or the document itself."
)

# About 150 dots an inch for a whole page: more is slower and no more accurate.
_MOST_PIXELS = 2_100_000
_CLEAR_CONFIDENCE = 0.985
_LEAST_CONFIDENCE = 0.93
_LEAST_REAL_WORDS = 0.9
_LEAST_LINE_CONFIDENCE = 0.6
# Names are in no dictionary, so only words in lower case are looked up.
_PLAIN_WORD = re.compile(r"(?<![\w'’])[a-z]{3,}(?![\w'’])")


@dataclass(frozen=True)
class Scan:
    page: Page
    confidence: float

    @property
    def characters(self) -> int:
        return sum(len(line.text) for line in self.page.lines)

    @property
    def typed(self) -> bool:
        """The recogniser is nearly sure of clear print. Short of that, the words must be real."""
        if not _LEAST_CONFIDENCE <= self.confidence < _CLEAR_CONFIDENCE:
            return self.confidence >= _CLEAR_CONFIDENCE
        words = [word for line in self.page.lines for word in _PLAIN_WORD.findall(line.text)]
        return bool(words) and sum(map(is_word, words)) >= _LEAST_REAL_WORDS * len(words)


def check_page_count(count: int) -> None:
    if count > limits.MAX_OCR_PAGES:
        raise Unreadable(
            f"The file has {count} scanned pages, past the limit of {limits.MAX_OCR_PAGES}. "
            "Split it, or upload the document that it was printed from."
        )


def scan(image: Image.Image) -> Scan:
    """Read a page, whichever way up it is."""
    image = image.convert("RGB")
    best, sideways = _scan(image)
    upside_down = 0 < best.confidence < _LEAST_CONFIDENCE
    for degrees in (90, 270) if sideways else (180,) if upside_down else ():
        turned, _ = _scan(image.rotate(degrees, expand=True))
        if turned.confidence > best.confidence:
            best = turned
        if best.typed:
            break
    return best


def _scan(image: Image.Image) -> tuple[Scan, bool]:
    """A scan, and whether its lines run up and down, in which case it is worth nothing."""
    pace.ask_for(limits.MAX_OCR_PAGE_SECONDS)
    nothing = Scan(Page([], image.height, scanned=True), 0)
    ink = image.convert("L").point(lambda grey: 255 * (grey < 230)).getbbox()
    if not ink:
        return nothing, False
    border = 20
    crop = ImageOps.expand(image.crop(ink), border, "white")
    scale = min(1.0, math.sqrt(_MOST_PIXELS / (crop.width * crop.height)))
    result = _engine()(ImageOps.scale(crop, scale, Image.Resampling.LANCZOS))
    if not getattr(result, "txts", None):
        return nothing, False
    # Corners run clockwise from the top left: (line, corner, x or y).
    boxes = np.asarray(result.boxes) / scale + np.subtract(ink[:2], border)
    width, height = np.ptp(boxes, axis=1).sum(axis=0)
    if height > width:
        return nothing, True
    lines = [
        _line(text, box)
        for text, box, score in zip(result.txts, _level(boxes), result.scores, strict=True)
        if score >= _LEAST_LINE_CONFIDENCE
    ]
    confidence = float(np.average(result.scores, weights=np.ptp(boxes[:, :, 0], axis=1)))
    return Scan(Page(lines, image.height, scanned=True), confidence), False


def _level(boxes: NDArray[np.float64]) -> NDArray[np.float64]:
    """Undo the tilt of a photo, so that the two ends of a line are at one height."""
    across, down = (boxes[:, 1] - boxes[:, 0]).sum(axis=0)
    tilt = math.atan2(down, across)
    turn = np.array([[math.cos(tilt), -math.sin(tilt)], [math.sin(tilt), math.cos(tilt)]])
    centre = boxes.mean(axis=(0, 1))
    return np.asarray((boxes - centre) @ turn + centre)


def _line(text: str, box: NDArray[np.float64]) -> Line:
    left, right = float(box[:, 0].min()), float(box[:, 0].max())
    return Line(text.strip(), left, float(box[:2, 1].mean()), right, float(box[2:, 1].mean()))


@cache
def _engine() -> Any:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read when ONNX Runtime is imported
    from rapidocr import RapidOCR

    # Half the cores, as essays are being graded meanwhile.
    threads = max(1, min(4, (os.cpu_count() or 1) // 2))
    return RapidOCR(
        params={
            "Global.log_level": "error",
            "Global.use_cls": False,
            "Global.text_score": 0.0,
            "Global.max_side_len": 4000,
            # In the default, tighter boxes, wide type is stretched until its spaces go unread.
            "Det.unclip_ratio": 2.1,
            "EngineConfig.onnxruntime.intra_op_num_threads": threads,
        }
    )
