from hypothesis import given, settings
from hypothesis import strategies as st

from mlcore.text import Doc, words


def pieces(text):
    return [text[start:end] for start, end in Doc(text).clauses]


def test_ordinary_sentences_stay_whole_and_keep_stray_stops():
    assert pieces("We ate, and we left. . It rained.") == ["We ate, and we left. .", "It rained."]


def test_a_run_on_is_cut_between_clauses():
    clause = "we went down to the old harbour with my two cousins and their noisy dog"
    half = f"{clause} as soon as the rain stopped"
    assert pieces(f"{half}, {half}.") == [f"{half},", f"{half}."]


@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    st.lists(st.sampled_from(["we", "ran,", "and", "far.", "🎉", "\n"] + ["on"] * 40), min_size=90)
)
def test_every_word_is_in_one_clause_of_bounded_length(tokens):
    text = " ".join(tokens)
    assert [word for piece in pieces(text) for word in words(piece)] == words(text)
    assert all(len(piece.split()) <= 72 for piece in pieces(text))
