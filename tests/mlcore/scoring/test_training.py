import pytest
from safetensors.numpy import load

from mlcore.errors import CannotTrain, ModelUnavailable
from mlcore.findings import Example, Rung
from mlcore.scoring.training import split
from mlcore.task import Basis, Criterion, Scale
from tests.mlcore.samples import COUNCIL, TASK

FOUR = Criterion(Scale(0, 4))


@pytest.fixture(scope="module")
def examples(class_findings):
    return [Example(one, 3 if COUNCIL in one.text else 1) for one in class_findings]


@pytest.fixture(scope="module")
def trained(real_assessor, examples):
    progress = []
    return real_assessor.train(TASK, FOUR, examples, None, progress.append), progress


def test_the_network_learns_the_teachers_scores(real_assessor, examples, trained):
    training, progress = trained
    held_out = split(examples, FOUR.scale)[1]
    made = real_assessor.suggest(TASK, FOUR, [e.findings for e in held_out], (), training.weights)
    by_score = {
        score: [m.raw_score for m, e in zip(made, held_out, strict=True) if e.score == score]
        for score in (1, 3)
    }

    assert min(by_score[3]) > sum(by_score[1]) / len(by_score[1])
    assert {suggestion.model for suggestion in made} == {Rung.TRAINED}
    assert training.held_out == len(held_out) and training.qwk > 0.7
    assert progress == sorted(progress) and progress[-1] == 1


def test_it_does_not_take_over_from_its_equal(real_assessor, examples, trained):
    again = real_assessor.train(TASK, FOUR, examples, trained[0].weights)
    assert again.qwk == again.present_qwk
    assert not again.better


def test_the_weights_hold_a_network_and_no_words(trained):
    weights = trained[0].weights
    assert all(name.startswith("judge.") for name in load(weights))
    assert b"council" not in weights


def test_an_essay_stays_held_out_as_more_are_scored(examples):
    before, after = split(examples[:100], FOUR.scale), split(examples[::-1], FOUR.scale)
    assert {e.findings.text for e in before[0]}.isdisjoint(e.findings.text for e in after[1])


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda all_: all_[:99], "needs 100 scored essays, and has 99"),
        (lambda all_: [Example(e.findings, 2) for e in all_], "same score, 2"),
        (lambda all_: [all_[0], *(Example(e.findings, 2) for e in all_[1:])], "Nearly every"),
        (lambda all_: [*all_, Example(all_[0].findings, 7)], "7 is not on the scale"),
        (lambda all_: all_[:2] * 60, "Too few of the essays differ"),
    ],
)
def test_unfit_scores_are_refused_with_the_cause(real_assessor, examples, change, message):
    with pytest.raises(CannotTrain, match=message):
        real_assessor.train(TASK, FOUR, change(examples))


def test_the_share_of_requirements_is_not_trained(real_assessor, examples):
    with pytest.raises(CannotTrain, match="needs no scorer"):
        real_assessor.train(TASK, Criterion(FOUR.scale, Basis.REQUIREMENTS), examples)


def test_damaged_trained_weights_are_an_error(real_assessor, class_findings, trained):
    with pytest.raises(ModelUnavailable, match="trained scorer is damaged"):
        real_assessor.suggest(TASK, FOUR, class_findings[:1], (), trained[0].weights[:-9])
