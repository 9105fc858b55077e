import textwrap

import pytest

from documents.directions import find_shared_directions, set_aside
from tests.documents.building import ESSAY

DIRECTIONS = "Should the town keep its ferry? Use the article’s details, and write two paragraphs."


def test_lines_that_nearly_every_copy_carries():
    copies = [f"{DIRECTIONS}\n\nYour answer:\n\nDear Ben,\n\nEssay {n}." for n in range(4)]
    assert find_shared_directions([*copies, ESSAY]) == f"{DIRECTIONS}\nYour answer:"


@pytest.mark.parametrize(
    "texts",
    [
        [],
        [f"{DIRECTIONS}\nOne.", f"{DIRECTIONS}\nTwo."],
        [ESSAY] * 5,
        [f"Night Ferries\nEssay {n}." for n in range(5)],
    ],
)
def test_no_directions(texts):
    assert find_shared_directions(texts) == ""


@pytest.mark.parametrize("between", ["\n\n", " "])
@pytest.mark.parametrize(
    "typed", [DIRECTIONS, DIRECTIONS.replace("’", "'").upper(), textwrap.fill(DIRECTIONS, 50)]
)
def test_directions_are_set_aside_however_they_were_typed(typed, between):
    assert set_aside(f"{DIRECTIONS}{between}{ESSAY}", typed) == (ESSAY, DIRECTIONS)


@pytest.mark.parametrize(
    ("text", "directions"),
    [
        ("Should the town keep its ferry is a hard question.", "Should the town keep its ferry?"),
        ("We were asked: should the town keep its ferry? Yes.", "Should the town keep its ferry?"),
        ("Introduction of the ferry came late.", "Introduction"),
        (ESSAY, " \n___"),
    ],
)
def test_the_students_own_sentences_stay(text, directions):
    assert set_aside(text, directions) == (text, "")


@pytest.mark.parametrize("form", ["1. {}\n", "Directions: {}\n", "{}______"])
def test_a_worksheets_number_label_or_rule_goes_with_its_directions(form):
    aside = form.format("Should the town keep its ferry?")
    assert set_aside(aside + ESSAY, "Should the town keep its ferry?") == (ESSAY, aside.strip())
