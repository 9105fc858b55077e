import time
from dataclasses import replace

import pytest
from django.urls import reverse
from playwright.sync_api import expect

from assignments.prompts import edit_prompt
from assignments.rubrics.criteria import CriterionSpec
from assignments.rubrics.shipped import RUBRICS
from grading.feedback.content import Edits, Met
from grading.models import Release, Score, Suggestion
from grading.review.services import save_edits
from grading.review.state import marking_of
from grading.setup.assigning import move_to_latest_version
from grading.submissions.services import Work, hand_in
from mlcore.findings import Answer, Flag
from tests.browsing import DESKTOP, PHONE, check_page
from tests.making import (
    ESSAY,
    SPEC,
    confirm,
    make_assessed,
    make_assignment,
    make_class,
    make_long,
    note,
)

pytestmark = pytest.mark.browser

# Emoji and a repeated sentence come before the words that get selected.
AWKWARD = f"Beavers 👩‍👩‍👧 <b>rule</b> 😀. Frogs like ponds.\n\nFrogs like ponds. {ESSAY}"

SELECT = """(paper, words) => {
  const nodes = document.createTreeWalker(paper, NodeFilter.SHOW_TEXT);
  let last;
  while (nodes.nextNode()) if (nodes.currentNode.data.includes(words)) last = nodes.currentNode;
  const at = last.data.lastIndexOf(words);
  getSelection().setBaseAndExtent(last, at, last, at + words.length);
}"""

FIRST_LETTER = """(mark) => {
  const letter = new Range();
  letter.setStart(document.createTreeWalker(mark, NodeFilter.SHOW_TEXT).nextNode(), 0);
  letter.setEnd(letter.startContainer, 1);
  const box = letter.getBoundingClientRect();
  return [box.left + 1, box.top + box.height / 2];
}"""


def press(page, name):
    page.get_by_role("button", name=name).click()


def test_a_teacher_marks_a_class_from_the_home_page(page_as, teacher):
    page = page_as(teacher)
    page.goto("/")
    check_page(page, "home-first-run")
    assignment = make_assignment(make_class(teacher, ["Ana", "Ben", "Chloé", "Dev"]))
    assignment.main_points = [[0, 0, 39], [0, 40, 94]]
    assignment.save()
    ana, ben, chloe, _ = assignment.classroom.students.all()
    essay = make_assessed(assignment, ana, AWKWARD)
    flag = Flag("repetition", "Two sentences repeat earlier ones, and count once.")
    make_assessed(assignment, ben, flags=(flag,), answers=(Answer(True, 0.5, 0, 32, True),) * 2)
    make_assessed(assignment, chloe)
    page.reload()
    check_page(page, "home")
    page.get_by_role("link", name="Start marking").click()
    page.wait_for_url("**/submissions/**")  # until its scripts have loaded

    page.locator("#e1").dblclick()
    expect(page.locator("#essay-tools")).to_be_visible()
    press(page, "Cancel")
    page.locator("#e1").click()
    expect(page.locator("#e1-source")).to_contain_class("chosen")
    page.locator("#chosen select").select_option("Quotation")
    expect(page.locator("#evidence select")).to_have_value("quotation")
    page.locator("#evidence").get_by_text("Show source").press("Enter")
    expect(page.locator("#e1-source")).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.locator("#e1")).to_be_focused()

    page.locator("#essay-text").evaluate(SELECT, "Frogs like ponds. ")
    page.get_by_role("button", name="Evidence", exact=True).click()
    expect(page.locator("#e2")).to_be_visible()
    page.locator("#article-0").evaluate(SELECT, "Frogs and dragonflies")
    press(page, "Source of E1")
    expect(page.locator("#e1-source")).to_have_text("Frogs and dragonflies")

    picker = page.locator(".essay .picker")
    picker.locator("summary").press("Enter")
    picker.get_by_label("From sentence").select_option(label="That matters to everyone.")
    picker.get_by_label("Only these words").fill("everyone")
    picker.get_by_role("button").press("Enter")
    for key in ("Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#r2")).to_have_text("everyone")
    page.get_by_role("group", name="R2").get_by_text("Partly").click()
    expect(page.get_by_label("Next step 1")).to_contain_text("You made a start")

    page.locator("#essay-text").evaluate(SELECT, "ould sta")  # whole words are taken
    press(page, "Comment on these words")
    page.get_by_label("Your note on").fill("Say why.")
    page.locator("#note-editor").get_by_text("Comment bank").click()
    press(page, "Save this one")
    press(page, "Done")
    page.locator(".marks").get_by_text("Comment bank").click()
    page.get_by_role("button", name="Say why.", exact=True).click()
    expect(page.locator("#save-state")).to_have_text("Saved")
    assert page.locator("#essay-text").text_content() == AWKWARD
    check_page(page, "review")

    page.evaluate("delete Navigator.prototype.clipboard")  # as on plain http
    press(page, "Copy feedback")
    expect(page.locator("#feedback-text")).to_contain_text("Say why.")
    page.get_by_label("Your comment").fill("Typed just before leaving.")
    page.get_by_role("link", name="Preview as the student").click()
    expect(page.locator(".feedback")).to_contain_text("Typed just before leaving.")
    check_page(page, "review-preview")
    page.get_by_role("link", name="Back to the review").click()
    page.wait_for_load_state()
    page.keyboard.type("2c")
    expect(page.get_by_role("heading", level=1)).to_have_text("Ben")

    feedback = marking_of(essay).feedback()
    assert (feedback.levels[0].score, feedback.requirements[1].met) == (2, Met.PARTLY)
    assert feedback.evidence[0].start == AWKWARD.rindex("Frogs like")
    assert AWKWARD[feedback.notes[0].start : feedback.notes[0].end] == "should stay"

    page.get_by_role("link", name="Beavers").click()
    page.get_by_text("Filter").click()
    check_page(page, "class-table")
    page.get_by_role("link", name="Accept in bulk").click()
    check_page(page, "accept")
    press(page, "Accept 1 essay")
    page.once("dialog", lambda dialog: dialog.accept())
    press(page, "Release all confirmed")
    expect(page.get_by_text("Released 2 essays")).to_be_visible()
    assert Release.objects.count() == 2
    page.get_by_role("link", name="History").click()
    check_page(page, "history")
    page.get_by_role("link", name="8B English").click()
    check_page(page, "class")


def test_any_scale_is_typed_and_nothing_typed_is_lost(page_as, classroom, teacher, outsider):
    criteria = (
        CriterionSpec("Content", 0, 4, 0.5, levels=((1, "Vague"), (3, "Specific"))),
        CriterionSpec("Language", 0, 100, teacher_only=True),
        CriterionSpec("Voice", 0, 3),
    )
    assignment = make_assignment(classroom, replace(SPEC, criteria=criteria))
    essay = make_assessed(assignment, classroom.students.first())
    page = page_as(teacher)
    page.goto(reverse("review", args=[essay.pk]))
    comment = page.get_by_label("Your comment")

    page.context.set_offline(True)
    comment.fill("Mine")
    expect(page.get_by_role("alert")).to_contain_text("Not saved yet")
    save_edits(submission=essay, by=outsider, edits=Edits(annotations=(note("Theirs", 0, 7),)))
    page.context.set_offline(False)
    press(page, "Try again")
    expect(page.get_by_role("alert")).to_contain_text("Outsider changed this review")
    expect(comment).to_have_value("Mine")
    check_page(page, "review-conflict")
    with page.expect_navigation():
        press(page, "Save my changes on top")
    expect(page.locator("#notes")).to_contain_text("Theirs")

    page.get_by_text("Keyboard shortcuts").click()
    comment.fill("Mine, and more")
    with page.expect_navigation():
        press(page, "Turn single-key shortcuts off")
    expect(comment).to_have_value("Mine, and more")
    page.keyboard.type("1")
    expect(page.locator(".criterion input:checked").first).to_have_value("3")
    page.get_by_text("Keyboard shortcuts").click()
    with page.expect_navigation():
        press(page, "Turn single-key shortcuts on")

    page.keyboard.type("c")
    expect(page.get_by_role("spinbutton")).to_be_focused()  # it has no score yet
    page.reload()
    chosen = page.locator(".criterion input:checked")
    page.keyboard.type("3.4c")
    expect(page.get_by_text("3.4 is not on this scale")).to_be_visible()
    expect(chosen).to_have_count(1)  # only the last criterion's suggestion
    page.keyboard.type("2.58")  # the refused confirmation has gone back to the first criterion
    page.wait_for_timeout(1300)
    page.keyboard.type("510")
    expect(page.get_by_text("10 is not on this scale")).to_be_visible()
    expect(chosen).to_have_count(1)
    page.keyboard.press("Backspace")

    def drop_confirmations(route):
        time.sleep(0.2)
        route.abort() if '"scores"' in route.request.post_data else route.continue_()

    page.route("**/save/", drop_confirmations)
    page.keyboard.type("0c3")  # the 3 is for the next essay, on a slow network
    expect(page.get_by_role("alert")).to_contain_text("Not confirmed yet")
    page.unroute("**/save/")
    press(page, "Try again")
    expect(page.get_by_text("That was the last essay")).to_be_visible()
    assert list(Score.objects.order_by("pk").values_list("value", flat=True)) == [2.5, 85, 0]


def test_releasing_saves_first_and_a_new_prompt_version_loses_no_typing(
    page_as, submission, teacher
):
    confirm(submission)
    page = page_as(teacher)
    page.goto(reverse("review", args=[submission.pk]))
    comment = page.get_by_label("Your comment")
    comment.fill("Typed just before releasing.")
    press(page, "Release")
    expect(page.get_by_text("Released. The student")).to_be_visible()
    assert Release.objects.get().snapshot["comment"] == "Typed just before releasing."

    assignment = submission.assignment
    second = make_assessed(assignment, submission.student)
    page.goto(reverse("review", args=[second.pk]))
    spec = replace(SPEC, criteria=(replace(SPEC.criteria[0], maximum=6),))
    edit_prompt(prompt=assignment.version.prompt, spec=spec)
    move_to_latest_version(assignment=assignment, by=teacher)
    comment.fill("Typed under the old rubric.")
    page.locator(".scale input[value='1']").click()
    expect(page.get_by_text("new version of its prompt").first).to_be_visible()
    expect(comment).to_have_value("Typed under the old rubric.")
    expect(page.locator(".scale label")).to_have_count(7)
    check_page(page, "review-other-draft")


def test_the_table_follows_the_grading(page_as, assignment, students, teacher):
    hand_in(assignment=assignment, student=students[1], work=Work(ESSAY))
    page = page_as(teacher)
    page.goto(reverse("assignment", args=[assignment.pk]))
    row = page.get_by_role("row", name=students[1].name)
    expect(row).to_contain_text("Being graded")
    make_assessed(assignment, students[1])
    expect(row).to_contain_text("likely 2–3")


def test_a_share_of_requirements_follows_the_teachers_verdicts(page_as, teacher, classroom):
    assignment = make_assignment(classroom, replace(SPEC, criteria=RUBRICS["exam"].criteria[:1]))
    essay = make_assessed(assignment, classroom.students.first())
    Suggestion.objects.update(model="requirements")
    page = page_as(teacher)
    page.goto(reverse("review", args=[essay.pk]))
    page.get_by_role("group", name="R2").get_by_text("Met", exact=True).click()
    expect(page.locator(".scale .suggested input")).to_have_value("5")
    check_page(page, "review-share")
    page.keyboard.type("c")
    expect(page.locator(".essays .given")).to_have_text("5")


def test_a_long_essay_is_read_in_layers_and_keeps_its_place(page_as, assignment, students, teacher):
    essay = make_long(assignment, students[0])
    page = page_as(teacher)
    page.goto(reverse("review", args=[essay.pk]))
    evidence, pane, unpainted = page.locator("#e2"), page.locator(".essay"), "rgba(0, 0, 0, 0)"
    expect(page.locator("#r1")).to_have_css("border-bottom-width", "3px")
    expect(page.locator("#r2")).to_have_css("border-bottom-width", "0px")  # a whole paragraph
    page.get_by_label("Argument").check()
    page.reload()
    expect(page.get_by_label("Evidence", exact=True)).not_to_be_checked()
    expect(evidence).to_have_css("background-color", unpainted)
    page.locator("#evidence .finding").first.click()
    expect(evidence).not_to_have_css("background-color", unpainted)
    expect(page.locator("#layers :checked")).to_have_count(2)
    page.keyboard.press("j")
    expect(evidence).to_be_focused()

    pane.evaluate("pane => pane.scrollTop = 0")
    for mark in (evidence, page.locator("#e1"), page.locator("#e3")):
        x, y = mark.evaluate(FIRST_LETTER)
        page.mouse.move(x, y)
        page.mouse.down()
        page.mouse.move(x + 60, y, steps=3)
        page.mouse.up()
        selected = page.evaluate("getSelection().toString()")
        assert selected and mark.text_content().startswith(selected)
    for size in (DESKTOP, PHONE):
        page.set_viewport_size(size)
        page.locator("#e1").select_text()
        before = page.locator("#essay-text").bounding_box()["y"]
        page.get_by_role("button", name="Comment on these words").press("Enter")
        expect(page.get_by_label("Your note on")).to_be_focused()
        page.keyboard.type("Why?")
        expect(page.locator("#save-state")).to_have_text("Saved")
        assert page.locator("#essay-text").bounding_box()["y"] == before
        page.locator("#note-done").press("Enter")

    strength = page.get_by_label("One strength")
    strength.fill("My own praise.")
    press(page, "Write them afresh")
    expect(strength).not_to_have_value("My own praise.")
    page.get_by_role("button", name="Undo", exact=True).click()
    expect(strength).to_have_value("My own praise.")
    check_page(page, "review-long")
