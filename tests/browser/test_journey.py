"""The whole job, in a browser, with the real server, workers and models."""

import re
import subprocess
import sys

import pytest
from playwright.sync_api import expect

from tests import processes
from tests.browsing import PHONE, before_script, check_page
from tests.dark_sky import DARK_SKY, ESSAYS
from tests.sending import docx, table
from tests.serving import running_demo

pytestmark = pytest.mark.browser

GRADING = 180_000  # milliseconds, for a slow machine that is also loading the models
SAMPLES = processes.ROOT / "sourcemark" / "samples" / "school-field-essays"
COMMENT = "<b>Well argued</b> & clear."


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    """Its address, and what it printed."""
    with running_demo(tmp_path_factory.mktemp("journeys")) as started:
        yield started


def press(page, name):
    page.get_by_role("button", name=name).first.click()


def follow(page, name):
    page.get_by_role("link", name=name, exact=True).first.click()


def sign_in(page, username, printed):
    page.goto("/")
    page.get_by_label("Username").fill(username)
    page.get_by_label("Password").fill(re.search(rf"{username} +password (\S+)", printed)[1])
    press(page, "Sign in")


def set_task(page, spec, names):
    """Creates the class and the prompt, and returns the students' codes by name."""
    follow(page, "Classes")
    follow(page, "New class")
    page.get_by_label("Class name").fill("8B")
    page.get_by_label("Students’ names").fill("\n".join(names))
    press(page, "Create class")
    press(page, "Yes, create the class")
    page.wait_for_url(re.compile(r"/classes/\d+/$"))
    page.goto(page.url + "codes/")
    press(page, "Make codes for")
    expect(page.locator(".slips .code")).to_have_count(len(names))
    codes = dict(zip(sorted(names), page.locator(".slips .code").all_inner_texts(), strict=True))

    follow(page, "Prompts")
    follow(page, "New prompt")
    page.get_by_label("Title", exact=True).fill(spec.title)
    page.get_by_label("Instructions").fill(spec.instructions)
    page.get_by_label("Article text").fill(spec.articles[0].text)
    for number, requirement in enumerate(spec.requirements, 1):
        field = page.get_by_label(f"Requirement {number}", exact=True)
        if not field.count():
            press(page, "Add a requirement")
        field.fill(requirement.text)
    press(page, "Save prompt")
    follow(page, "Set for 8B")
    press(page, "Set assignment")
    return codes


def upload(page, files):
    follow(page, "Upload")
    chosen = [{"name": name, "mimeType": "", "buffer": data} for name, data in files.items()]
    page.get_by_label("Choose files").set_input_files(chosen)
    press(page, "Upload")


def suggested(page):
    return float(page.locator(".criterion .suggested input").get_attribute("value"))


def sign_in_student(page, code):
    page.goto("/code/")
    page.get_by_role("textbox").fill(code)
    press(page, "Sign in")


def check_on_a_phone(page, name):
    check_page(page, name)
    page.set_viewport_size(PHONE)


def hand_in(student, text):
    """Returns the address of the draft's review."""
    student.get_by_label("Your draft").fill(text)
    press(student, "Hand in and get feedback")
    expect(student.get_by_text("This feedback is automatic")).to_be_visible(timeout=GRADING)
    return student.url.replace("/my/drafts/", "/submissions/")


def score_and_release(teacher, score):
    review = teacher.url
    for criterion in teacher.locator(".criterion").all():
        criterion.get_by_role("radio", name=score).check()
    with teacher.expect_navigation():
        press(teacher, "Confirm")
    teacher.goto(review)
    press(teacher, "Release")
    expect(teacher.get_by_role("button", name="Take the release back")).to_be_visible()


def draft_and_revise(teacher, student):
    """A full-length essay goes from a phone to a laptop and back, twice."""
    first = (SAMPLES / "Finn O'Brien.txt").read_text(encoding="utf-8").strip()
    added = max((SAMPLES / "Grace Mensah.txt").read_text(encoding="utf-8").split("\n"), key=len)
    student.set_viewport_size(PHONE)
    student.goto("/my/1/write/")
    teacher.goto(hand_in(student, first))
    teacher.get_by_label("Your comment").fill(COMMENT)
    teacher.get_by_label("On Evidence").fill("Use a second source.")
    teacher.locator("#essay-text mark.evidence").first.select_text()
    press(teacher, "Comment on these words")
    teacher.get_by_label("Your note on").fill("Who counted this?")
    teacher.locator("#note-done").click()
    score_and_release(teacher, "2")

    student.reload()
    expect(student.locator(".level", has_text="Use a second source.")).to_be_visible()
    follow(student, "Write your next draft")
    expect(student.get_by_text(COMMENT)).to_be_visible()
    step = student.get_by_role("checkbox").first
    with student.expect_response("**/tick/"), before_script(student, "responding"):
        step.check()
    for tick in (step.uncheck, step.check):
        with student.expect_response("**/tick/"):
            tick()
    note = student.locator(".threads li", has_text="Who counted this?")
    note.locator("summary").click()
    note.get_by_role("textbox").fill("The PE teacher did.")
    note.get_by_role("button", name="Send").click()
    expect(note.get_by_role("status")).to_have_text("Sent to your teacher.")
    check_on_a_phone(student, "journey-revising")
    second_review = hand_in(student, f"{first}\n\n{added}")

    teacher.goto("/assignments/1/")
    expect(teacher.get_by_text("New replies from")).to_be_visible()
    teacher.goto("/assignments/1/checks/")
    check_page(teacher, "journey-checks")
    teacher.goto(second_review)
    expect(teacher.locator(".replies")).to_contain_text("The PE teacher did.")
    expect(teacher.locator(".earlier", has_text=COMMENT)).to_contain_text("Ticked off")
    expect(teacher.locator(".criterion").first).to_contain_text("you gave 2")
    teacher.get_by_text("Show the changes").click()
    expect(teacher.locator(".changes ins")).to_contain_text(added)
    check_on_a_phone(teacher, "journey-second-review")
    score_and_release(teacher, "3")

    student.reload()
    expect(student.locator(".since")).to_contain_text("3 out of 4; last time 2 out of 4")
    expect(student.locator(".since")).to_contain_text(re.compile(r"details from \d sources?; last"))
    check_page(student, "journey-progress")


def test_the_demo_is_graded_and_revised_and_the_api_example_runs(new_page, demo):
    url, printed = demo
    page = new_page(url)
    sign_in(page, "teacher", printed)
    for assignment, model, essays in ((1, "provisional", 10), (2, "requirements met", 8)):
        page.goto(f"/assignments/{assignment}/")
        expect(page.get_by_role("progressbar")).to_have_count(0, timeout=GRADING)
        page.reload()
        expect(page.locator("tbody").get_by_text("To review")).to_have_count(essays)
        check_page(page, f"demo-table-{assignment}")
        follow(page, "Amara Okafor")
        expect(page.locator(".criterion", has_text=model).first).to_be_visible()
        check_page(page, f"demo-review-{assignment}")

    follow(page, "Demo teacher")
    page.get_by_label("What is it for?").fill("The example")
    press(page, "Make a token")
    token = re.search(r"smk_[\w-]+", page.content())[0]
    page.goto("/api/v1/docs/")
    expect(page.get_by_text("/api/v1/prompts/").first).to_be_visible()
    check_page(page, "api")

    guide = (processes.ROOT / "docs" / "api.md").read_text(encoding="utf-8")
    example = re.findall(r"```python\n(.*?)```", guide, re.DOTALL)[0]
    environment = processes.environment(URL=url, TOKEN=token, NO_PROXY="127.0.0.1")
    output = subprocess.check_output(
        [sys.executable, "-c", example], env=environment, text=True, timeout=180
    )
    assert "Evidence: Their dams made the floods a third smaller." in output
    assert output.endswith("Released: 2.0\n")

    student = new_page(url)
    sign_in_student(student, re.search(r"code (\S+)", printed)[1])
    student.goto("/my/2/write/")
    student.get_by_role("textbox").fill("Hi Robin, I am so sorry that I missed your party.")
    press(student, "Hand in")
    expect(student.locator("mark#r1")).to_contain_text("so sorry", timeout=GRADING)
    expect(student.get_by_text("I couldn’t find this part").first).to_be_visible()
    check_page(student, "demo-automatic-feedback")
    draft_and_revise(page, student)


def test_a_class_is_uploaded_graded_reviewed_and_read(new_page, demo):
    texts = {essay.stem: essay.read_text(encoding="utf-8") for essay in ESSAYS}
    names = ["Amara Okafor", "Dev Patel", "Elif Demir", "Grace Mensah", "Kai Nguyen"]
    files = {
        "Amara Okafor.docx": docx(texts["Amara Okafor"]),
        "Dev Patel.txt": texts["Dev Patel"].encode("utf-16"),
        "Kai Nguyen.txt": b"",
        "more.csv": table(["Name", "Essay"], *([name, texts[name]] for name in names[2:4])),
    }
    url, printed = demo
    page = new_page(url)
    sign_in(page, "admin", printed)  # who has no class yet
    codes = set_task(page, DARK_SKY, names)
    upload(page, files)
    expect(page.get_by_role("progressbar")).to_be_visible()
    expect(page.get_by_role("row", name="Kai Nguyen.txt")).to_contain_text("empty")
    expect(page.get_by_role("progressbar")).to_have_count(0, timeout=GRADING)

    follow(page, "Go to the essays")
    expect(page.get_by_role("row", name="Kai Nguyen")).to_contain_text("Missing")
    follow(page, "Dev Patel")
    weak = suggested(page)
    expect(page.locator("#requirements")).not_to_contain_text("3 of 3 met")
    page.go_back()
    follow(page, "Amara Okafor")
    assert suggested(page) > weak
    expect(page.get_by_text("General scorer (provisional)")).to_be_visible()
    expect(page.locator("#essay-text mark.underlined").first).to_be_visible()
    page.locator("#essay-text mark.evidence", has_text="£45,000").first.click()
    expect(page.locator("#article-0 mark.chosen").first).to_contain_text("electricity bill")

    amara, dev = new_page(url), new_page(url)
    sign_in_student(amara, codes["Amara Okafor"])
    expect(amara.get_by_text("Handed in")).to_be_visible()

    review = page.url
    page.get_by_label("Your comment").fill(COMMENT)
    page.get_by_role("radio", name="3").check()
    press(page, "Confirm")
    expect(page.get_by_role("heading", level=1)).not_to_have_text("Amara Okafor")
    page.goto(review)
    press(page, "Release")
    expect(page.get_by_role("button", name="Take the release back")).to_be_visible()

    follow(amara, DARK_SKY.title)
    expect(amara.get_by_text(COMMENT)).to_be_visible()
    expect(amara.locator("mark.evidence").first).to_be_visible()
    check_page(amara, "journey-feedback")
    sign_in_student(dev, codes["Dev Patel"])
    submission = re.search(r"/submissions/(\d+)/", review)[1]
    assert amara.goto(f"/my/drafts/{submission}/").status == 200
    assert dev.goto(f"/my/drafts/{submission}/").status == 404
