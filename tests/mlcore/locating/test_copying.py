import pytest

from mlcore.locating.copying import own_clauses
from mlcore.task import Requirement, Task
from mlcore.text import Doc

TASK = Task(
    "Do you think holidays are too short? Reply to Sam.",
    ("Hi Kim,\nI had a wonderful time at the lake. Where shall we go next?", "Bees visit flowers."),
)


@pytest.mark.parametrize(
    ("clause", "kept"),
    [
        ("- thank Sam for the present:", False),
        ("How do I thank Sam for the present?", False),
        ("Do you think holidays are too short?", False),
        ("I had a wonderfull time at the lake.", False),
        ("Thank you Sam for the present!", True),
        ("I think holidays are too short.", True),
        ("Holidays are too short.", True),
        ("Bees visit flowers.", True),
        ("Hi Kim,", True),
    ],
)
def test_only_what_was_handed_to_the_writer_is_set_aside(clause, kept):
    assert bool(own_clauses(Doc(clause), Requirement("Thank Sam for the present"), TASK)) == kept
