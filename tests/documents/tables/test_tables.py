import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import load_workbook

from documents.cleaning import clean_text
from documents.items import ColumnQuestion, Skipped
from documents.tables.table import read_tables
from documents.uploads import read_upload
from tests.documents.building import ESSAY, FILES, OTHER, only, seeded, xlsx

cells = st.text("aé ,;\t|\"'\n“", max_size=30).map(lambda text: clean_text(f"x{text}"))


def written(rows, separator=",", encoding="utf-8", ending="\r\n"):
    buffer = io.StringIO()
    csv.writer(buffer, delimiter=separator, lineterminator=ending).writerows(rows)
    return buffer.getvalue().encode(encoding)


def essays(data, name="a.csv", **options):
    return list(read_upload(name, data.encode() if isinstance(data, str) else data, **options))


@seeded
@given(
    rows=st.lists(st.tuples(cells, cells, cells), min_size=1, max_size=4),
    separator=st.sampled_from(",;\t"),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    case=st.sampled_from([str.lower, str.upper, str.title]),
    titles=st.sampled_from([[], [["Period 3, essays"], []], [["Class:", "9B", ""], ["", "", ""]]]),
)
def test_a_table_reads_the_same_however_it_was_saved(rows, separator, encoding, case, titles):
    header = tuple(map(case, ["name", "essay", "score"]))
    [table] = read_tables("a.csv", written([*titles, header, [], *rows, []], separator, encoding))
    assert (table.header, table.rows) == (header, tuple(rows))


def test_a_workbook_saved_by_libreoffice():
    ana, zoe = essays((FILES / "class.xlsx").read_bytes(), "class")
    assert ana.text == "The town should keep its night ferry.\n\nNurses need it."
    assert (ana.score, zoe.score, zoe.hint.name) == (3, 2.5, "Zoë Müller")


def test_ids_and_row_numbers():
    data = written([["Essays"], ["ID", "Essay"], [], ["007", ESSAY], ["8", ""]])
    essay, blank = essays(data)
    assert (essay.name, essay.id, essay.original) == ("a.csv, row 4", "007", b"")
    assert (blank.name, blank.id, "no text" in blank.message) == ("a.csv, row 5", "8", True)


@pytest.mark.parametrize("address", ["Email Address", "Username", "Dirección"])
def test_google_forms(address):
    question = "Should the town keep its ferry? Use details from the article in your answer."
    rows = [["Timestamp", address, question], ["3/4/2026", "ana@example.org", f"{ESSAY}\n{OTHER}"]]
    essay = only("Form.csv", written(rows))
    assert (essay.text, essay.hint.email) == (f"{ESSAY}\n\n{OTHER}", "ana@example.org")


@pytest.mark.parametrize(
    ("cell", "score"),
    [
        ("3", 3),
        ("2,5", 2.5),
        ("3 / 4", 3),
        ("3.0E+00", 3),
        ("0", 0),
        ("2½", 2.5),
        ("２．５", 2.5),
        ("", None),
        ("nan", None),
    ],
)
def test_scores(cell, score):
    assert (
        only("a.csv", written([["Grade", "Essay", "Score"], [9, ESSAY, cell]], ";")).score == score
    )


@pytest.mark.parametrize("header", [["First name", "Last name"], ["Name", "Surname"]])
def test_names_in_two_columns(header):
    essay = only("a.csv", written([[*header, "Essay"], ["Ana", "Rivera", ESSAY]]))
    assert essay.hint.name == "Ana Rivera"


@pytest.mark.parametrize(
    ("header", "row"),
    [(["Part A", "Part B"], [OTHER, ESSAY]), (["Essay", "Part B"], ["Ferries", ESSAY])],
)
def test_an_unclear_column_is_asked_about(header, row):
    question = only("a.csv", written([header, row]))
    assert (question.columns, question.preview) == (tuple(header), (tuple(row),))
    assert only(question.filename, question.original, essay_column="Part B").text == ESSAY
    assert isinstance(only("a.csv", question.original, essay_column="Part C"), ColumnQuestion)


def test_feedback_is_not_taken_for_a_short_essay():
    assert only("a.csv", written([["Essay", "Feedback"], ["No.", OTHER]])).text == "No."


@pytest.mark.parametrize(
    "data",
    [
        f"essay\n{ESSAY}\n{OTHER}\n",
        f'Period 3\nEssay\n"{ESSAY}"\n"{OTHER}"',
        f'Ana Rivera,"{ESSAY}"\nBen Okafor,"{OTHER}"\n',
        f"sep=;\nid;text\n1;{ESSAY}\n2;{OTHER}\n",
        f'id, essay\r1, "{ESSAY}"\r2, "{OTHER}"\r',
        f'id,essay,\n1,"{ESSAY}",a note\n2,"{OTHER}",\n',
    ],
)
def test_tables_that_people_type(data):
    assert [essay.text for essay in essays(data)] == [ESSAY, OTHER]


def test_excels_unicode_text_is_a_table_and_a_worksheet_is_not():
    data = written([["Name", "Essay"], ["Ana Rivera", ESSAY]], "\t", "utf-16")
    assert only("a.txt", data).hint.name == "Ana Rivera"
    assert only("a.txt", f"Name:\tDate:\n{ESSAY}").text == ESSAY


def test_quotation_marks_written_as_they_are():
    first, second = essays(f'id\tessay\n1\t"Keep it," she said.\n2\t{OTHER}\n')
    assert (first.text, second.text) == ('"Keep it," she said.', OTHER)


def test_broken_rows_are_reported_rather_than_misread():
    cut, whole = essays(f'id,essay\n1,{ESSAY}\n2,"{OTHER}"\n')
    assert ("more cells than the header" in cut.message, whole.text) == (True, OTHER)
    assert "Row 2 has a quotation mark" in only("a.csv", f'id,essay\n1,"{ESSAY}\n2,Fine.\n').message


@pytest.mark.parametrize("last", ["notes", "score", ""])
@pytest.mark.parametrize("comma", ",;")
def test_an_essay_cut_into_a_spare_column_is_reported(last, comma):
    lines = [
        f"id,essay,{last}",
        "1,Beavers build dams across the stream, and the pond fills.",
        '2,"Beavers build dams, and the pond fills", a good start',
        "3,Beavers build dams across the stream., a good start",
        "4,Beavers build dams across the stream,a good start",
        "5,Beavers build dams across the stream, 3 out of 4",
    ]
    cut, quoted, *whole = essays("\n".join(lines).replace(",", comma))
    assert "run on into the next column" in cut.message
    assert quoted.text == f"Beavers build dams{comma} and the pond fills"
    assert [essay.text.rstrip(".") for essay in whole] == [
        "Beavers build dams across the stream"
    ] * 3


@pytest.mark.parametrize("header", ["id, essay, notes", '"id", "essay", "notes"'])
def test_spaces_after_every_comma_cut_no_essay(header):
    [essay] = essays(f"{header}\n1, Beavers build dams across the stream, a good start")
    assert essay.text == "Beavers build dams across the stream"


@pytest.mark.parametrize("label", ["", "Total", "Class average"])
def test_a_row_of_totals_is_skipped(label):
    essay, total = essays(written([["Name", "Essay", "Score"], ["Ana", ESSAY, 3], [label, "", 3]]))
    assert (essay.text, type(total)) == (ESSAY, Skipped)


def test_every_sheet_is_accounted_for():
    first, notes, second = essays(
        xlsx(
            One=[["id", "essay"], [1.0, ESSAY, None, "stray note"]],
            Notes=[["Due", "Friday"]],
            Two=[["id", "essay"], [2, OTHER]],
        ),
        "a.xlsx",
    )
    assert (first.name, first.id, first.text) == ("a.xlsx, sheet One, row 2", "1", ESSAY)
    assert (type(notes), second.text) == (Skipped, OTHER)


@pytest.mark.parametrize("second", ["Essay", "Essay 2", "Essay (continued)"])
def test_a_second_essay_column_is_asked_about(second):
    assert isinstance(only("a.csv", written([["Essay", second], [ESSAY, OTHER]])), ColumnQuestion)


@pytest.mark.parametrize(
    "rows",
    [
        [["Ana Rivera", "No"], ["Ben Okafor", f"{ESSAY} {OTHER}"]],
        [[1, "No"], [2, f"{ESSAY} {OTHER}"]],
        [["", "essay"], [0, "No"], [1, f"{ESSAY} {OTHER}"]],
        [["Zeit", ESSAY], ["3/4/26", "No"], ["3/4/26", f"{ESSAY} {OTHER}"]],
        [["Name:", "Mr. Li", "Date:", "3/4/26"], ["Essay"], ["No"], [f"{ESSAY} {OTHER}"]],
        [["Essay", "Name"], ["<p>No</p>", "Ana"], [f"<p>{ESSAY} <b>{OTHER}</b></p>", "Ben"]],
    ],
)
def test_no_row_is_lost_to_the_header_or_made_of_it(rows):
    assert [essay.text for essay in essays(written(rows))] == ["No", f"{ESSAY} {OTHER}"]


@pytest.mark.parametrize("header", ["Peer reviewer email", "Parent's e-mail", "Teacher"])
def test_somebody_elses_address_is_not_the_students(header):
    rows = [["Name", header, "Essay"], ["Ana Rivera", "ben@example.org", ESSAY]]
    assert only("a.csv", written(rows)).hint.email == ""


def test_an_essay_lost_to_a_formula_is_not_graded():
    assert "spreadsheet's error" in only("a.csv", "Name,Essay\nAna Rivera,#NAME?").message


def test_numbers_read_as_the_workbook_shows_them():
    book = load_workbook(io.BytesIO(xlsx(One=[["ID", "Essay", "Score"], [7, ESSAY, 1]])))
    book.active["A2"].number_format, book.active["C2"].number_format = "000", "0%"
    book.save(buffer := io.BytesIO())
    essay = only("a.xlsx", buffer.getvalue())
    assert (essay.id, essay.score) == ("007", None)


def test_a_heading_set_out_with_tabs_does_not_make_a_table():
    essay = only("a.txt", f"Name\tClass\nAna Rivera\t9B\n\t{ESSAY}\n\t{OTHER}")
    assert essay.text.endswith(f"{ESSAY}\n\n{OTHER}")


@pytest.mark.parametrize(
    "essay",
    [
        'She said "keep it", and I agree',
        "She said “keep it”, and I agree",
        "She said “keep it,” and I agree.",
        'She said "keep it," and I agree.',
        'She said, "keep the ferry."',
        '"Keep it", she said.',
        "Ferries are rare in the U.S., so we should keep ours",
        "It takes nurses and cooks etc., and it is cheap",
        "It carries 40,000 people every year.",
    ],
)
def test_a_comma_after_a_quotation_or_an_abbreviation_cuts_no_essay_in_silence(essay):
    assert "run on into the next column" in only("a.csv", f"id,essay,notes\n1,{essay}\n").message


@pytest.mark.parametrize(
    ("column", "older", "newer"),
    [
        ("Attempt", "9", "10"),
        ("Timestamp", "3/9/2026 9:05:00", "3/10/2026 8:00:00"),
        ("Timestamp", "28/02/2026 09:05", "01/03/2026 08:00"),
        ("Completed", "4 March 2026 11:20 AM", "4 March 2026 1:20 PM"),
    ],
)
def test_a_students_latest_attempt_is_read_last(column, older, newer):
    rows = [["Ana Rivera", newer, OTHER], ["Ben Li", older, "No."], ["Ana Rivera", older, ESSAY]]
    read = essays(written([["Name", column, "Essay"], *rows]))
    assert [essay.text for essay in read] == [ESSAY, "No.", OTHER]


def test_dates_that_read_two_ways_reorder_nothing():
    rows = [["Name", "Date", "Essay"], ["Ana Li", "4/3/2026", ESSAY], ["Ana Li", "3/4/2026", OTHER]]
    assert [essay.text for essay in essays(written(rows))] == [ESSAY, OTHER]


@pytest.mark.parametrize(
    ("other", "given", "scores"),
    [("Class", "00", [None, None]), ("Class", "03", [0, 3]), ("Attempt", "03", [None, 3])],
)
def test_a_quizs_zero_for_unmarked_work_is_no_score(other, given, scores):
    rows = [["Essay", other, "Score"], [ESSAY, 1, given[0]], [OTHER, 1, given[1]]]
    assert [essay.score for essay in essays(written(rows))] == scores


@pytest.mark.parametrize(
    ("header", "cell", "out_of"),
    [
        ("Score", "4 / 10", 10),
        ("Score", "4 out of 10", 10),
        ("Grade/10.00", "4.00", 10),
        ("Mark (out of 10)", "4", 10),
        ("Score", "4", None),
    ],
)
def test_a_scores_maximum_is_kept(header, cell, out_of):
    essay = only("a.csv", written([["Essay", header], [ESSAY, cell]]))
    assert (essay.score, essay.out_of) == (4, out_of)


@pytest.mark.parametrize("cell", ["-", "—", "N/A", "(No response)"])
def test_a_quizs_sign_for_no_answer_is_no_essay(cell):
    assert "no text" in only("a.csv", written([["Name", "Essay"], ["Ana Li", cell]])).message


@pytest.mark.parametrize(
    ("cell", "text"),
    [
        ("I don&#39;t.&nbsp;R&amp;D if a<b", "I don't. R&D if a<b"),
        ("I <b>do</b> agree.\nIt&rsquo;s good.", "I do agree.\n\nIt’s good."),
    ],
)
def test_markup_in_a_cell_is_read_as_a_browser_shows_it(cell, text):
    assert only("a.csv", written([["Name", "Essay"], ["Ana Li", cell]])).text == text
