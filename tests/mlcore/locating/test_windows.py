import pytest

from mlcore.hub import SMALL_DEBERTA
from mlcore.locating.queries import query_of
from mlcore.locating.windows import WindowCutter
from mlcore.runtime.checkpoint import Checkpoint
from mlcore.task import Requirement


@pytest.mark.parametrize("count", [1, 40, 41, 42, 300])
def test_windows_overlap_and_hold_the_whole_essay(tiny_folder, count):
    windows = WindowCutter(Checkpoint(str(tiny_folder))).cut(
        "why " * 500, ["it is my cat."] * count
    )
    assert all(len(window.tokens) <= 384 for window in windows)
    for clause in range(count):
        assert max((window.clauses == clause).sum() for window in windows) == 7


def test_a_window_is_what_the_tokenizer_makes_of_the_pair(tiny_folder):
    clauses, query = ["We went to Oslo,", "and it didn't rain."], "Where I went?"
    for name, pair in (
        (SMALL_DEBERTA, (" ".join(clauses), query)),
        (str(tiny_folder), (query, " ".join(clauses))),
    ):
        checkpoint = Checkpoint(name)
        [window], whole = (
            WindowCutter(checkpoint).cut(query, clauses),
            checkpoint.tokenizer.encode(*pair),
        )
        assert (list(window.tokens), list(window.segments)) == (whole.ids, whole.type_ids)


def test_special_tokens_in_an_essay_are_text(tiny_folder):
    checkpoint = Checkpoint(str(tiny_folder))
    [window] = WindowCutter(checkpoint).cut("Why?", ["a [SEP] [CLS] [MASK] \ud83d b"])
    assert not set(window.tokens[window.clauses == 0]) & set(
        checkpoint.tokenizer.get_added_tokens_decoder()
    )


@pytest.mark.parametrize(
    ("requirement", "instructions", "query"),
    [
        (Requirement("Who is my pen pal ?"), "", "Who is my pen pal?"),
        (
            Requirement("When do I land?"),
            "Part 1\nIs it far? Reply to your host. Where do you live?",
            "When do I land? Task: Reply to your host.",
        ),
        (Requirement("Point two", "When we meet"), "", "When we meet?"),
        (
            Requirement("Tell Sam where you went"),
            "Write about your holiday.\n- tell Sam where you went",
            "Where I went? Tell Sam where you went. Task: Write about your holiday.",
        ),
    ],
)
def test_the_query_keeps_the_teachers_words_and_the_task(requirement, instructions, query):
    assert query_of(requirement, instructions) == query
