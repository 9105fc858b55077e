import numpy as np
import pytest

from mlcore.locating.passages import likeness_to, passages

FILLER = "Cars are found in almost every town and city today."


@pytest.mark.parametrize("count", [0, 1, 24, 25, 45, 900])
def test_with_nothing_to_go_by_every_clause_is_read_once(count):
    found = passages("Why?", [FILLER] * count)
    assert sorted(at for passage in found for at in passage) == list(range(count))
    assert all(len(passage) <= 24 and passage == sorted(passage) for passage in found)


def test_the_passage_with_the_questions_rare_word_comes_first():
    clauses = [FILLER] * 60
    clauses[50] = "Their fumes are polluting our air."
    assert {49, 50, 51} <= set(passages("How cars cause pollution?", clauses)[0])


def test_the_half_of_a_long_essay_that_is_least_like_the_question_is_left_out():
    found = passages("Why?", [FILLER] * 72, np.linspace(-1, 0, 72))
    assert found == [list(range(start, start + 12)) for start in (60, 48, 36)]


def test_a_short_essay_is_read_whole():
    assert passages("Why?", [FILLER] * 24, np.linspace(0, 1, 24)) == [list(range(24))]


def test_the_essays_own_topic_makes_no_clause_likelier():
    topic, asked = np.eye(2, dtype=np.float32)
    clauses = np.array([*[topic] * 9, 0.8 * topic + 0.6 * asked])
    assert likeness_to(np.array([0.99 * topic + 0.14 * asked]), clauses).argmax() == 9
