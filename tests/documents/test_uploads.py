import subprocess
import sys
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from documents.identity.hints import StudentHint
from documents.identity.lms import hint_from_path
from documents.identity.matching import display_name
from documents.items import Essay, Failure, Skipped
from documents.uploads import read_upload
from tests.documents.building import ESSAY, FILES, OTHER, only, seeded, zipped

CANVAS = StudentHint("riveraana", lms="canvas", lms_id="4821")
MOODLE = StudentHint("Ana Rivera", lms="moodle", lms_id="7731")
TEAMS = StudentHint("Ana Rivera", lms="teams")
ATTEMPT = "Essay 1_arivera_attempt_2026-03-04-14-22-05"
RECEIPT = (
    "Name: Ana Rivera (arivera)\r\nAssignment: Essay 1\r\nDate Submitted: Wednesday\r\n\r\n"
    "Submission Field:\r\n{}\r\n\r\nComments:\r\nThere are no student comments.\r\n\r\nFiles:\r\n{}"
)
file_names = st.text(
    st.characters(exclude_categories=["C", "Z"], exclude_characters="/\\"), min_size=1
)


def read_zip(members):
    return list(read_upload("all.zip", zipped(members)))


@pytest.mark.parametrize(
    ("path", "hint"),
    [
        ("riveraana_4821_99310_My Essay-1.docx", CANVAS),
        ("all.zip/riveraana_4821_99310_work.zip/Ben Okafor.docx", CANVAS),
        ("oneilben_LATE_4822_99311_a.pdf", StudentHint("oneilben", "", "", "canvas", "4822", True)),
        ("anon_aB3xZ_99312_essay.docx", StudentHint(lms="canvas")),
        ("Ana Rivera_7731_assignsubmission_file/essay.docx", MOODLE),
        ("Ana Rivera_7731_assignsubmission_file_/essay.docx", MOODLE),
        ("Ana Rivera_7731_assignsubmission_onlinetext/onlinetext.html", MOODLE),
        ("Ana Rivera_7731_assignsubmission_file_essay.docx", MOODLE),
        ("Participant_7731_assignsubmission_file/a.docx", StudentHint(lms="moodle", lms_id="7731")),
        (f"{ATTEMPT}_essay.docx", StudentHint(username="arivera", lms="blackboard")),
        ("Student Work/Submitted files/Ana Rivera/Essay 1/Version 2/essay.docx", TEAMS),
        ("Submitted files/Ana Rivera/Essay 1/essay.docx", TEAMS),
        ("Archivos enviados/Ana Rivera/Ensayo/Versión 1/a.docx", TEAMS),
    ],
)
def test_lms_paths(path, hint):
    assert hint_from_path(path) == hint


@pytest.mark.parametrize(
    ("path", "name"),
    [
        ("Ana Rivera - Essay 1.docx", "Ana Rivera"),
        ("Essay 1 - Ana Rivera (1).docx", "Ana Rivera"),
        ("ana_rivera_final_draft.txt", "Ana Rivera"),
        ("AnaRivera.pdf", "Ana Rivera"),
        ("Period 3/Ana Rivera/essay.docx", "Ana Rivera"),
        ("My Essay.docx", ""),
        ("scan_20260304_142205_1.jpg", ""),
    ],
)
def test_names_in_other_paths(path, name):
    assert display_name(hint_from_path(path)) == name


@seeded
@given(file_names)
def test_whatever_a_student_calls_a_file_the_lms_part_decides(own):
    assert hint_from_path(f"riveraana_4821_99310_{own}") == CANVAS
    assert hint_from_path(f"Ana Rivera_7731_assignsubmission_file/{own}") == MOODLE


@seeded
@given(st.lists(file_names, min_size=1, max_size=5, unique=True))
def test_every_member_is_accounted_for(names):
    assert len(read_zip(dict.fromkeys(names, ESSAY))) == len(names)


def test_canvas_typed_essays_and_links():
    page = "<html><title>{0}</title><body><h1>{0}</h1><div>{1}</div>"
    typed, link = read_zip(
        {
            "riveraana_4821_text.html": page.format("Essay: Part 1: Ana Rivera", f"<p>{ESSAY}</p>"),
            "oneilben_4822_link.html": page.format("Essay: Ben O'Neil", "This was a url."),
        }
    )
    assert (typed.text, typed.hint.name, typed.hint.lms_id) == (ESSAY, "Ana Rivera", "4821")
    assert "only a link" in link.message
    assert link.hint.lms_id == "4822"


def test_a_blackboard_receipt_names_its_files_and_is_no_essay():
    receipt = RECEIPT.format("There is no student submission text data for this assignment.", "a")
    skipped, essay = read_zip({f"{ATTEMPT}_a.txt": ESSAY, f"{ATTEMPT}.txt": receipt})
    assert isinstance(skipped, Skipped)
    assert (essay.text, essay.hint.name, essay.hint.username) == (ESSAY, "Ana Rivera", "arivera")


@pytest.mark.parametrize("typed", [f"{ESSAY}\r\n{OTHER}", f"<p>{ESSAY}</p><p>{OTHER}</p>"])
def test_an_essay_typed_into_blackboard(typed):
    essay = only(f"{ATTEMPT}.txt", RECEIPT.format(typed, "No files were attached."))
    assert (essay.text, essay.hint.name) == (f"{ESSAY}\n\n{OTHER}", "Ana Rivera")


def test_teams_versions_come_oldest_first_without_the_working_copy():
    folder = "Submitted files/Ana Rivera/Essay 1"
    old, new, working = read_zip(
        {
            f"{folder}/Version 10/a.txt": OTHER,
            f"{folder}/Version 2/a.txt": ESSAY,
            "Working files/Ana Rivera/Essay 1/a.txt": OTHER,
        }
    )
    assert (old.text, new.text, type(working)) == (ESSAY, OTHER, Skipped)


def test_litter_is_skipped_and_a_bad_file_stops_nothing():
    litter = ["__MACOSX/._a.docx", "class/~$a.docx", ".DS_Store", "Thumbs.db", "._a.txt"]
    items = read_zip(
        {"empty/": "", "bad.docx": b"PK\x03\x04bad", **dict.fromkeys(litter, "x"), "a?.txt": ESSAY}
    )
    assert [type(item) for item in items] == [Failure, *[Skipped] * 5, Essay]
    essay = items[-1]
    assert (essay.name, essay.id, essay.original) == ("all.zip › a?.txt", "a?.txt", ESSAY.encode())


def test_documents_and_tables_inside_nested_zips():
    inner = zipped({"Form.csv": f'Name,Essay\nAna Rivera,"{ESSAY}"'})
    row, essay = read_zip({"Form.csv.zip": inner, "b.docx": (FILES / "essay.docx").read_bytes()})
    assert (row.name, row.text) == ("all.zip › Form.csv.zip › Form.csv, row 2", ESSAY)
    assert essay.text.startswith("Night Ferries")


def test_nobody_is_named_after_the_folder_of_a_whole_class():
    members = {f"Blue Group/{number}.txt": ESSAY for number in range(6)}
    essays = read_upload("Joy Okafor.zip", zipped(members | {"Blue Group/Ana Rivera/a": ESSAY}))
    assert [display_name(essay.hint) for essay in essays] == [""] * 6 + ["Ana Rivera"]


def test_paths_are_only_labels():
    (essay,) = read_zip({"..\\../notes/a\n.txt": ESSAY})
    assert (essay.name, essay.filename) == ("all.zip › notes/a .txt", "a .txt")


def test_utf8_names_that_the_zip_does_not_declare():
    data = zipped({"Zo__ Li.txt": ESSAY}).replace(b"Zo__", "Zoë".encode())
    assert only("a.zip", data).filename == "Zoë Li.txt"


def test_a_pages_folder_is_one_failure():
    (failure,) = read_zip({"a.pages/Index.zip": "x", "a.pages/preview.jpg": "x"})
    assert (failure.filename, "Export To" in failure.message) == ("a.pages", True)


def test_a_corrupt_member_fails_alone():
    data = zipped({"a.txt": ESSAY, "b.txt": OTHER}, zipfile.ZIP_STORED).replace(b"town", b"tawn")
    failure, essay = read_upload("a.zip", data)
    assert ("damaged" in failure.message, essay.text) == (True, OTHER)


def test_importing_the_package_loads_no_parser():
    script = (
        "import sys, documents.sandbox.isolation, documents.tables.rosters;"
        "import documents.identity.matching;"
        "print({'django', 'torch', 'numpy', 'PIL', 'openpyxl', 'pypdfium2'} & set(sys.modules))"
    )
    output = subprocess.check_output([sys.executable, "-c", script], cwd=FILES.parents[2])
    assert output.strip() == b"set()"


@pytest.mark.parametrize(
    "numbers", ["10_14", "2026_10_14", "10_2026", "2026_1014", "20261014_1530", "101426_1530"]
)
def test_a_date_in_a_files_name_is_no_canvas_id(numbers):
    hint = hint_from_path(f"ana_rivera_{numbers}_essay.docx")
    assert (hint.lms_id, display_name(hint)) == ("", "Ana Rivera")


@pytest.mark.parametrize("group", ["Blue team", "Group 2", "9B"])
def test_moodle_puts_a_group_before_the_name(group):
    assert hint_from_path(f"{group}-Ana Rivera_7731_assignsubmission_file/a.docx") == MOODLE


@pytest.mark.parametrize(
    ("work", "record"),
    [
        ("12-34 - Ana Rivera - Mar 4, 2026 1015 AM/a.txt", "index.html"),
        (
            "Rivera, Ana(arivera)/Submission attachment(s)/a.txt",
            "Rivera, Ana(arivera)/timestamp.txt",
        ),
        ("Rivera, Ana(arivera)/a.txt", "Rivera, Ana(arivera)/comments.txt"),
        ("Rivera, Ana(arivera)/a.txt", "grades.csv"),
    ],
)
def test_an_lmss_own_records_are_no_drafts(work, record):
    essay, skipped = read_zip({work: ESSAY, record: OTHER})
    assert (display_name(essay.hint), type(skipped)) == ("Ana Rivera", Skipped)


def test_a_students_own_web_page_is_read():
    page, _ = read_zip({"index.html": f"<p>{ESSAY}</p>", "style.css": "p {}"})
    assert page.text == ESSAY


@pytest.mark.parametrize(
    ("older", "newer"),
    [
        ("1-2 - Ana Li - Mar 4, 2026 1115 AM/a.txt", "1-2 - Ana Li - Mar 4, 2026 115 PM/a.txt"),
        (f"{ATTEMPT}_a.txt", f"{ATTEMPT.replace('03-04', '03-05')}_a.txt"),
    ],
)
def test_a_later_attempt_is_read_last(older, newer):
    assert [essay.text for essay in read_zip({newer: OTHER, older: ESSAY})] == [ESSAY, OTHER]


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("cp850", ["Inês Gonçalves", "Bjørn Åberg", "Ángel Peña"]),
        ("cp852", ["Łukasz Żak", "Anna Wiśniewska"]),
        ("cp866", ["Анна Петрова", "Иван Соколов"]),
        ("cp932", ["山田太郎", "佐藤さくら"]),
    ],
)
def test_names_in_a_windows_zips_own_code_page(encoding, names):
    encoded = [name.encode(encoding) for name in names]
    blanks = ["xyz"[place] * len(name) for place, name in enumerate(encoded)]
    data = zipped({f"{blank}.txt": ESSAY for blank in blanks})
    for blank, name in zip(blanks, encoded, strict=True):
        data = data.replace(blank.encode(), name)
    assert [essay.filename[:-4] for essay in read_upload("a.zip", data)] == names
