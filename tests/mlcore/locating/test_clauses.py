from hypothesis import given, settings
from hypothesis import strategies as st

from mlcore.locating.clauses import clauses, covering
from mlcore.text import words


def pieces(text):
    return [text[start:end] for start, end in clauses(text)]


def test_ordinary_sentences_stay_whole_and_keep_stray_stops():
    assert pieces("We ate, and we left. . It rained.") == ["We ate, and we left. .", "It rained."]


def test_a_run_on_is_cut_between_clauses():
    clause = "we went down to the old harbour with my two cousins and their noisy dog"
    half = f"{clause} as soon as the rain stopped"
    assert pieces(f"{half}, {half}.") == [f"{half},", f"{half}."]


def test_a_label_that_is_a_little_off_means_whole_sentences():
    text = "It was hot. We swam in the lake. Then we ate."
    assert covering(clauses(text), (10, 30)) == range(1, 2)
    assert covering(clauses(text), (27, 31)) == range(1, 2)
    assert covering(clauses(text), (12, 43)) == range(1, 3)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    st.lists(st.sampled_from(["we", "ran,", "and", "far.", "🎉", "\n"] + ["on"] * 40), min_size=90)
)
def test_every_word_is_in_one_clause_of_bounded_length(tokens):
    text = " ".join(tokens)
    assert [word for piece in pieces(text) for word in words(piece)] == words(text)
    assert all(len(piece.split()) <= 72 for piece in pieces(text))
