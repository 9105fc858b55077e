import numpy as np
import pytest

from mlcore.language.doubts import doubt_marks
from mlcore.language.page import Page
from mlcore.task import Task
from mlcore.text import Doc
from mlcore.text.dictionary import english
from mlcore.text.encoded import ERRORS


def marked(text, **doubts):
    doc = Doc(text)
    errors = np.zeros((len(doc.words), len(ERRORS)), np.float32)
    for row, word in zip(errors, doc.words, strict=True):
        kind, chance = doubts.get(doc[word], ("other", 0))
        row[[0, ERRORS.index(kind)]] = 1 - chance, chance
    marks = doubt_marks(Page.of(doc, Task("Write.")), errors, english())
    return {doc[mark.start, mark.end]: mark.message for mark in marks}


def test_a_doubt_is_marked_unless_it_is_slight_or_of_a_name_quotation_or_spelling():
    assert marked(
        "It depend much of what Amara calls colour and “the sign say” so.",
        depend=("verb_form", 0.99),
        of=("preposition", 0.3),
        Amara=("other", 0.99),
        colour=("spelling", 0.99),
        say=("verb_form", 0.99),
    ) == {"depend": "Check the form of this verb."}


def test_of_two_doubted_neighbours_only_the_likelier_is_marked():
    doubts = {"a": ("determiner", 0.9), "cars": ("noun_number", 0.95)}
    assert list(marked("We saw a cars.", **doubts)) == ["cars"]


@pytest.mark.parametrize(
    ("word", "kind", "message"),
    [
        ("bill", "determiner", "may be missing before"),
        ("the", "determiner", "whether you need one"),
        ("quickly", "verb_form", "Read this part again"),
        ("quickly", "noun_number", "Read this part again"),
    ],
)
def test_the_message_fits_the_word(word, kind, message):
    assert message in marked("We quickly pay bill for the food.", **{word: (kind, 0.99)})[word]


def test_no_comma_is_asked_for_where_there_is_one():
    assert marked("Then, we left.", we=("missing_punctuation", 0.99)) == {}


def test_an_essay_with_no_words_has_no_doubts():
    assert marked("") == {}
