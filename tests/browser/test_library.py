from dataclasses import replace

import pytest
from playwright.sync_api import expect

from assignments.models import Prompt
from assignments.prompts import edit_prompt
from assignments.rubrics.criteria import CriterionSpec
from grading.feedback.articles import sentences_of
from grading.models import Job, Lane, Suggestion
from grading.setup.assigning import set_main_points
from mlcore.findings import Answer
from tests.browsing import check_page
from tests.making import ARTICLE, ESSAY, SPEC, confirm, make_assessed, run_jobs

pytestmark = [pytest.mark.browser, pytest.mark.django_db(transaction=True)]


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def test_an_admin_writes_tries_publishes_and_sets_a_prompt(page_as, admin, classroom):
    classroom.teachers.add(admin)
    page = page_as(admin)
    page.on("dialog", lambda dialog: dialog.accept())
    page.goto("/prompts/")
    page.get_by_role("link", name="New prompt").click()
    page.get_by_label("Title", exact=True).fill("Should the beavers stay?")
    page.get_by_label("Instructions").fill(
        "Write to the council.\n- State your opinion\n- Say when and where the beavers returned"
    )

    file = {
        "name": "The beavers are back.txt",
        "mimeType": "text/plain",
        "buffer": ARTICLE.encode(),
    }
    page.get_by_label("Or add the text of a file").set_input_files(file)
    expect(page.get_by_text("Reading The beavers are back.txt")).to_be_visible()
    run_jobs(Lane.READING)
    expect(page.get_by_label("Article text")).to_have_value(ARTICLE)

    press(page, "Propose from the instructions")
    expect(page.get_by_label("Requirement 1", exact=True)).to_be_focused()
    press(page, "Split requirement 2")
    expect(page.get_by_label("Requirement 3", exact=True)).to_be_visible()
    press(page, "Add a requirement")
    expect(page.get_by_label("Requirement 4", exact=True)).to_be_focused()
    page.keyboard.type("Explain why you care and suggest a next step\n")
    expect(page.get_by_text("This asks for 2 things")).to_be_visible()
    page.get_by_label("Or start from").select_option(label="Holistic, 1–6")
    press(page, "Use it")
    expect(page.get_by_label("Highest")).to_have_value("6")

    page.get_by_label("Sample essay").fill(ESSAY)
    press(page, "Try the prompt")
    expect(page.get_by_text("Reading the essay")).to_be_visible()
    run_jobs(Lane.DRAFTS)
    expect(page.get_by_text("General scorer (provisional)")).to_be_visible()
    check_page(page, "prompt-editor")
    page.get_by_label("Highest").fill("8")
    expect(page.locator("#trial")).to_contain_text("Try it again")

    signed_in = page.context.cookies()
    page.context.clear_cookies(name="sessionid")
    press(page, "Save prompt")
    expect(page.get_by_text("what you typed is still here")).to_be_visible()
    page.context.add_cookies(signed_in)
    press(page, "Save prompt")
    press(page, "Publish")
    expect(page.get_by_text("Every teacher can now use")).to_be_visible()
    assert len(Prompt.objects.get().latest.requirement_list) == 4
    check_page(page, "prompt")
    page.get_by_role("link", name="Set for 8B English").click()
    check_page(page, "assign")
    press(page, "Set assignment")
    expect(page.get_by_text("is set for 8B English")).to_be_visible()
    page.goto("/prompts/")
    check_page(page, "prompts")


def test_a_teacher_reads_insights_the_scorer_and_settings(page_as, teacher, assignment):
    classroom, [article] = assignment.classroom, assignment.version.article_list
    set_main_points(assignment=assignment, points=list(sentences_of(article))[1:3])
    for number, student in enumerate([*classroom.students.all()] * 2):
        answers = (Answer(True, 0.9, 0, 32), Answer(number % 2 == 1, 0.5, 33, 60, number == 4))
        essay = make_assessed(assignment, student, suggested=1 + number % 3, answers=answers)
    confirm(essay, 3)
    Suggestion.objects.filter(assessment__current_for__counts=True).update(score_first=True)
    scorers, key = assignment.version.prompt.scorers, assignment.version.rubric[0].key
    run = {"teacher": teacher, "criterion_key": key, "examples": 120}
    scorers.create(**run, qwk=0.7, present_qwk=0.74, held_out=31)
    Job.objects.create(
        kind="train", subject=scorers.create(**run).pk, priority=1, state="running", progress=0.4
    )
    criteria = (*SPEC.criteria, CriterionSpec("Style", 1, 3))
    edit_prompt(prompt=assignment.version.prompt, spec=replace(SPEC, criteria=criteria))

    page = page_as(teacher)
    page.goto(f"/assignments/{assignment.pk}/insights/")
    check_page(page, "insights")
    page.get_by_role("link", name="1 to check").click()
    expect(page.get_by_role("link", name="Ben O'Neil")).to_be_visible()
    expect(page.get_by_role("link", name="Ana Rivera")).to_have_count(0)

    page.get_by_role("link", name="Scorer", exact=True).click()
    page.get_by_text("Paste an anchor essay").click()
    page.get_by_label("Essay", exact=True).fill("Beavers should stay, since they cut floods.")
    page.get_by_label("Use of evidence (0–4)").fill("2")
    press(page, "Add anchor")
    expect(page.get_by_role("link", name="Beavers should stay")).to_be_visible()
    check_page(page, "scorer")

    page.get_by_role("link", name="Settings", exact=True).click()
    page.get_by_label("Frogs and dragonflies").check()
    press(page, "Save main points")
    expect(page.get_by_role("checkbox", checked=True)).to_have_count(3)
    check_page(page, "assignment-settings")
