import pytest

STORY = "The Box\n\nI opend the door, and it was dark. Erosion had eaten the cliffs. We ran home."


@pytest.mark.parametrize(
    ("requirement", "met", "marked"),
    [
        ('Use the word "erosion".', True, ["Erosion"]),
        ("Use the words cliff and door", True, ["door", "cliffs"]),
        ("Use the words: door, tide", False, ["door"]),
        ("Use at least two of these words: tide, door, dark", True, ["door", "dark"]),
        ('Use the word "door" at least twice', False, ["door"]),
        ('Use the word "ran away"', False, []),
        ('Use the word "at"', False, []),
        ('Do not use the word "dark"', False, ["dark"]),
        ('Avoid the word "very"', True, []),
        ("Begin with “I opened the door and it was dark.”", True, [STORY[9:42]]),
        ("Begin with “Erosion had eaten the cliffs.”", False, []),
        ("End with the sentence: We ran home.", True, ["We ran home"]),
        ("End with “and it was dark”", False, []),
    ],
)
def test_given_words_are_matched(check, requirement, met, marked):
    answer = check(requirement, STORY)
    assert (answer.kind, answer.answered) == ("wording", met)
    assert [STORY[start:end] for start, end in answer.spans] == marked


def test_this_sentence_is_the_one_in_the_instructions(check):
    instructions = "Your story must begin with this sentence:\nI opened the door and it was dark."
    assert check("Begin with this sentence.", STORY, instructions=instructions).answered
    assert check("Begin with this sentence.", STORY).kind == "teacher"


def test_what_is_lacking_is_named(check):
    answer = check("Use the words: door, tide", STORY)
    assert (answer.partly, answer.note) == (True, "1 of 2; I did not find “tide”")


@pytest.mark.parametrize(("essay", "met"), [("We ran. And hid.", False), ("We ran and hid.", True)])
def test_a_word_can_be_forbidden_at_the_start_of_every_sentence(check, essay, met):
    assert check('Never start a sentence with "And"', essay).answered is met
