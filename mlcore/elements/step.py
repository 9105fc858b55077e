"""Turns the encoder's guess for each sentence into stretches of the essay."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, groupby

from mlcore.analysis import Analysis
from mlcore.findings import Element, Part
from mlcore.runtime.models import Models
from mlcore.text import Doc
from mlcore.text.encoded import ELEMENTS, Vectors

_POSITION = ELEMENTS.index("position")
_FAINTEST_POSITION = 0.12  # an essay with no likelier sentence than this takes none


def find_elements(essays: Sequence[Analysis], models: Models) -> None:
    for essay in essays:
        essay.record(elements=tuple(elements_of(essay.doc, essay.encoded.elements)))


def elements_of(doc: Doc, chances: Vectors) -> Iterator[Element]:
    """Join neighbouring sentences of one kind, within a paragraph. `chances` has a row for each."""
    openings = {paragraph.start for paragraph in doc.paragraphs}
    paragraphs = list(accumulate(sentence.start in openings for sentence in doc.sentences))
    kinds = chances.argmax(1).tolist()
    # Nearly every essay takes a position, often in a sentence that also opens or closes it.
    if kinds and _POSITION not in kinds and chances[:, _POSITION].max() >= _FAINTEST_POSITION:
        kinds[chances[:, _POSITION].argmax()] = _POSITION
    for (kind, _), run in groupby(range(len(kinds)), lambda at: (kinds[at], paragraphs[at])):
        rows = list(run)
        if ELEMENTS[kind] != "none":
            start, end = doc.sentences[rows[0]].start, doc.sentences[rows[-1]].end
            confidence = round(float(chances[rows, kind].mean()), 4)
            yield Element(Part(ELEMENTS[kind]), start, end, confidence)
