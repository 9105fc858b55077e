import io
import json
import zipfile

import pypdfium2
import pytest
from django.urls import reverse

from grading.exports.pdf.files import ClassPdf, FeedbackZip
from grading.exports.pdf.typesetting import printable
from grading.feedback.content import Edits, Feedback
from grading.feedback.plain_text import feedback_text
from grading.review.services import save_edits
from grading.review.state import marking_of
from grading.submissions.services import Work, hand_in
from tests.making import ESSAY, confirm, make_assessed, note


def class_pdf(assignment, paper="a4", two_sided=False):
    pdf = ClassPdf(assignment, paper, two_sided)
    return pdf.join(list(pdf))


def pages(data):
    return [
        " ".join(p.get_textpage().get_text_range().split()) for p in pypdfium2.PdfDocument(data)
    ]


def test_feedback_as_text_quotes_what_it_points_at(submission, teacher):
    edits = Edits("Well argued.", annotations=(note("Who is everyone?", ESSAY.index("That"), 118),))
    save_edits(submission=submission, by=teacher, edits=edits)
    assert "out of 4" not in feedback_text(marking_of(submission).feedback())
    confirm(submission, 3)
    text = feedback_text(marking_of(submission).feedback())
    assert text.startswith(
        "Use of evidence: 3 out of 4. Specific\nYour next steps show how to move up.\n\n"
        "From your teacher\nWell argued."
    )
    assert "2. Give a counterargument – I couldn’t find this" in text
    assert "1. Who is everyone? (“That matters to everyone" in text
    assert feedback_text(Feedback("An essay.")) == ""


def test_the_class_file_has_only_confirmed_work_with_each_mark_labelled(submission, students):
    confirm(submission, 2)
    make_assessed(submission.assignment, students[1])
    [page] = pages(class_pdf(submission.assignment))
    assert "Use of evidence: 2 out of 4" in page
    assert "R1 I think the beavers should stay.]R1 E1 The dams made" in page
    assert "homes.]E1" in page


@pytest.mark.parametrize(("two_sided", "part"), [(False, 3), (True, 3), (True, 2)])
def test_no_page_or_sheet_is_shared_and_a_long_essay_is_whole(
    assignment, students, monkeypatch, two_sided, part
):
    monkeypatch.setattr(ClassPdf, "students_a_part", part)
    long = " ".join(f"Sentence {n} is <here> & now." for n in range(450))
    confirm(make_assessed(assignment, students[0], long))
    confirm(hand_in(assignment=assignment, student=students[1], work=Work("")))
    confirm(make_assessed(assignment, students[2]))
    printed = pages(class_pdf(assignment, "letter", two_sided))
    assert " ".join(printed).count("<here>") >= 450
    starts = [n for n, page in enumerate(printed) if "· page 1" in page]
    assert [printed[n][:3] for n in starts] == ["Ana", "Ben", "Chl"]
    assert starts[2] - starts[1] == (2 if two_sided else 1)
    assert not two_sided or starts[1] % 2 == 0


@pytest.mark.parametrize(
    ("name", "font"),
    [
        ("Łucja Nguyễn Дарья Ζωή", "DejaVuSans"),
        ("สมชาย", "NotoSansThai"),
        ("आशा शाह", "NotoSansDevanagari"),
        ("Ana 🦫", "NotoEmoji"),
        ("张伟 김민준 さくら", ""),
    ],
)
def test_names_keep_their_letters(assignment, name, font):
    if not (font or printable(name)):
        pytest.skip("No East Asian font. On Debian, install fonts-wqy-microhei.")
    confirm(make_assessed(assignment, assignment.classroom.students.create(name=name)))
    pdf = class_pdf(assignment)
    assert printable(name) and font.encode() in pdf
    assert pages(pdf)[0].startswith(name)


def lefts(pdf, letters):
    """How far across the first page each letter is first drawn."""
    text = pypdfium2.PdfDocument(pdf)[0].get_textpage()
    return [text.get_charbox(text.search(letter).get_next()[0])[0] for letter in letters]


def test_right_to_left_words_run_that_way(assignment):
    confirm(make_assessed(assignment, assignment.classroom.students.create(name="שרה לוי")))
    across = lefts(class_pdf(assignment), "שרהלוי")
    assert across == sorted(across, reverse=True)


def test_an_essay_stays_text_and_stays_on_the_page(assignment, students):
    text = f'#panic("x") *Not bold* $x$ // here. {"W" * 300}Ω. The end.'
    confirm(make_assessed(assignment, students[0], text))
    pdf = class_pdf(assignment)
    assert '#panic("x") *Not bold* $x$ // here.' in pages(pdf)[0]
    assert lefts(pdf, "Ω")[0] < 540


def test_the_teacher_is_told_of_a_letter_that_no_font_has(assignment, owner_client):
    confirm(make_assessed(assignment, assignment.classroom.students.create(name="Dev \U00050000")))
    page = owner_client.get(reverse("hand-back", args=[assignment.pk])).text
    assert "no font for some letters of Dev" in page


def test_the_pages_script_is_told_how_far_the_file_has_got(
    assignment, students, owner_client, monkeypatch
):
    monkeypatch.setattr(ClassPdf, "students_a_part", 1)
    for student in students[:2]:
        confirm(make_assessed(assignment, student))
    url = reverse("feedback-pdf", args=[assignment.pk])
    *lines, pdf = owner_client.get(url, headers={"X-Progress": "lines"}).streaming_content
    assert [json.loads(line) for line in lines[:2]] == [{"done": n, "of": 2} for n in (1, 2)]
    assert json.loads(lines[2])["size"] == len(pdf)
    assert pages(pdf) == pages(owner_client.get(url).content)


def test_the_zip_is_named_for_moodle_where_it_can_be(assignment):
    for name, number in [("../A_B", "7731"), ("Sam Lee", ""), ("Sam Lee", "")]:
        student = assignment.classroom.students.create(name=name)
        confirm(make_assessed(assignment, student))
        assignment.moodle_numbers.create(student=student, number=number)
    files = FeedbackZip(assignment)
    archive = zipfile.ZipFile(io.BytesIO(files.join(list(files))))
    assert set(archive.namelist()) == {
        "-A B_7731_assignsubmission_file_Feedback.pdf",
        "Sam Lee (no. 1).pdf",
        "Sam Lee (no. 2).pdf",
    }
    assert pages(archive.read("Sam Lee (no. 2).pdf"))[0].startswith("Sam Lee (no. 2)")
    assert [len(pages(archive.read(name))) for name in archive.namelist()] == [1, 1, 1]


def test_with_nothing_confirmed_the_tab_says_so(submission, owner_client):
    response = owner_client.get(reverse("feedback-pdf", args=[submission.assignment_id]))
    assert "until you confirm" in response.text
