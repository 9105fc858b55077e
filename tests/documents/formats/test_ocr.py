import random

from PIL import Image, ImageDraw
from reportlab.lib.utils import ImageReader

from documents.formats.page_layout.lines import Line, Page
from documents.formats.page_layout.ocr import Scan
from documents.formats.page_layout.reflow import reflow
from tests.documents.building import ESSAY, docx, only, pdf, saved, typed_page


def test_a_sideways_photo_of_a_typed_page_is_read_and_marked():
    essay = only("photo.jpg", saved(typed_page(ESSAY).rotate(92, fillcolor="white", expand=True)))
    assert (essay.text, essay.ocr) == (ESSAY, True)


def test_a_page_image_under_stray_words_goes_through_ocr():
    def draw(canvas):
        canvas.drawImage(ImageReader(typed_page(ESSAY)), 72, 500, 300, 166)
        canvas.drawString(72, 680, "Passage")

    essay = only("scan.pdf", pdf(draw))
    assert (essay.text, essay.ocr) == (f"Passage\n\n{ESSAY}", True)


def test_a_screenshot_pasted_into_a_document_is_read():
    parts = {
        "word/_rels/document.xml.rels": '<a><b Id="r1" Target="media/page.png"/></a>',
        "word/media/page.png": saved(typed_page(ESSAY)),
    }
    essay = only("a.docx", docx('<p><r><drawing><blip embed="r1"/></drawing></r></p>', parts))
    assert (essay.text, essay.ocr) == (ESSAY, True)


def test_a_scrawl_is_left_for_the_teacher_to_mark_from():
    image, chance = Image.new("RGB", (600, 400), "white"), random.Random(1)
    for y in range(40, 380, 60):
        points = [
            (x + chance.randint(-6, 6), y + chance.randint(-12, 12)) for x in range(20, 580, 5)
        ]
        ImageDraw.Draw(image).line(points, "navy", 2)
    data = saved(image)
    failure = only("Ana Rivera.png", data)
    assert (len(failure.pictures), failure.original) == (1, data)
    assert "Handwriting is not read" in failure.message
    assert "Ana Rivera" in failure.hint.guesses


def test_a_doubtful_scan_counts_as_typed_only_if_its_words_are_real():
    def scan(text):
        return Scan(Page([Line(text, 0, 0, 100, 10)], 100, scanned=True), confidence=0.96)

    assert scan(ESSAY).typed
    assert not scan("The town shoulb keep its nighf fenny because nunses choss").typed


def test_scanned_columns_are_read_in_turn_below_their_title():
    left = [
        "The ferry runs all night and",
        "carries the nurses home from",
        "the hospital on the far bank",
    ]
    right = [
        "while the bridge is closed for",
        "repairs that will take about",
        "three more years to finish.",
    ]
    found = [Line("A Title That Runs Across Both Of The Columns", 100, 200, 900, 220)]
    for row, (one, other) in enumerate(zip(left, right, strict=True)):
        top = 300 + 25 * row
        found += [Line(one, 100, top, 480, top + 20), Line(other, 520, top, 900, top + 20)]
    text = reflow([Page(found, 1000, scanned=True)]).text
    assert text == f"{found[0].text}\n\n{' '.join(left + right)}"
