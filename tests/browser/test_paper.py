"""A photographed essay of two pages, from the upload to the student's page and PDF."""

import io
import random

import pypdfium2
import pytest
from django.urls import reverse
from PIL import Image, ImageDraw
from playwright.sync_api import expect

from tests.browsing import check_page
from tests.making import run_jobs, student_user

pytestmark = pytest.mark.browser

NOTE = "Which beavers do you mean?"


def photo(number):
    """Lined paper with scribbles, in which OCR finds no print."""
    chance, image = random.Random(number), Image.new("RGB", (420, 594), (250, 245, 225))
    pen = ImageDraw.Draw(image)
    for y in range(60, 560, 40):
        pen.line([(0, y), (420, y)], "lightblue")
    for y in (52, 92):
        pen.line([(x, y - chance.randrange(14)) for x in range(30, 390, 4)], "navy")
    buffer = io.BytesIO()
    image.save(buffer, "JPEG")
    return {"name": f"IMG_{number}.jpg", "mimeType": "image/jpeg", "buffer": buffer.getvalue()}


def test_from_two_photos_to_a_pinned_note_in_the_students_pdf(
    page_as, teacher, assignment, students
):
    page = page_as(teacher)
    page.goto(reverse("upload", args=[assignment.pk]))
    page.get_by_label("Choose files").set_input_files([photo(10), photo(9)])
    page.get_by_role("button", name="Upload").click()
    expect(page.get_by_text("Reading the files.")).to_be_visible()
    run_jobs("reading")

    page.goto(reverse("match", args=[assignment.pk]))
    expect(page.get_by_alt_text("Page 1 of IMG_9.jpg")).to_have_js_property("naturalWidth", 420)
    page.get_by_label("Student", exact=True).first.focus()
    page.keyboard.type("Ana\n=")
    check_page(page, "match-paper")
    page.keyboard.press("Enter")
    expect(page.get_by_text("No essay is waiting")).to_be_visible()
    essay = students[0].submissions.get()
    assert [one.name for one in essay.pages.all()] == ["IMG_9.jpg", "IMG_10.jpg"]

    page.goto(reverse("submission-text", args=[essay.pk]))
    check_page(page, "text-beside-paper")
    page.goto(reverse("review", args=[essay.pk]))
    second = page.get_by_role("group", name="Page 2")
    box = second.bounding_box()
    second.click(position={"x": box["width"] / 4, "y": box["height"] / 2})
    page.get_by_label("Your note on page 2").fill(NOTE)
    page.get_by_role("button", name="Done").click()
    expect(second.get_by_role("img", name="Note 1")).to_be_visible()
    page.get_by_role("group", name="Page 1").focus()
    for key in ("ArrowDown", "Enter"):
        page.keyboard.press(key)
    page.get_by_label("Your note on page 1").fill("A clear start.")
    page.get_by_role("button", name="Done").click()
    expect(second.get_by_role("img", name="Note 2")).to_be_visible()
    check_page(page, "review-paper")
    page.keyboard.type("3c")
    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Release all").click()

    page.get_by_role("link", name="Hand back").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="One PDF for the class").click()
    pdf = pypdfium2.PdfDocument(download.value.path().read_bytes())
    pictured = [(p, one) for p in pdf for one in p.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE])]
    assert len(pictured) == 2
    left, bottom, right, top = pictured[1][1].get_bounds()
    text = pictured[1][0].get_textpage()
    x, y, *_ = text.get_charbox(text.search("Note 2").get_next()[0])
    assert (x, y) == pytest.approx((left + (right - left) / 4, (top + bottom) / 2), abs=12)
    assert f"Note 2 {NOTE}" in " ".join(pdf[len(pdf) - 1].get_textpage().get_text_range().split())

    page = page_as(student_user(students[0]))
    page.goto(reverse("my-assignment", args=[assignment.pk]))
    expect(page.get_by_alt_text("Page 2 of 2")).to_have_js_property("naturalWidth", 420)
    page.get_by_role("img", name="Note 2").click()
    expect(page.locator(".explanation")).to_contain_text(NOTE)
    check_page(page, "student-paper")
