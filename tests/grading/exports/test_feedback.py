import io
import zipfile

import pypdfium2
import pytest
from django.urls import reverse

from grading.exports.pdf.files import Printing, class_pdf, feedback_zip
from grading.exports.pdf.fonts import markup, printable
from grading.feedback.content import Edits, Feedback
from grading.feedback.plain_text import feedback_text
from grading.review.services import save_edits
from grading.review.state import marking_of
from grading.submissions.services import Work, hand_in
from tests.making import ESSAY, confirm, make_assessed, note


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
        "Use of evidence: 3 out of 4. Specific\n\nFrom your teacher\nWell argued."
    )
    assert "2. Give a counterargument – I couldn’t find this" in text
    assert "1. Who is everyone? (“That matters to everyone" in text
    assert feedback_text(Feedback("An essay.")) == ""


def test_the_class_file_has_only_confirmed_work_with_each_mark_labelled(submission, students):
    confirm(submission, 2)
    make_assessed(submission.assignment, students[1])
    [page] = pages(class_pdf(submission.assignment, Printing()))
    assert "Use of evidence: 2 out of 4" in page
    assert "R1 I think the beavers should stay.]R1 E1 The dams made" in page
    assert "homes.]E1" in page


@pytest.mark.parametrize("two_sided", [False, True])
def test_no_page_or_sheet_is_shared_and_a_long_essay_is_whole(assignment, students, two_sided):
    long = " ".join(f"Sentence {n} is <here> & now." for n in range(450))
    confirm(make_assessed(assignment, students[0], long))
    confirm(hand_in(assignment=assignment, student=students[1], work=Work("")))
    confirm(make_assessed(assignment, students[2]))
    printed = pages(class_pdf(assignment, Printing("letter", two_sided)))
    assert " ".join(printed).count("<here>") >= 450
    starts = [n for n, page in enumerate(printed) if "· page 1" in page]
    assert [printed[n][:3] for n in starts] == ["Ana", "Ben", "Chl"]
    assert starts[2] - starts[1] == (2 if two_sided else 1)
    assert not two_sided or starts[1] % 2 == 0


@pytest.mark.parametrize("name", ["Łucja Nguyễn", "Дарья Ζωή", "张伟", "김민준", "さくら"])
def test_names_keep_their_letters(assignment, name):
    if not printable("张김さ") and name[0] > "\u3000":
        pytest.skip("No East Asian font. On Debian, install fonts-wqy-microhei.")
    confirm(make_assessed(assignment, assignment.classroom.students.create(name=name)))
    assert pages(class_pdf(assignment, Printing()))[0].startswith(name)


def test_right_to_left_words_are_joined_and_reversed():
    assert markup("a שרה לוי b") == "a יול\xa0הרש b"
    assert markup("عمر") == "\ufeae\ufee4\ufecb"


def test_a_letter_that_the_font_lacks_is_a_box_and_the_teacher_is_told(assignment, owner_client):
    confirm(make_assessed(assignment, assignment.classroom.students.create(name="Dev देव")))
    assert pages(class_pdf(assignment, Printing()))[0].startswith("Dev □□□")
    page = owner_client.get(reverse("hand-back", args=[assignment.pk])).text
    assert "lacks some letters of Dev देव" in page


def test_the_zip_is_named_for_moodle_where_it_can_be(assignment):
    for name, number in [("../A_B", "7731"), ("Sam Lee", ""), ("Sam Lee", "")]:
        student = assignment.classroom.students.create(name=name)
        confirm(make_assessed(assignment, student))
        assignment.moodle_numbers.create(student=student, number=number)
    archive = zipfile.ZipFile(io.BytesIO(feedback_zip(assignment, Printing())))
    assert set(archive.namelist()) == {
        "-A B_7731_assignsubmission_file_Feedback.pdf",
        "Sam Lee.pdf",
        f"Sam Lee ({student.pk}).pdf",
    }
    assert [len(pages(archive.read(name))) for name in archive.namelist()] == [1, 1, 1]


def test_with_nothing_confirmed_the_tab_says_so(submission, owner_client):
    response = owner_client.get(reverse("feedback-pdf", args=[submission.assignment_id]))
    assert "until you confirm" in response.text
