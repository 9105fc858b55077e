import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from documents.cleaning import clean_text
from tests.documents.building import seeded

AWKWARD = "\0\r\n\t \xa0\xad\x85\x92\u0301\u200b\u200d\u2028\u2029\ufeffﬁe\ud83d\ude00"
texts = st.text(st.characters() | st.sampled_from(AWKWARD))


@pytest.mark.parametrize(
    ("raw", "clean"),
    [
        ("\ufeff One\xa0 two \r\n\r\n\r\n\tThree\rFour\0 ", "One two\n\nThree\nFour"),
        ("cafe\u0301 ﬁne trans\xadport", "café fine transport"),
        ("don\x92t", "don’t"),
        ("a\ud83d b \ud83d\ude00", "a b 😀"),
        ("👩🏽‍🔬 ❤️ 🇲🇽 x² <b>", "👩🏽‍🔬 ❤️ 🇲🇽 x² <b>"),
    ],
)
def test_cleans(raw, clean):
    assert clean_text(raw) == clean


@seeded
@given(texts)
def test_is_idempotent_and_storable(text):
    clean = clean_text(text)
    assert clean_text(clean) == clean
    assert b"\0" not in clean.encode()
    assert unicodedata.is_normalized("NFC", clean)


@seeded
@given(st.text("ab. \n"))
def test_keeps_every_word_whatever_the_line_endings(text):
    assert clean_text(text).split() == text.split()
    assert clean_text(text.replace("\n", "\r\n")) == clean_text(text)
