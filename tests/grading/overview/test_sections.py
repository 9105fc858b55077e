"""One assignment for several classes."""

import csv
import io
import re

import pypdfium2
import pytest
from django.urls import reverse

from assignments.models import Assignment
from assignments.prompts import create_prompt
from grading.models import Release
from grading.setup.assigning import reuse
from tests.making import SPEC, confirm, make_assessed, make_class


@pytest.fixture
def sections(visit, teacher):
    """Ana and Cy are in 8A, and Ben is in 8B."""
    a, b = make_class(teacher, ["Ana", "Cy"], "8A"), make_class(teacher, ["Ben"], "8B")
    prompt = create_prompt(owner=teacher, spec=SPEC)
    page = visit("assign", a, prompt=prompt.pk, also_for=[b.pk], student_drafts=2)
    assert "is set for 8A and 8B" in page.text
    return a.assignments.get(), b.assignments.get()


@pytest.fixture
def essays(sections):
    return [make_assessed(s, who) for s in sections for who in s.classroom.students.all()]


def of_all(route, assignment):
    return reverse(route, args=[assignment.pk]) + "?sections=all"


def names(page):
    return [row.name for row in page.context["rows"]]


@pytest.mark.services
def test_sections_are_marked_and_released_together(owner_client, visit, sections, essays):
    first, second = sections
    ana, cy, ben = essays
    assert (second.version, second.student_drafts) == (first.version, 2)
    assert names(visit("assignment", first)) == ["Ana", "Cy"]
    assert names(owner_client.get(of_all("assignment", second))) == ["Ana", "Ben", "Cy"]
    start = reverse("review-from-table", args=[first.pk, ana.pk]) + "?sections=all"
    walk = owner_client.get(start, follow=True).context["walk"]
    assert (walk.left, walk.onward()) == (3, walk.route.to(ben.pk))

    offers = owner_client.get(of_all("accept", first)).context["offers"]
    table = owner_client.post(of_all("accept", first), {"offers": offers}, follow=True)
    owner_client.post(of_all("release-all", first), {"offers": table.context["offers"]})
    assert Release.objects.count() == 3
    seen = {"releases": owner_client.get(of_all("assignment", first)).context["releases"]}
    owner_client.post(reverse("withdraw-all", args=[second.pk]), seen)
    assert {release.submission for release in Release.objects.all()} == {ana, cy}
    owner_client.post(of_all("withdraw-all", second), seen)
    assert not Release.objects.exists()


@pytest.mark.services
def test_insights_and_exports_cover_all_sections(owner_client, sections, essays):
    first, second = sections
    page = owner_client.get(of_all("insights", first)).context
    link = page["table_with"] + page["problems"][0].group.query
    assert page["count"] == len(names(owner_client.get(link))) == 3

    Assignment.objects.filter(pk=second.pk).update(points_possible=20)
    for essay in (essays[0], essays[2]):
        confirm(essay)
    sheet = owner_client.get(of_all("grades-csv", first)).content.decode("utf-8-sig")
    rows = csv.DictReader(io.StringIO(sheet))
    assert [(r["Class"], r["Student"], r["Grade"], r["Out of"]) for r in rows] == [
        ("8A", "Ana", "75", "100"),
        ("8A", "Cy", "", "100"),
        ("8B", "Ben", "15", "20"),
    ]
    pdf = pypdfium2.PdfDocument(owner_client.get(of_all("feedback-pdf", first)).content)
    pages = [page.get_textpage().get_text_range() for page in pdf]
    assert "8A" in pages[0] and "Ben" in pages[-1] and "8B" in pages[-1]


def test_a_co_teacher_sees_only_their_own_sections(client, sections, essays, outsider):
    sections[1].classroom.teachers.add(outsider)
    client.force_login(outsider)
    for route in ("assignment", "insights", "accept", "checks", "hand-back", "grades-csv"):
        text = client.get(of_all(route, sections[1])).text
        assert "Ana" not in text and not re.search(r"\b8A\b", text), route


def test_a_class_joins_later_only_if_asked(owner_client, visit, sections, teacher, outsider):
    first = sections[0]
    reuse(assignment=first, classroom=make_class(teacher, ["Di"], "Next year"), by=teacher)
    late = make_class(teacher, ["Ed"], "8C")
    visit("assignment-reuse", first, classroom=late.pk, together="on")
    assert names(owner_client.get(of_all("assignment", first))) == ["Ana", "Ben", "Cy", "Ed"]
    theirs = {"prompt": first.version.prompt_id, "also_for": make_class(outsider).pk}
    assert "Select a valid choice" in visit("assign", late, student_drafts=0, **theirs).text
