import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import accuracy_score, cohen_kappa_score

from mlcore.metrics import adjacent_agreement, exact_agreement, qwk, standardised_mean_difference
from mlcore.task import Scale

FOUR = Scale(0, 4)


@pytest.mark.parametrize("scale", [FOUR, Scale(1, 4), Scale(0, 100), Scale(0, 3, 0.5)])
@given(data=st.data())
def test_agreement_matches_scikit_learn(scale, data):
    step = st.integers(0, len(scale.points) - 1)
    pairs = data.draw(st.lists(st.tuples(step, step), min_size=1, max_size=30))
    first, second = zip(*pairs, strict=True)
    scores = [[scale.points[i] for i in side] for side in (first, second)]

    assert exact_agreement(*scores) == pytest.approx(accuracy_score(first, second))
    if len({*first, *second}) == 1:
        assert qwk(*scores, scale) is None
    else:
        labels = list(range(len(scale.points)))
        expected = cohen_kappa_score(first, second, labels=labels, weights="quadratic")
        assert qwk(*scores, scale) == pytest.approx(expected, abs=1e-9)


def test_adjacent_means_one_step_of_the_scale():
    assert adjacent_agreement([1, 1, 1, 1], [1, 1.5, 2, 0.5], Scale(0, 3, 0.5)) == 0.75
    assert adjacent_agreement([0.7], [0.8], Scale(0, 1, 0.1)) == 1


def test_a_generous_machine_has_a_positive_difference():
    assert standardised_mean_difference([1, 2, 3], [2, 2, 3.5]) == pytest.approx(0.5)


def test_what_is_undefined_is_none():
    assert qwk([], [], FOUR) is None
    assert exact_agreement([], []) is None
    assert adjacent_agreement([], [], FOUR) is None
    assert standardised_mean_difference([2, 2], [1, 3]) is None


def test_unpaired_scores_are_refused():
    with pytest.raises(ValueError):
        qwk([1, 2], [1], FOUR)
