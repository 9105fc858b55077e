"""Turns the encoder's guess for each sentence into stretches of the essay."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, groupby

from mlcore.analysis import Analysis
from mlcore.elements.position import Position
from mlcore.findings import Element, Part
from mlcore.runtime.models import Models
from mlcore.text import Doc
from mlcore.text.encoded import ELEMENTS, Vectors

_POSITION = ELEMENTS.index("position")
CLEAR_POSITION = 0.3  # the chance of an essay's likeliest sentence; a fainter one costs marks
_FAINTEST_POSITION = 0.12  # an essay with no likelier sentence than this takes none
_FEWEST_WORDS = 120  # the position network learnt from nothing much shorter
# Chances that an essay takes a position. About 2% and 7% of real ones fall below the first two.
_NONE, _DOUBTFUL, _PLAIN = 0.27, 0.5, 0.75


def find_elements(essays: Sequence[Analysis], models: Models) -> None:
    for essay in essays:
        chances = essay.encoded.elements
        if len(essay.doc.words) >= _FEWEST_WORDS:
            chances = held_to(models.get(Position).odds(essay.encoded), chances)
        essay.record(elements=tuple(elements_of(essay.doc, chances)))


def held_to(odds: Vectors, chances: Vectors) -> Vectors:
    """Return the encoder's `chances`, with the position's held to the position network's `odds`."""
    chances, taken = chances.copy(), odds.sum() / (1 + odds.sum())
    position, stating = chances[:, _POSITION], odds / (1 + odds)
    if taken < _DOUBTFUL:
        position.clip(max=0 if taken < _NONE else taken, out=position)
    elif taken >= _PLAIN:
        best = (position + stating).argmax()
        position[best] = max(position[best], stating[best], CLEAR_POSITION)
    return chances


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
