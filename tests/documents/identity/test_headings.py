import pytest

from documents.identity.matching import display_name
from tests.documents.building import ESSAY, only


@pytest.mark.parametrize(
    "heading",
    [
        "Name: Ana Rivera",
        "Name: ana rivera   Date: 3/4/26   Period: 2",
        "Name___Ana Rivera___ Class: 9B",
        "Student name: Rivera, Ana\nTeacher: Mr. Li",
        "Ana Rivera\nMs. Okafor\nAP English Language\nMarch 4th, 2026",
        "Ana Rivera - Period 3 - 2026-03-04",
        "Name\nAna Rivera\nClass\n9B",
        "Ana Rivera",
        "By Ana Rivera",
        "ana@example.org\nAna Rivera\n3rd period",
    ],
)
def test_a_heading_names_the_writer_and_leaves_the_essay(heading):
    essay = only("essay.txt", f"{heading}\n\nNight Ferries\n\n{ESSAY}")
    assert essay.text == f"Night Ferries\n\n{ESSAY}"
    assert essay.heading.split() == heading.split()
    assert display_name(essay.hint) == "Ana Rivera"


@pytest.mark.parametrize(
    "opening",
    [
        "Night Ferries",
        "Dear Mr. Okafor,",
        "Hi Ben",
        "4 March 2026\nDear Ben,",
        "Mr. Leonard",
        "Class: it divides the town in two.",
        "Name: that is all the ferry has left of its past.",
        "By Friday the ferry will be gone.",
        "In March 2026 it closes",
        "To: Ben Okafor\nSubject: The ferry",
    ],
)
def test_what_only_looks_like_a_heading_stays(opening):
    essay = only("Night Ferries.txt", f"{opening}\n\n{ESSAY}")
    assert (essay.text, essay.heading) == (f"{opening}\n\n{ESSAY}", "")
    assert display_name(essay.hint) == ""


def test_a_title_whose_words_the_essay_never_uses_stays():
    assert only("a.txt", f"Hidden Dangers\n{ESSAY}").text.startswith("Hidden Dangers")


def test_a_title_above_the_heading_stays():
    essay = only("a.txt", f"Night Ferries\nAna Rivera\n4 March 2026\n{ESSAY}")
    assert essay.text == f"Night Ferries\n\n{ESSAY}"


def test_a_title_above_a_date_is_not_a_name():
    assert only("a.txt", f"Night Ferries\n4 March 2026\n{ESSAY}").text.startswith("Night Ferries")


@pytest.mark.parametrize("name", ["brownrose_1_234_a.txt", "Rose Brown - Essay 1.txt"])
def test_a_bare_name_of_ordinary_words_goes_only_when_the_file_confirms_it(name):
    assert only(name, f"Rose Brown\n{ESSAY}").text == ESSAY
    alone = only("a.txt", f"Rose Brown\n{ESSAY}")
    assert alone.text.startswith("Rose Brown")
    assert "Rose Brown" in alone.hint.guesses


def test_a_heading_with_no_essay_fails_and_still_names_the_student():
    failure = only("a.txt", "Name: Ana Rivera\nDate: 3/4/26")
    assert "no text" in failure.message
    assert display_name(failure.hint) == "Ana Rivera"


@pytest.mark.parametrize(
    "heading",
    [
        "Ana Rivera\nMrs. de la Cruz\nCreative Writing\n4 March 2026",
        "Ana Rivera\nCreative Writing\n4 March 2026",
        "Ana Rivera\nENGL 101\n3/4\nPeriod 2",
        "First name: Ana\nLast name: Rivera",
        "Name - Ana Rivera",
        "Ana Rivera 9B",
    ],
)
def test_a_heading_goes_whole(heading):
    essay = only("a.txt", f"{heading}\n\n{ESSAY}")
    assert (essay.text, essay.heading, display_name(essay.hint)) == (ESSAY, heading, "Ana Rivera")


@pytest.mark.parametrize(
    "opening",
    [
        "Section 1\nFerries are slow\nSection 2",
        "History\nScience",
        "Student: I disagree\nTeacher: Why is that?",
        "By Reducing Fares",
        "Night Ferry, March 2026",
    ],
)
def test_titles_and_dialogue_stay(opening):
    assert only("a.txt", f"{opening}\n\n{ESSAY}").text == f"{opening}\n\n{ESSAY}"


def test_both_names_in_a_heading_are_guesses():
    guesses = only("a.txt", f"Ana Rivera\nBen Okafor\n3/4/26\n{ESSAY}").hint.guesses
    assert {"Ana Rivera", "Ben Okafor"} <= set(guesses)


@pytest.mark.parametrize(("signed", "name"), [("Ana Rivera", "Ana Rivera"), ("Worried Mother", "")])
def test_a_signature_stays_and_may_name_the_writer(signed, name):
    essay = only("a.txt", text := f"{ESSAY}\n\nSincerely,\n{signed}")
    assert (essay.text, display_name(essay.hint)) == (text, name)
