import pytest
from hypothesis import given
from hypothesis import strategies as st

from documents.identity.hints import StudentHint
from documents.identity.lms import hint_from_path
from documents.identity.matching import Candidate, Match, Matcher, display_name, name_key
from tests.documents.building import seeded

CLASS = Matcher(
    [
        Candidate(1, "Ana Rivera", "ana@example.org", "arivera", {"canvas": "4821"}),
        Candidate(2, "Ben O'Neil", lms_ids={"moodle": "7732"}),
        Candidate(3, "Zoë Łukasz-Müller"),
        Candidate(4, "Sam Lee", "sam1@example.org"),
        Candidate(5, "Sam Lee", "sam2@example.org"),
        Candidate(6, "Eva María de la Cruz"),
        Candidate(7, "María de la Cruz"),
        Candidate(8, "Tom K. Hale"),
    ]
)


@pytest.mark.parametrize(
    ("hint", "key", "by"),
    [
        (StudentHint("riveraannie", lms="canvas", lms_id="4821"), 1, "lms_id"),
        (StudentHint("Sam Lee", " SAM2@example.org"), 5, "email"),
        (StudentHint(username="ARivera"), 1, "username"),
        (StudentHint("O’NEIL, ben"), 2, "name"),
        (StudentHint("oneilben", lms="canvas", lms_id="7732"), 2, "name"),
        (StudentHint("Zoe Lukasz Muller"), 3, "name"),
        (StudentHint("delacruzevamaria"), 6, "name"),
        (StudentHint("Tom Hale"), 8, "name"),
        (hint_from_path("Blue Jays-Zoë Łukasz-Müller_9_assignsubmission_file/a.txt"), 3, "name"),
        (StudentHint("Ana M. Rivera", "ana@home.example"), 1, "name"),
        (hint_from_path("ferry essay rivera ana v2.docx"), 1, "guess"),
        (hint_from_path("Essay_Eva Maria de la Cruz.docx"), 6, "guess"),
        (hint_from_path("sam1@example.org.pdf"), 4, "guess"),
    ],
)
def test_matches(hint, key, by):
    assert CLASS.match(hint) == Match(key, (key,), by)


@pytest.mark.parametrize(
    ("hint", "offered"),
    [
        (StudentHint("Sam Lee"), (4, 5)),
        (StudentHint("Ben O'Neil", lms="canvas", lms_id="4821"), (1, 2)),
        (StudentHint("Ben O'Neil", "ana@example.org"), (1, 2)),
        (StudentHint("Kim Park", "ana@example.org"), (1,)),
        (StudentHint(email="sam1@example.org", username="arivera"), (1, 4)),
        (StudentHint(email="ana@example.org", lms="canvas", lms_id="9"), (1,)),
        (StudentHint(guesses=("Ana Rivera", "Ben O'Neil")), (1, 2)),
        (StudentHint("Kim Park", guesses=("Ana Rivera",)), (1,)),
        (StudentHint("riveraana", lms="canvas", lms_id="9"), (1,)),
        (StudentHint("Ana Rivera", "ana2@example.org"), (1,)),
        (StudentHint("Tom J. Hale"), (8,)),
        (StudentHint("oneilbenjamin"), (2,)),
        (hint_from_path("Ana.docx"), (1,)),
        (StudentHint(), ()),
    ],
)
def test_what_is_in_doubt_goes_to_the_teacher(hint, offered):
    assert CLASS.match(hint) == Match(None, offered)


@seeded
@given(
    st.lists(st.text("abéñøß'", min_size=2).map("n{}".format), min_size=2, max_size=4), st.randoms()
)
def test_order_and_case_never_matter_and_twins_are_never_told_apart(words, chance):
    name, other = " ".join(words), " ".join(chance.sample(words, len(words))).upper()
    assert name_key(name) == name_key(other)
    assert Matcher([Candidate(1, name)]).match(StudentHint(other)).key == 1
    assert Matcher([Candidate(1, name), Candidate(2, other)]).match(StudentHint(name)).key is None


@pytest.mark.parametrize(
    ("hint", "name"),
    [
        (StudentHint("Rivera, Ana", guesses=("Ben Okafor",)), "Ana Rivera"),
        (StudentHint("riveraana", guesses=("Ben Okafor", "Ana Rivera")), "Ana Rivera"),
        (StudentHint("riveraana", guesses=("Ben Okafor",)), "riveraana"),
        (StudentHint(email="ana@example.org", guesses=("essay 1",)), ""),
    ],
)
def test_display_name(hint, name):
    assert display_name(hint) == name


@pytest.mark.parametrize("date", ["2026_12_05", "3_14_26", "11_14_2026", "20261205_142205_1"])
def test_a_date_in_a_file_name_is_no_canvas_id(date):
    hint = hint_from_path(f"ana_rivera_{date}.docx")
    assert (hint.lms_id, CLASS.match(hint).key) == ("", 1)


@pytest.mark.parametrize(
    ("path", "key"),
    [("Anna.docx", None), ("Anna essay.docx", None), ("7/a.docx", None), ("王芳 - Essay.docx", 4)],
)
def test_one_word_in_a_file_name(path, key):
    names = ["An Na", "Anna Hale", "Bo Yu", "王芳"]
    roster = [Candidate(at, name, username=str(at + 4)) for at, name in enumerate(names, 1)]
    assert Matcher(roster).match(hint_from_path(path)).key == key
