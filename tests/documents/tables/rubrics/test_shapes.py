"""The same small rubric, laid out in the ways that teachers lay one out."""

import pytest

from documents.errors import Unreadable
from documents.tables.rubrics.contents import typed_contents
from documents.tables.rubrics.understanding import understand
from mlcore.traits import propose_trait

PLAIN = {
    "Claim": {1: "Absent", 2: "Vague", 3: "Sharp"},
    "Grammar": {1: "Many slips", 2: "Some slips", 3: "Clean"},
}


def read(text, **answers):
    return understand(typed_contents(text), answers, lambda name: bool(propose_trait(name)))


def levels(rubric):
    return {criterion.name: dict(criterion.levels) for criterion in rubric.criteria}


def table(header, claim="Claim", grammar="Grammar"):
    return f"{header}\n{claim},Sharp,Vague,Absent\n{grammar},Clean,Some slips,Many slips"


SHAPES = {
    "rows": table("Criterion,3,2,1"),
    "no corner": table(",Level 3,Level 2,Level 1"),
    "rising": "Skill;1 pt;2 pts;3 pts\nClaim;Absent;Vague;Sharp\n"
    "Grammar;Many slips;Some slips;Clean",
    "columns": "Score\tClaim\tGrammar\n3\tSharp\tClean\n2\tVague\tSome slips\n"
    "1\tAbsent\tMany slips",
    "dashes": table("Criterion,3,2,1\n,-,,"),
    "numbered": table("Criteria,3,2,1", "1. Claim", "2. Grammar"),
    "index": table("No.,Criteria,3,2,1", "1,Claim", "2,Grammar"),
    "names last": "3,2,1,Criterion\nSharp,Vague,Absent,Claim\nClean,Some slips,Many slips,Grammar",
    "to fill in": table("Criterion,3,2,1,Score"),
    "points in cells": "Claim,Sharp (3),Vague (2),Absent (1)\n"
    "Grammar,3 - Clean,2 - Some slips,1 - Many slips",
    "ratings": "Criteria,Ratings,,,Pts\nClaim,3 pts Sharp,2 pts Vague,1 pts Absent,3 pts\n"
    "Grammar,3 pts Clean,2 pts Some slips,1 pts Many slips,3 pts",
    "points under": "Criterion,,,\nClaim,Sharp,Vague,Absent\n,3,2,1\n"
    "Grammar,Clean,Some slips,Many slips\n,3,2,1",
    "points beside": "Claim,3,2,1\n,Sharp,Vague,Absent\nGrammar,3,2,1\n"
    ",Clean,Some slips,Many slips",
    "names above": "3,2,1\nClaim,,\nSharp,Vague,Absent\nGrammar,,\nClean,Some slips,Many slips",
    "a row a level": "Criterion,Points,Description\nClaim,3,Sharp\n,2,Vague\n,1,Absent\n"
    "Grammar,1,Many slips\nGrammar,2,Some slips\nGrammar,3,Clean",
    "markdown": "| Criterion | 3 | 2 | 1 |\n|---|:-:|---|---|\n"
    "| **Claim** | Sharp | Vague | Absent |\n| Grammar | Clean | Some slips | Many slips |",
    "paragraphs": "1. Claim\n3 - Sharp\n2 - Vague\n1 - Absent\n\n"
    "2. Grammar\n3 - Clean\n2 - Some\nslips\n1 - Many slips",
}


@pytest.mark.parametrize("shape", SHAPES)
def test_each_shape_reads_alike_with_nothing_to_ask(shape):
    rubric = read(SHAPES[shape])
    assert levels(rubric) == PLAIN
    assert {(c.minimum, c.maximum, c.step, c.weight) for c in rubric.criteria} == {(1, 3, 1, 1)}
    assert not rubric.questions and set(rubric.left_out) <= {"No."}


@pytest.mark.parametrize(
    ("header", "scale", "top"),
    [
        ("Criterion,Great (3),Fair (2),Weak (1)", (1, 3, 1), (3, "Great: Sharp")),
        ("Criterion,Great,Fair,Weak\n,10,5,0", (0, 10, 5), (10, "Great: Sharp")),
        ("Criterion,9-10,5–8,0 to 4", (0, 10, 1), (9, "Sharp")),
        ("Criterion,A (90-100%),B (70-89%),Below 70%", (0, 100, 1), (90, "A: Sharp")),
        ("Criterion,Level 3 (7-9 marks),4-6 marks,1-3 marks", (1, 9, 1), (7, "Level 3: Sharp")),
        ("Criterion,Great（9-10）,Fair_5_8,0-4", (0, 10, 1), (9, "Great: Sharp")),
        ("Criterion,2.5,2,1", (1, 2.5, 0.5), (2.5, "Sharp")),
        ("Criterion,Exceeds,Meets,Does not meet", (1, 3, 1), (3, "Exceeds: Sharp")),
        ("Criterion,Beginning,Developing,Secure", (1, 3, 1), (3, "Secure: Absent")),
    ],
)
def test_named_levels_points_and_bands(header, scale, top):
    rubric = read(table(header))
    claim = rubric.criteria[0]
    assert ((claim.minimum, claim.maximum, claim.step), claim.levels[-1]) == (scale, top)
    assert not rubric.questions and not rubric.left_out


@pytest.mark.parametrize(
    ("text", "weights"),
    [
        (table("Criterion,3,2,1", "Claim (70%)", "Grammar (30%)"), [70, 30]),
        (table("Criterion,3,2,1", "Claim x2"), [2, 1]),
        (table("Criterion,3,2,1", "Claim (12 points)", "Grammar /6"), [4, 2]),
        (table("Criterion,Weight,3,2,1", "Claim,3", "Grammar,1"), [3, 1]),
        (table("Criterion,Weighting,3,2,1", "Claim,0.6", "Grammar,0.4"), [60, 40]),
        (SHAPES["columns"] + "\nWeight\t25%\t75%", [25, 75]),
    ],
)
def test_weights(text, weights):
    rubric = read(text)
    assert (levels(rubric), [c.weight for c in rubric.criteria]) == (PLAIN, weights)


def test_criteria_with_points_and_no_levels():
    rubric = read("Criterion,Description,Points\nClaim,Takes a side,10\nGrammar,Is correct,5")
    assert [(c.name, c.description, c.minimum, c.maximum, c.weight) for c in rubric.criteria] == [
        ("Claim", "Takes a side", 0, 10, 1),
        ("Grammar", "Is correct", 0, 5, 1),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "Score,Description\n2,Full and clear\n1,Partial\n0,Off topic",
        "2\tFull and clear\n1\tPartial\n0\tOff topic",
        "SCORE OF 2: Full and\nclear\n\nSCORE OF 1: Partial\n\nSCORE OF 0: Off topic",
        "2 points\nFull and clear\n1 point\nPartial\n0 points\nOff topic",
    ],
)
def test_a_holistic_rubric(text):
    assert levels(read(text)) == {"Overall": {0: "Off topic", 1: "Partial", 2: "Full and clear"}}


CANVAS = (
    "Rubric Name,Criteria Name,Criteria Description,Criteria Enable Range,"
    "Rating Name,Rating Description,Rating Points,Rating Name,Rating Description,Rating Points\n"
    "Essay,Claim,Takes a side,false,Full,Sharp,4,Half,Vague,2,None,,0\n"
    "Essay,Grammar,,true,Good,Clean,10,Poor,Many slips,6\n"
)


def test_canvas_s_export():
    rubric = read(CANVAS)
    assert (rubric.title, rubric.criteria[0].description) == ("Essay", "Takes a side")
    assert levels(rubric) == {
        "Claim": {0: "None", 2: "Half: Vague", 4: "Full: Sharp"},
        "Grammar": {0: "Poor: Many slips", 7: "Good: Clean"},
    }
    assert ([c.maximum for c in rubric.criteria], rubric.left_out) == ([4, 10], ())


def test_what_is_unclear_is_asked():
    two = CANVAS + "Poster,Colour,,false,Yes,,1,No,,0"
    assert [question.choices for question in read(two).unanswered] == [
        {"1": "Essay", "2": "Poster"}
    ]
    assert list(levels(read(two, rubric="2"))) == ["Colour"]

    birds = table("Criterion,Eagle,Robin,Egg")
    assert [question.id for question in read(birds).unanswered] == ["order"]
    assert levels(read(birds, order="best-last"))["Claim"][3] == "Egg: Absent"

    unclear = table(",Eagle,Robin,Egg", "Zip", "Zing")
    assert [question.id for question in read(unclear).unanswered] == ["criteria", "order"]
    answered = read(unclear, criteria="columns", order="best-first")
    assert (list(levels(answered)), answered.unanswered) == (["Eagle", "Robin", "Egg"], [])


@pytest.mark.parametrize(("typed", "weight"), [("\uff12", 2), (".5", 0.5)])
def test_a_weight_is_read_however_typed_and_a_missing_one_is_noted(typed, weight):
    rubric = read(table("Criterion,Weight,3,2,1", f"Claim,{typed}", "Grammar,"))
    assert [criterion.weight for criterion in rubric.criteria] == [weight, 1]
    assert rubric.notes == ("With no weight given, Grammar counted once.",)


def test_a_row_that_groups_the_columns_is_no_header():
    rubric = read(table("Details,Values,Values,Values\nCriterion,3,2,1"))
    assert (levels(rubric), rubric.left_out) == (PLAIN, ("Values",))


@pytest.mark.parametrize(
    "text",
    [
        "Thesis (10 points): takes a side\nGrammar (5 points): has few or no errors",
        "Essay\n- Thesis: 10 points\n- Grammar: 5 points\nTotal: 15 points",
    ],
)
def test_a_list_of_criteria_and_points_is_not_read_as_levels(text):
    scales = [(c.name, c.minimum, c.maximum, c.weight) for c in read(text).criteria]
    assert scales == [("Thesis", 0, 10, 1), ("Grammar", 0, 5, 1)]


def test_a_list_that_grades_one_thing_is_read_as_levels():
    rubric = read("Clear thesis (4 points): takes a side\nVague thesis (2 points): wavers")
    assert list(levels(rubric)["Overall"]) == [2, 4]


def test_a_checklist_has_a_criterion_in_each_row():
    rubric = read("Criteria,Yes (2),Partly (1),No (0)\nStates a claim,,,\nChecks spelling,,,")
    ticks = {0: "No", 1: "Partly", 2: "Yes"}
    assert levels(rubric) == {"States a claim": ticks, "Checks spelling": ticks}


def test_a_criterion_may_be_named_like_a_total():
    assert list(levels(read(table("Criterion,3,2,1", "Total effect")))) == [
        "Total effect",
        "Grammar",
    ]


def test_no_cell_is_dropped_in_silence():
    rubric = read(
        "Essay rubric,,,,,\nName: ______,,,,,\nStrand,Criterion,Standard,3,2,1\n"
        "Writing,Claim,W.8.1a,Sharp,Vague,Absent\n,Grammar,,Clean,Some slips,Many slips\n"
        "Total,,,,,6\nLate work loses a point.,,,,,"
    )
    assert (rubric.title, levels(rubric)) == ("Essay rubric", PLAIN)
    assert rubric.criteria[0].description == "Standard: W.8.1a"
    assert rubric.left_out == (
        "Name: ______",
        "Strand",
        "Writing",
        "Total",
        "Late work loses a point.",
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "No rubric was found"),
        ("Criterion,3,2,1", "No rubric was found"),
        ("Beavers should stay, because dams help.\nThey cut floods.", "No rubric was found"),
        (table("Criterion,3,2,1", "Claim,Sharp"), "more cells than the header"),
        (table("Criterion,10-Sep,8-May,0-4"), "is a date"),
        (table("Criterion,Weight,3,2,1", "Claim,#REF!", "Grammar,2"), "Claim: “#REF!” is not a"),
        ("Criterion,3,2,1\n" + "Claim,a,b,c\n" * 2000, "5,000 cells"),
    ],
    ids=range(7),
)
def test_what_cannot_be_read_is_refused(text, message):
    with pytest.raises(Unreadable, match=message):
        read(text)


@pytest.mark.parametrize(
    "row",
    [
        "Total,A: 5-6 points,B: 3-4 points,C: 1-2 points",
        "Total points:,Top marks,Middling,Try again",
        "Comments,Well done,Keep going,See me",
        "Teacher comments,Well done,Keep going,See me",
    ],
)
def test_a_row_of_totals_or_comments_is_left_out_with_a_note(row):
    rubric, (name, *cells) = read(f"{table('Criterion,3,2,1')}\n{row}"), row.split(",")
    assert levels(rubric) == PLAIN
    assert rubric.notes == (f"“{name}” is not a criterion, so is left out: {' | '.join(cells)}",)


@pytest.mark.parametrize(
    ("heading", "claim", "grammar"),
    [
        ("Weight", "2", "-"),
        ("Weight", "x2", "N/A"),
        ("Weighted score", "__ x 2 = __", "__ x 1 = __"),
        ("Weighted score", "____ × 2 = ____ / 6", "____"),
    ],
)
def test_a_weight_may_be_left_blank_or_stand_in_a_sum(heading, claim, grammar):
    rubric = read(
        f"Criterion,3,2,1,{heading}\nClaim,Sharp,Vague,Absent,{claim}\n"
        f"Grammar,Clean,Some slips,Many slips,{grammar}"
    )
    assert (levels(rubric), [c.weight for c in rubric.criteria]) == (PLAIN, [2, 1])
