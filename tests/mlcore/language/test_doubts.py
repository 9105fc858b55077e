import numpy as np

from mlcore.language.doubts import doubt_marks
from mlcore.language.page import Page
from mlcore.task import Task
from mlcore.text import Doc
from mlcore.text.dictionary import english
from mlcore.text.encoded import ERRORS


def test_a_doubt_is_marked_unless_it_is_slight_or_of_a_name_quotation_or_spelling():
    doc = Doc("It depend of Amara’s colour and “the sign say” so.")
    doubts = {
        "depend": ("verb_form", 0.99),
        "of": ("preposition", 0.3),
        "Amara’s": ("other", 0.99),
        "colour": ("spelling", 0.99),
        "say": ("verb_form", 0.99),
    }
    errors = np.zeros((len(doc.words), len(ERRORS)), np.float32)
    for row, word in zip(errors, doc.words, strict=True):
        kind, chance = doubts.get(doc[word], ("other", 0))
        row[[0, ERRORS.index(kind)]] = 1 - chance, chance
    [mark] = doubt_marks(Page.of(doc, Task("Write.")), errors, english())
    assert (doc[mark.start, mark.end], mark.message) == ("depend", "Check the form of this verb.")
