import pytest

from mlcore.requirements.counts import limits


@pytest.mark.parametrize(
    ("text", "understood"),
    [
        ("Write 400-600 words.", ["400 to 600 words"]),
        ("Between two hundred and 1,000 words", ["200 to 1,000 words"]),
        ("About 100 words", ["80 to 120 words"]),
        ("Exactly 50 words", ["50 words"]),
        ("Don't go over 200 words", ["at most 200 words"]),
        ("No fewer than 120 words", ["at least 120 words"]),
        ("Word limit: 400", ["at most 400 words"]),
        ("More than three paragraphs", ["at least 4 paragraphs"]),
        ("Five paragraphs and at least 500 words", ["5 paragraphs", "at least 500 words"]),
        ("4-6 sentences per paragraph", ["4 to 6 sentences in each paragraph"]),
        ("Keep it between four and six hundred words", ["400 to 600 words"]),
        ("Fifty to two hundred words", ["50 to 200 words"]),
        ("500 words (+/- 10%)", ["450 to 550 words"]),
        ("150 words, give or take 20 words", ["130 to 170 words"]),
        ("At least 1.5k words", ["at least 1,500 words"]),
        ("At least 300 words but no more than 500.", ["at least 300 words", "at most 500 words"]),
        ("min. 200 words / max. 300 words", ["at least 200 words", "at most 300 words"]),
        ("Write 1-2k words.", ["1,000 to 2,000 words"]),
        ("Between 1.5 and 2k words", ["1,500 to 2,000 words"]),
        ("800-1k words", ["800 to 1,000 words"]),
        ("Write 3 paragraphs, at least 250", ["3 paragraphs", "at least 250 words"]),
        ("At least 3 paragraphs, at most 5", ["at least 3 paragraphs", "at most 5 paragraphs"]),
        ("Write two pages", []),
    ],
)
def test_limits_are_read(text, understood):
    assert [str(limit) for limit in limits(text)] == understood


@pytest.mark.parametrize(("length", "met"), [(399, False), (400, True), (600, True), (601, False)])
def test_words_are_counted_as_a_word_processor_would(check, length, met):
    answer = check("Write 400-600 words.", "4,000 car-free – " + "days " * (length - 2))
    assert (answer.answered, answer.unsure, answer.start) == (met, False, None)
    assert answer.note.startswith(f"{length} words")


LETTER = "My Trip\n\nDear Sam,\n\nWe went. It rained.\n\nWe came home.\n\nLove,\nAna"


@pytest.mark.parametrize(
    ("requirement", "note", "met"),
    [
        ("Two paragraphs", "2 paragraphs", True),
        ("Five paragraphs", "2 paragraphs, where the task asks for 5 paragraphs", False),
        ("Write three sentences", "3 sentences", True),
        ("At least two sentences in each paragraph", "1 of 2 are the right length", False),
    ],
)
def test_a_title_greeting_and_signature_are_not_prose(check, requirement, note, met):
    answer = check(requirement, LETTER)
    assert (answer.note[: len(note)], answer.answered) == (note, met)


def test_a_line_broken_inside_a_sentence_starts_no_paragraph(check):
    essay = f"{'Bees dance and ' * 5}then\n\nthey fly home.\n\nAnts march."
    assert check("Write two paragraphs.", essay).answered
