import pytest

from documents.read import read_document
from tests.documents.building import ESSAY, OTHER, lines, pdf

ONE, TWO = f"{ESSAY} {OTHER}", f"{OTHER} {ESSAY}"
BOTH = f"{ONE}\n\n{TWO}"


def text_of(*pages):
    document = read_document("a.pdf", pdf(*pages))
    assert not document.ocr
    return document.text


@pytest.mark.parametrize("turn", [0, 90, 270])
def test_words_placed_one_by_one_become_paragraphs(turn):
    def draw(canvas):
        canvas.translate(306, 396)
        canvas.rotate(turn)
        for x, y, line in lines(ONE, x=-230, y=200) + lines(TWO, x=-230, y=140):
            for word in line.split():
                canvas.drawString(x, y, word)
                x += canvas.stringWidth(word + " ")

    assert text_of(draw) == BOTH


def test_columns_are_read_in_turn():
    assert text_of(lines(ONE, width=36) + lines(TWO, x=330, width=36)) == BOTH


@pytest.mark.parametrize(
    ("end", "start", "word"),
    [
        ("transpor-", "tation", "transportation"),
        ("with-", "out", "without"),
        ("well-", "known", "well-known"),
        ("cash-", "strapped", "cash-strapped"),
        ("Anglo-", "Saxon", "Anglo-Saxon"),
        ("39-", "year", "39-year"),
    ],
)
def test_hyphens_at_line_ends(end, start, word):
    page = [(72, 700, f"The line runs on until it meets {end}"), (72, 686, f"{start} and ends.")]
    assert text_of(page) == f"The line runs on until it meets {word} and ends."


def test_a_paragraph_runs_across_pages_past_headers_and_footers():
    body = [line for *_, line in lines(ONE, width=50)]
    pages = [
        [(72, 750, "Night Ferries, a study"), (300, 40, f"Page {number} of 2")]
        + [(72, 700 - 14 * row, line) for row, line in enumerate(part)]
        for number, part in enumerate([body[:2], body[2:]], 1)
    ]
    assert text_of(*pages) == ONE


def test_a_single_page_loses_its_header_and_footer():
    assert text_of([(72, 750, "Ana Rivera"), *lines(ONE), (72, 40, "Hillside School")]) == ONE


@pytest.mark.parametrize("step", [14, 28])
def test_text_that_reaches_the_edges_of_the_page_is_kept(step):
    text = " ".join([ONE] * 20)
    page = [line for line in lines(text, y=775, width=45, step=step) if line[1] > 10]
    assert text_of(page).split() == " ".join(line for *_, line in page).split()


def test_paragraph_numbers_in_the_margin_are_left_out():
    assert text_of([(40, 700, "1"), (40, 640, "2"), *lines(ONE), *lines(TWO, y=640)]) == BOTH


def test_answers_typed_into_a_form_are_read():
    def draw(canvas):
        canvas.drawString(72, 700, "Answer below.")
        canvas.acroForm.textfield(name="answer", x=72, y=600, width=500, height=30, value=ESSAY)

    assert text_of(draw) == f"Answer below.\n\n{ESSAY}"


def test_a_scanners_own_text_layer_is_marked_for_checking():
    data = pdf(lambda canvas: canvas.drawString(72, 700, ESSAY, mode=3))
    document = read_document("a.pdf", data)
    assert (document.text, document.ocr) == (ESSAY, True)
