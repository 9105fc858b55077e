import pytest
import typst
from reportlab.lib.utils import ImageReader

from documents.formats.page_layout.ligatures import with_ligatures_mended
from documents.read import read_document
from tests.documents.building import ESSAY, OTHER, lines, pdf, typed_page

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
    text = " ".join([ONE] * 2)

    def draw(canvas):
        canvas.drawImage(ImageReader(typed_page(ESSAY)), 0, 400, 612, 392)
        for line in lines(text):
            canvas.drawString(*line, mode=3)

    document = read_document("a.pdf", pdf(draw))
    assert (document.text, document.ocr, document.warnings) == (text, True, ())


def white(canvas):
    canvas.setFillGray(1)
    canvas.drawString(72, 600, OTHER)


def white_over_the_essay(canvas):
    canvas.setFillGray(1)
    canvas.drawString(72, 703, OTHER)


def tiny(canvas):
    canvas.setFontSize(1)
    canvas.drawString(72, 600, OTHER)


def covered(canvas):
    canvas.drawString(72, 600, OTHER)
    canvas.setFillGray(1)
    canvas.rect(60, 590, 500, 30, stroke=0, fill=1)


def invisible(canvas):
    canvas.drawString(72, 600, OTHER, mode=3)


def off_the_page(canvas):
    canvas.drawString(72, 900, OTHER)


@pytest.mark.parametrize(
    "hide", [white, white_over_the_essay, tiny, covered, invisible, off_the_page]
)
def test_unseen_text_is_left_out_and_the_teacher_is_told(hide):
    def draw(canvas):
        canvas.saveState()
        hide(canvas)
        canvas.restoreState()
        canvas.drawString(72, 700, ESSAY)

    document = read_document("a.pdf", pdf(draw))
    assert document.text == ESSAY
    assert f"left out: “{OTHER[:-1]}" in document.warnings[0]


@pytest.mark.parametrize("rotation", [0, 90, 180])
def test_white_text_on_a_dark_band_is_read(rotation):
    def draw(canvas):
        canvas.setPageRotation(rotation)
        canvas.rect(60, 490, 500, 30, fill=1)
        canvas.setFillGray(1)
        canvas.drawString(72, 500, ESSAY)

    assert text_of(draw) == ESSAY


@pytest.mark.parametrize(
    ("across", "text"), [(False, "We should go."), (True, "We should not go.")]
)
def test_crossed_out_words_are_left_out_but_a_worksheets_line_crosses_nothing_out(across, text):
    def draw(canvas):
        canvas.drawString(72, 700, "We should not go.")
        start, end = (72 + canvas.stringWidth(words) for words in ("We should ", "We should not"))
        canvas.line(*((36, 703.5, 576, 703.5) if across else (start, 703.5, end, 703.5)))

    assert text_of(draw) == text


def test_raised_figures_and_symbol_fonts():
    def draw(canvas):
        pen = canvas.beginText(72, 700)
        for font, size, rise, words in [
            ("Helvetica", 12, 0, "It fell to 58"),
            ("Helvetica", 8, 4, "1"),
            ("Helvetica", 12, 0, " and is "),
            ("Symbol", 12, 0, "≤"),
            ("Helvetica", 12, 0, " half."),
        ]:
            pen.setFont(font, size)
            pen.setRise(rise)
            pen.textOut(words)
        canvas.drawText(pen)

    assert text_of(draw) == "It fell to 58¹ and is ≤ half."


@pytest.mark.parametrize("spacing", [1, 3, 6])
def test_widely_set_letters_make_words(spacing):
    text = "The town should keep its ferry."
    assert text_of(lambda canvas: canvas.drawString(72, 700, text, charSpace=spacing)) == text


@pytest.mark.parametrize("first", [True, False])
def test_a_drop_capital_stays_with_its_word(first):
    def capital(canvas):
        canvas.setFontSize(48)
        canvas.drawString(72, 672, "T")
        canvas.setFontSize(12)

    def text(canvas):
        for line in lines(ONE[1:], x=104, width=60):
            canvas.drawString(*line)

    order = [capital, text] if first else [text, capital]
    assert text_of(lambda canvas: [draw(canvas) for draw in order]) == ONE


def test_a_suspended_hyphen_keeps_its_space():
    page = [
        (72, 700, "The ferry will bring the town both short-"),
        (72, 686, "or long-term gains."),
    ]
    assert "short- or long-term" in text_of(page)


@pytest.mark.parametrize("by_row", [False, True])
def test_a_narrow_cell_stays_out_of_the_sentences_beside_it(by_row):
    page = lines("Evidence from the article", width=9) + lines(ONE, x=170, width=60)
    page = sorted(page, key=lambda line: -line[1]) if by_row else page
    assert ONE in text_of(page)


@pytest.mark.parametrize("top", [694, 693])
def test_a_narrow_box_stays_out_of_the_sentences_beside_it(top):
    box = lines("Did you know that owls hunt at night?", x=430, y=top, width=12)
    assert ONE in text_of(box + lines(ONE, width=55))


def test_a_few_widely_set_words_in_an_ordinary_line():
    def draw(canvas):
        pen = canvas.beginText(72, 700)
        for spacing, words in [(0, "The town should "), (3, "never ever "), (0, "close it.")]:
            pen.setCharSpace(spacing)
            pen.textOut(words)
        canvas.drawText(pen)

    assert text_of(draw) == "The town should never ever close it."


@pytest.mark.parametrize("figures", [("412", "58"), ("3", "12")])
def test_figures_in_a_tables_first_column_stay(figures):
    page = [(72, 720 - 16 * row, figure) for row, figure in enumerate(figures)]
    text = text_of(
        [*page, (140, 720, "birds were found in spring"), (140, 704, "were found since")]
    )
    assert f"{figures[0]} birds" in text and f"{figures[1]} were" in text


@pytest.mark.parametrize("heading", ["Argument", "Idea", "Body paragraph"])
def test_numbered_headings_at_the_top_of_pages_stay(heading):
    text = text_of(
        *([(72, 720, f"{heading} {n}"), *lines(body, y=690)] for n, body in ((1, ONE), (2, TWO)))
    )
    assert text == f"{heading} 1\n\n{ONE}\n\n{heading} 2\n\n{TWO}"


def test_paragraph_numbers_are_kept_apart_and_line_numbers_are_not():
    text = [*lines(ONE, width=40), *lines(TWO, y=620, width=40)]
    numbered = read_document("a.pdf", pdf([(40, 700, "7"), (40, 620, "8"), *text]))
    assert numbered.numbered == f"[7] {ONE}\n\n[8] {TWO}"
    counted = read_document(
        "a.pdf", pdf([(40, y, str(n)) for n, (_, y, _) in enumerate(text, 1)] + text)
    )
    assert (counted.text, counted.numbered) == (BOTH, "")


@pytest.mark.parametrize(
    ("broken", "read"),
    [("�rst o�ce", "first office"), ("\ue001ew informaƟon", "flew information"), ("�at", "�at")],
)
def test_unnamed_ligatures_are_mended_where_one_word_fits(broken, read):
    assert with_ligatures_mended(broken) == read


@pytest.mark.parametrize("text", ["She says שלום לכולם and smiles.", "שלום 2026 לכולם Ana וגם לך"])
def test_right_to_left_words_keep_their_order(text):
    data = typst.compile(f"#set text(dir: {'ltr' if text[0] == 'S' else 'rtl'})\n{text}".encode())
    assert read_document("a.pdf", data).text == text
