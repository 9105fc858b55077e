from itertools import pairwise

import pytest

from mlcore.locating.passages import passages

FILLER = "Cars are found in almost every town and city today."


@pytest.mark.parametrize("count", [0, 1, 22, 23, 45, 900])
def test_passages_overlap_and_hold_every_clause(count):
    found = sorted(passages("Why?", [FILLER] * count), key=lambda run: run.start)
    assert {at for run in found for at in run} == set(range(count))
    assert all(len(run) <= 24 for run in found)
    assert all(after.start == before.stop - 1 for before, after in pairwise(found))


def test_the_passage_with_the_questions_rare_word_comes_first():
    clauses = [FILLER] * 60
    clauses[50] = "Their fumes are polluting our air."
    assert 50 in passages("How cars cause pollution?", clauses)[0]
