import json

import pytest
from django.urls import reverse
from playwright.sync_api import expect

from tests.browsing import before_script, check_page
from tests.making import confirm, run_jobs
from tests.sending import counted, docx, essay, table

pytestmark = pytest.mark.browser

DIRECTIONS = "Write your answer below, in full sentences."
DROP = """(text) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([text], "form.csv"));
  document.dispatchEvent(new DragEvent("drop", { dataTransfer, cancelable: true }));
}"""


def test_a_file_chosen_before_the_script_has_loaded_is_sent(page_as, teacher, assignment):
    page = page_as(teacher)
    page.goto(reverse("upload", args=[assignment.pk]))
    with before_script(page, "upload"):
        file = {"name": "Ana.txt", "mimeType": "text/plain", "buffer": b"Beavers build dams."}
        page.get_by_label("Choose files").set_input_files(file)
    expect(page.get_by_text("1 ready to upload: Ana.txt.")).to_be_visible()
    page.get_by_role("button", name="Upload").click()
    expect(page.get_by_text("Reading the files.")).to_be_visible()


def test_from_a_folder_to_the_gradebook(page_as, teacher, assignment, tmp_path):
    files = {
        "Ana Rivera_1_assignsubmission_file/essay.docx": f"Name: Ana Rivera\n{DIRECTIONS}\n",
        "Ana Rivera_1_assignsubmission_file/second try.docx": f"{DIRECTIONS}\n",
        "Benny O'Neil_2_assignsubmission_file/essay.docx": f"{DIRECTIONS}\n",
    }
    for number, (name, opening) in enumerate(files.items()):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(docx(opening + essay(number)))
    (tmp_path / "Chloé Zhang.gdoc").write_text(json.dumps({"doc_id": "1"}))
    rows = table(["Name", "Why?", "Why not?"], ["Dev Patel", essay(7), essay(8)])

    page = page_as(teacher)
    page.goto(reverse("upload", args=[assignment.pk]))
    page.get_by_label("Choose a folder").set_input_files(tmp_path)
    page.evaluate(DROP, rows.decode())
    expect(page.locator("#chosen")).to_contain_text("form.csv")
    check_page(page, "upload")
    page.get_by_role("button", name="Upload").click()
    expect(page.get_by_text("Reading the files.")).to_be_visible()

    run_jobs("reading")
    expect(page.get_by_text("shortcut to a Google file")).to_be_visible()
    check_page(page, "upload-report")
    page.get_by_label("Why not?").check()
    page.get_by_role("button", name="Read this column").click()
    expect(page.get_by_text("Reading the files.")).to_be_visible()
    run_jobs("reading")

    page.get_by_role("link", name="Match essays to students").click()
    page.get_by_role("group", name="Benny").get_by_role("combobox").select_option(
        label="Ben O'Neil"
    )
    page.get_by_role("group", name="form.csv").get_by_role("combobox").select_option("new")
    check_page(page, "match")
    page.get_by_role("button", name="Save matches").click()
    expect(page.get_by_text("No essay is waiting")).to_be_visible()

    page.goto(reverse("directions", args=[assignment.pk]))
    page.get_by_label("Directions, or").fill(DIRECTIONS)
    check_page(page, "directions")
    page.get_by_role("button", name="Save and set aside").click()
    expect(page.get_by_text("graded again: 3")).to_be_visible()

    first = assignment.submissions.get(student__name="Ana Rivera", filename="essay.docx")
    page.goto(reverse("submission-text", args=[first.pk]))
    expect(page.locator(".set-aside")).to_contain_text(DIRECTIONS)
    check_page(page, "submission-text")
    assert counted(assignment)["Ben O'Neil"] == essay(2)
    assert counted(assignment)["Dev Patel"] == essay(8)

    confirm(assignment.submissions.get(student__name="Ben O'Neil"))
    page.get_by_role("link", name="Hand back").click()
    check_page(page, "hand-back")
    with page.expect_download() as download:
        page.get_by_role("button", name="A zip with a PDF").click()
    assert download.value.suggested_filename == "8B English - Beavers - feedback.zip"

    page.get_by_role("link", name="See or change the ids").click()
    expect(page.get_by_role("row", name="Ben O'Neil")).to_contain_text("2, from their essay")
    check_page(page, "lms-ids")
