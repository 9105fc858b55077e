"""Whether an essay takes a position, on essays that no weights were trained on."""

import numpy as np
import pytest

from mlcore.elements.step import elements_of, held_to
from mlcore.findings import Part
from mlcore.task import Criterion, Requirement, Scale, Task, Trait
from mlcore.text import Doc
from mlcore.text.encoded import ELEMENTS
from mlcore.training.position.examples import MODEL_WRITTEN, pairs

ESSAY = """\
Our town is deciding what to do with the old railway line. It has been closed for thirty years, and
weeds have grown over the track. {opening}

One plan is to make it a cycle path. The council's report says that this would cost two million
pounds, and that about 900 people would use it each day. A path like it was opened in Marlow last
year. Some shop owners there say that they have had more customers since.

The other plan is to bring back the trains. That would cost ten times as much, and would take six
years. The journey to the city would fall from an hour to twenty-five minutes. Some people who live
beside the line have written to the newspaper about the noise.

{ending} The council will vote in March."""
TAKING = ESSAY.format(
    opening="The council should turn it into a cycle path, because that is cheaper and healthier.",
    ending="For these reasons, a cycle path is the right choice for our town.",
)
AVOIDING = ESSAY.format(
    opening="There are two plans for it, and each has advantages and disadvantages.",
    ending="In conclusion, there are many different opinions about the railway line.",
)


def test_an_opening_that_takes_no_side_is_not_a_thesis(real_assessor):
    asked = (Requirement("State a thesis."),)
    task = Task("Write an essay that argues for one use of the railway line.", (), asked)
    found = real_assessor.assess(task, [TAKING, AVOIDING])
    met, missing = (one.answers[0] for one in found)
    assert met.answered and TAKING[met.start :].startswith("The council should")
    assert not (missing.answered or missing.unsure)
    high, low = real_assessor.suggest(task, Criterion(Scale(1, 6), trait=Trait.CLAIM), found)
    assert high.raw_score > low.raw_score
    assert low.reasons[0].text == "I couldn't find a sentence that clearly takes a position."


@pytest.mark.parametrize(
    ("taken", "own", "confidences"),
    [(0.1, 0.9, []), (0.4, 0.9, [0.4]), (0.6, 0.9, [0.9]), (0.6, 0.05, []), (0.9, 0.05, [0.9])],
)
def test_the_position_follows_the_chance_that_there_is_one(taken, own, confidences):
    chances = np.zeros((2, len(ELEMENTS)), np.float32)
    chances[:, ELEMENTS.index("lead")] = 1, 1 - own
    chances[1, ELEMENTS.index("position")] = own
    odds = np.array([0, taken / (1 - taken)], np.float32)
    found = elements_of(Doc("Look at this. Dams help."), held_to(odds, chances))
    assert [one.confidence for one in found if one.kind is Part.POSITION] == confidences


@pytest.mark.parametrize("path", sorted(MODEL_WRITTEN.glob("*.txt")), ids=lambda path: path.stem)
def test_each_training_pair_differs_by_a_marked_position(path):
    found = list(pairs(path))
    assert len(found) == path.read_text("utf-8").count("\n=== ")
    for taking, avoiding in found:
        assert taking.stating and not avoiding.stating
        assert not any(mark in taking.doc.text + avoiding.doc.text for mark in ("[+", "[-"))
