"""From a teacher's own Word rubric to a student's marked page, with the real models."""

import pytest
from playwright.sync_api import expect

from assignments.models import Assignment
from tests.browsing import check_page
from tests.dark_sky import DARK_SKY, ESSAYS
from tests.documents.building import docx, run
from tests.making import run_jobs, student_user

pytestmark = [pytest.mark.browser, pytest.mark.django_db(transaction=True)]

RUBRIC = [
    ["Criterion", "Strong (5)", "4", "3", "2", "Weak (1)"],
    ["Thesis", "Precise", "Clear", "General", "Unclear", "Missing"],
    ["Use of sources", "Rich", "Relevant", "Some", "Little", "None"],
    ["Mechanics", "Clean", "Few slips", "Some slips", "Many slips", "Hard to read"],
    ["Neatness", "Spotless", "Tidy", "Fair", "Untidy", "Crumpled"],
]
SLIPS = {"because": "becuase", "the ": "teh ", "light": "lihgt", "I ": "i ", "town": "twon"}


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def chosen(name, data):
    return {"name": name, "mimeType": "", "buffer": data}


def word_rubric():
    cells = ("".join(f"<tc><p>{run(cell)}</p></tc>" for cell in row) for row in RUBRIC)
    table = "".join(f"<tr>{row}</tr>" for row in cells)
    return docx(f"<p>{run('Year 8 argument')}</p><tbl>{table}</tbl><p>{run('Bring a pen.')}</p>")


def test_a_word_rubric_is_imported_and_a_class_is_marked_on_it(page_as, teacher, students):
    page = page_as(teacher)
    page.goto("/prompts/new/")
    page.get_by_label("Title", exact=True).fill(DARK_SKY.title)
    page.get_by_label("Instructions").fill(DARK_SKY.instructions)
    page.get_by_label("Article text").fill(DARK_SKY.articles[0].text)
    page.get_by_label("Import yours").set_input_files(chosen("rubric.docx", word_rubric()))
    preview = page.get_by_role("group", name="Is this your rubric?")
    expect(preview).to_contain_text("The total is out of 20")
    expect(preview.get_by_role("listitem")).to_have_text("Bring a pen.")
    check_page(page, "rubric-preview")
    press(page, "Use this rubric")
    expect(page.get_by_label("It judges").nth(3)).to_contain_text("waits for your scores (going")
    press(page, "Keep it in my rubrics")
    expect(page.get_by_text("“Year 8 argument” is now among your rubrics")).to_be_visible()
    press(page, "Save prompt")
    page.get_by_role("link", name="Set for 8B English").click()
    press(page, "Set assignment")

    careless = ESSAYS[0].read_text(encoding="utf-8").partition("\n\n")[2]
    for right, wrong in SLIPS.items():
        careless = careless.replace(right, wrong)
    texts = [careless, "Lights should stay on. I like them, and so do my friends."]
    page.get_by_role("link", name="Upload", exact=True).first.click()
    files = [
        chosen(f"{s.name}.txt", text.encode()) for s, text in zip(students, texts, strict=False)
    ]
    page.get_by_label("Choose files").set_input_files(files)
    press(page, "Upload")
    expect(page.get_by_role("progressbar")).to_be_visible()
    run_jobs()

    assignment = Assignment.objects.get()
    page.goto(f"/assignments/{assignment.pk}/")
    page.get_by_role("link", name="Ana Rivera").click()
    thesis, sources, mechanics, neatness = page.locator(".criterion").all()
    expect(neatness).to_contain_text("matches no trait")
    judged = (thesis, sources, mechanics)
    assert len({one.locator(".reasons").inner_text() for one in judged}) == 3
    suggested = [float(one.locator(".basis").get_attribute("data-suggested")) for one in judged]
    assert suggested[2] < suggested[1]
    page.wait_for_load_state()  # the button is there before its script
    page.locator(".reasons").get_by_role("button", name="Show me").first.click()
    assert page.evaluate("[...CSS.highlights.get('reason')][0].toString()") in careless
    page.get_by_text("Spelling (").click()
    expect(page.locator("#language")).to_contain_text("teh → the")
    for criterion, score in ((thesis, 4), (sources, 5), (mechanics, 2), (neatness, 3)):
        criterion.get_by_role("radio", name=str(score)).check()
    expect(page.locator("#total")).to_have_text("14 of 20")
    check_page(page, "rubric-review")
    review = page.url
    page.get_by_role("button", name="Confirm").click()
    expect(page.get_by_role("heading", level=1)).not_to_have_text("Ana Rivera")
    page.goto(review)
    page.get_by_role("button", name="Release").click()
    expect(page.get_by_role("button", name="Take the release back")).to_be_visible()

    ana = page_as(student_user(students[0]))
    ana.goto(f"/my/{assignment.pk}/")
    expect(ana.get_by_text("14 of 20")).to_be_visible()
    assert 1 < ana.locator("mark.language[id]").count() <= 6
    ana.locator("mark.language", has_text="teh").click()
    expect(ana.locator(".explanation")).to_contain_text("Try: the")
    check_page(ana, "rubric-feedback")

    page.goto("/rubrics/new/")
    page.get_by_text("Paste a rubric").click()
    page.get_by_label("A table, or a paragraph").evaluate(PASTE)
    press(page, "Read it")
    expect(preview.get_by_role("definition")).to_have_text(["Vague", "Sharp\nBold"])


PASTE = """box => {
  const clipboardData = new DataTransfer();
  clipboardData.setData("text/html", `<table><tr><td>Skill<td>2<td>1
    <tr><td>Claim<td><p>Sharp</p><p>Bold</p><td>Vague</table>`);
  box.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
}"""
