from grading.feedback.advice.cues import GIVES_REASONS


def test_a_list_gives_reasons_but_commas_alone_do_not():
    assert GIVES_REASONS.search("it is cheap, clean, quiet and safe")
    assert not GIVES_REASONS.search("cats, " * 20_000)
