import numpy as np
import pytest

from mlcore.encoding.pieces import WINDOW, PieceCutter
from mlcore.hub import ModelSettings
from mlcore.runtime.checkpoint import Checkpoint
from mlcore.text import Doc
from mlcore.text.encoded import ERRORS
from tests.mlcore.samples import STRONG


@pytest.fixture(scope="module")
def cutter():
    return PieceCutter(Checkpoint(ModelSettings.encoder).tokenizer)


@pytest.mark.parametrize(
    "text", ["Hi.", f"{STRONG}\n\n" * 15, "x7" * 4000, "A.\n" * 900, "[SEP] \u200b😀"], ids=len
)
def test_the_windows_hold_every_piece_once_and_in_order(cutter, text):
    doc = Doc(text)
    pieces = cutter.cut(doc)
    assert np.concatenate(pieces.windows)[pieces.kept].tolist() == pieces.ids.tolist()
    assert max(map(len, pieces.windows)) <= WINDOW
    assert sorted(set(pieces.sentence)) == list(range(len(doc.sentences)))
    assert pieces.spans[-1, 1] == doc.sentences[-1].end


def test_windows_are_cut_between_sentences(cutter):
    pieces = cutter.cut(Doc(f"{STRONG} " * 8))
    first = len(pieces.windows[0]) - 2
    assert len(pieces.windows) == 2
    assert pieces.sentence[first] != pieces.sentence[first - 1]


def test_a_wrong_word_is_the_likeliest_error(encoder):
    doc = Doc("Last summer we visited our grandmother. She have a small house near the sea.")
    [encoded] = encoder.encode_docs([doc])
    assert doc[doc.words[encoded.errors[:, 0].argmin()]] == "have"


def test_a_missing_article_is_placed_on_the_word_after_it(encoder):
    doc = Doc("My sister works in a bank. She thinks that it is very good job for her.")
    [encoded] = encoder.encode_docs([doc])
    assert doc[doc.words[encoded.errors[:, ERRORS.index("determiner")].argmax()]] == "very"


def test_meaning_is_nearer_for_a_paraphrase(encoder):
    texts = ["Lamps confuse the young birds.", "The chicks are misled by lights.", "I like pizza."]
    first, same, other = (one.meaning[0] for one in encoder.encode_docs([*map(Doc, texts)]))
    assert first @ same > first @ other + 0.15
