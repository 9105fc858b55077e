import pytest

from mlcore.requirements.kinds import propose_kind
from mlcore.requirements.proposing import propose_requirements

OPENING = "Read this email from your friend Sam and the notes you have made.\n\nHi,\n"
CLOSING = (
    "See you soon,\nSam\n\nWrite your email to Sam using all the notes. Write about 100 words."
)
LETTER = """I'm so glad that you are visiting next month. {}
Would you like to come to my football match? {}
What food don't you eat? {}
"""
NOTES = ["Me too!", "No, because…", "Tell Sam"]
REPLIES = [
    "Say no, and explain why: Would you like to come to their football match?",
    "Tell Sam: What food don't you eat?",
    "Write about 100 words",
]


@pytest.mark.parametrize("form", ["[{}]", "({})", "← {}", "| {}", "– {}", "[Note: {}]"])
def test_each_note_in_the_margin_is_a_requirement(form):
    first, *others = propose_requirements(
        OPENING + LETTER.format(*map(form.format, NOTES)) + CLOSING
    )
    assert first == "React (“Me too!”): They're so glad that you are visiting next month."
    assert others == REPLIES
    assert {propose_kind(one) for one in (first, *others[:2])} == {"content"}


@pytest.mark.parametrize(
    "notes", ["Notes:\n- " + "\n- ".join(NOTES), "Notes: " + " / ".join(NOTES)]
)
def test_notes_under_the_email_are_matched_with_its_questions(notes):
    instructions = f"{OPENING}{LETTER.format('', '', '')}{CLOSING}\n\n{notes}"
    assert propose_requirements(instructions) == ["Say “Me too!” in your own words", *REPLIES]


def test_with_no_notes_an_emails_questions_are_to_be_answered():
    instructions = (
        f"Your friend writes:\nHi,\n{LETTER.format('', '', '')}Love,\nSam\nWrite a reply."
    )
    assert propose_requirements(instructions) == [
        "Answer: Would you like to come to their football match?",
        "Answer: What food don't you eat?",
    ]


@pytest.mark.parametrize("given", [":\n\nWho was at the door?", ". “Who was at the door?”"])
def test_a_storys_first_sentence_is_wording(given):
    instructions = (
        f"Write a story. Your story must begin with this sentence{given}\nUse 140-190 words."
    )
    proposed = propose_requirements(instructions)
    assert proposed == ["Begin with “Who was at the door?”", "Write 140 to 190 words"]
    assert [propose_kind(one) for one in proposed] == ["wording", "count"]
