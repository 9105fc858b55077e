import pytest

from mlcore.findings import Element, Part

ESSAY = "\n".join(["This paragraph has its own full stop."] * 5)  # 38 characters a line


def parts(*kinds, confidence=0.9):
    return [Element(Part(k), 38 * n, 38 * n + 37, confidence) for n, k in enumerate(kinds)]


FULL = parts("position", "claim", "counterclaim", "claim", "conclusion")


@pytest.mark.parametrize(
    ("requirement", "start"),
    [("State a thesis.", 0), ("Address a counterclaim.", 76), ("End with a conclusion.", 152)],
)
def test_a_part_is_met_where_it_stands_and_missing_where_it_does_not(check, requirement, start):
    found = check(requirement, ESSAY, elements=FULL)
    assert (found.kind, found.answered, found.unsure, found.start) == (
        "element",
        True,
        False,
        start,
    )
    missing = check(requirement, ESSAY, elements=parts("claim", "support"))
    assert (missing.answered, missing.unsure, missing.partly) == (False, False, False)


@pytest.mark.parametrize(
    ("requirement", "elements", "note"),
    [
        ("Give three reasons for your opinion", FULL, "2 of 3 reasons"),
        ("End with a conclusion.", parts("conclusion"), "the conclusion is not at the end"),
        ("Include a counterclaim and a rebuttal", FULL, "I found no rebuttal"),
        (
            "State your claim in the introduction",
            parts("lead", "claim", "support", "position"),
            "the position comes after the opening",
        ),
    ],
)
def test_a_requirement_that_is_partly_met_says_what_is_lacking(check, requirement, elements, note):
    answer = check(requirement, ESSAY, elements=elements)
    assert (answer.answered, answer.partly, answer.note) == (False, True, note)


def test_a_doubtful_part_is_to_be_checked(check):
    assert check("State a thesis.", ESSAY, elements=parts("position", confidence=0.35)).unsure


def test_a_faint_counterclaim_is_not_enough(check):
    faint = parts("counterclaim", confidence=0.4)
    assert not check("Address a counterclaim.", ESSAY, elements=faint).answered


def test_words_that_voice_the_other_side_leave_a_counterclaim_to_be_checked(check):
    answer = check("Address a counterclaim.", f"{ESSAY} Some people may say no.", elements=FULL[:2])
    assert (answer.answered, answer.unsure, answer.start) == (False, True, len(ESSAY) + 1)


def test_with_no_article_evidence_is_any_support(check):
    assert check("Support your claim with evidence", ESSAY, elements=parts("support")).answered


def test_a_forbidden_part_is_left_for_the_teacher(check):
    assert check("Do not include a conclusion", ESSAY, elements=FULL).kind == "teacher"
    assert check("Don't forget a conclusion", ESSAY, elements=FULL).answered


@pytest.mark.parametrize(("number", "met"), [("three", True), ("four", False)])
def test_body_paragraphs_are_counted_beside_the_parts(check, number, met):
    asked = f"An intro, {number} body paragraphs and a conclusion"
    assert check(asked, ESSAY, kind="element", elements=FULL).answered is met


def test_to_introduce_is_not_an_introduction(check):
    asked = "Write a conclusion that does not introduce new ideas."
    answer = check(asked, ESSAY, elements=FULL)
    assert (answer.kind, answer.answered) == ("element", True)
    assert not check(asked, ESSAY, elements=FULL[:4]).answered
    assert check("Do not write an introduction", ESSAY, elements=FULL).kind == "teacher"
