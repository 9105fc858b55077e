import re
from html import unescape

import pytest
from django.urls import reverse

from grading.models import CopyNotice, Release, Score, Suggestion
from grading.overview.counts import tallies
from grading.queue import claiming
from grading.review.state import marking_of
from mlcore.findings import Answer, Flag
from tests.making import ESSAY, confirm, make_assessed, make_assignment, make_class

pytestmark = pytest.mark.services


@pytest.fixture
def assignment(teacher):
    return make_assignment(make_class(teacher, names=["Ana", "ben", "Cy", "Di", "Ed <b>"]))


@pytest.fixture
def essays(assignment):
    """Ana is confirmed, Ben flagged and late, Cy complete and opened, Di excused, Ed missing."""
    who = {student.name: student for student in assignment.classroom.students.all()}
    ana = make_assessed(assignment, who["Ana"])
    confirm(ana, 0)
    ben = make_assessed(assignment, who["ben"], "Too short.", 1, flags=(Flag("too_short", "Hm."),))
    ben.late = True
    ben.save()
    cy = make_assessed(assignment, who["Cy"], ESSAY * 2, 4, answers=(Answer(True, 0.9, 0, 5),) * 2)
    cy.opened_at = cy.created_at
    cy.save()
    assignment.excusals.create(student=who["Di"])
    return ana, ben, cy


@pytest.fixture
def table(owner_client, assignment):
    return lambda query="": owner_client.get(
        f"{reverse('assignment', args=[assignment.pk])}?{query}"
    )


def initials(page):
    return "".join(row.name[0].upper() for row in page.context["rows"])


def test_sorting_and_filtering(table, essays, assignment):
    first, second = (requirement.key for requirement in assignment.version.requirement_list)
    expected = {
        "": "ABCDE",
        "sort=-name": "EDCBA",
        "sort=-score0": "CBADE",
        "sort=words": "BACDE",
        "sort=status": "BCAED",
        "sort=-flags": "BACDE",
        "sort=unmet": "CABDE",
        "status=to-review": "BC",
        "status=confirmed": "A",
        "status=late": "B",
        "status=missing": "E",
        "status=excused": "D",
        "status=unopened": "AB",
        "score_to=0": "A",
        "score_from=1&score_to=3.5": "B",
        "words_from=10": "AC",
        "flag=any": "B",
        "flag=repetition": "",
        f"unmet={first}": "",
        f"unmet={second}&status=to-review": "B",
        f"students={essays[0].student_id},{essays[2].student_id}": "AC",
    }
    assert {query: initials(table(query)) for query in expected} == expected


@pytest.mark.parametrize("query", ["sort=x", "students=1,,x", "score_to=nan", "criterion=7"])
def test_a_bad_filter_is_named_and_the_rest_apply(table, essays, query):
    page = table(f"{query}&status=late")
    assert "was left out" in page.text
    assert initials(page) == "B"


def test_what_the_rows_say(table, essays, assignment):
    ana, ben, cy = essays
    make_assessed(assignment, ana.student)
    CopyNotice.objects.create(submission=cy, other=ben, share=0.6)
    cy.revisions.update(ocr=True)
    Suggestion.objects.filter(assessment__current_for=cy).update(score_first=True)
    page = table().text
    for words in (
        *("likely 3–4", "General scorer (provisional)", "Score first", "Very short"),
        *("Newer draft, not counted", "Like a classmate’s", "Read from a picture", "Ed &lt;b&gt;"),
    ):
        assert words in page
    assert initials(table("flag=near-copy")) == initials(table("status=first")) == "C"


def test_a_moved_students_essay_and_the_anchors_can_be_found(table, essays, assignment, teacher):
    essays[0].student.classroom = make_class(teacher, names=())
    essays[0].student.save()
    anchor = make_assessed(assignment, None)
    assert initials(table()) == "ABCDE"
    assert [row.marking.submission for row in table("status=anchors").context["rows"]] == [anchor]


def test_hiding_names_and_suggestions(owner_client, table, essays, assignment):
    owner_client.post(reverse("preferences"), {"hide_names": "on"})
    owner_client.post(reverse("preferences"), {"hide_suggestions": "on"})
    assert "Ana" not in table().text and "likely" not in table().text
    assert table("score_from=1").context["rows"] == []
    assert len({row.name for row in table().context["rows"]}) == 5
    Suggestion.objects.update(score_first=True)
    claiming.enqueue("assess", essays[0].pk, assignment=assignment)
    claiming.fail(assignment.jobs.filter(subject=essays[0].pk), "It broke.")
    for route in ("assignment", "history", "accept", "insights", "scorer", "progress"):
        text = owner_client.get(reverse(route, args=[assignment.pk])).text
        assert re.findall(r"\b(?:Ana|ben|Cy)\b", text) == [], route


def test_buttons_come_back_to_the_filtered_table_and_to_no_other_site(owner_client):
    for back, expected in {"/a/?status=late": "/a/?status=late", "//example.org/": "/"}.items():
        assert owner_client.post(reverse("preferences"), {"back": back}).url == expected


def test_excusing(owner_client, table, essays, assignment):
    url = reverse("excuse", args=[assignment.pk, assignment.classroom.students.get(name="Di").pk])
    owner_client.post(url, {"excused": "off"})
    assert initials(table("status=missing")) == "DE"
    owner_client.post(url, {"excused": "on"})
    assert initials(table("status=missing")) == "E"


def test_bulk_acceptance_says_who_is_left_out(owner_client, essays, assignment):
    url = reverse("accept", args=[assignment.pk])
    page = owner_client.get(url)
    assert [(name, why) for name, _, why in page.context["left_out"]] == [("ben", "flagged")]
    owner_client.post(url, {"offers": page.context["offers"]})
    assert Score.objects.filter(how="bulk").get().review.submission == essays[2]


def test_bulk_acceptance_takes_only_what_the_teacher_saw(owner_client, essays, assignment):
    url = reverse("accept", args=[assignment.pk])
    offers = owner_client.get(url).context["offers"]
    Suggestion.objects.update(score=3)
    assert "changed while you" in owner_client.post(url, {"offers": offers}, follow=True).text
    assert not marking_of(essays[2]).confirmed


def test_releasing_and_taking_back_are_in_the_history(owner_client, essays, assignment):
    ana, ben, _ = essays

    def post(route, pk, **seen):
        return owner_client.post(reverse(route, args=[pk]), seen, follow=True).text

    assert "Confirm a score" in post("release", ben.pk, version=marking_of(ben).version)
    confirm(ben)
    offers = owner_client.get(reverse("assignment", args=[assignment.pk])).context["offers"]
    assert "Released 2 essays" in post("release-all", assignment.pk, offers=offers)
    post("withdraw", ana.pk, version=marking_of(ana).version)
    assert Release.objects.get().submission == ben
    releases = owner_client.get(reverse("assignment", args=[assignment.pk])).context["releases"]
    assert "Took back 1 release." in post("withdraw-all", assignment.pk, releases=releases)

    lines = owner_client.get(reverse("history", args=[assignment.pk])).context["lines"]
    assert [(name, event.description, event.by.name) for name, event in lines[:3]] == [
        ("Ana", "Use of evidence: 0 confirmed", "Owner"),
        ("Ana", "Released: Use of evidence 0", "Owner"),
        ("Ana", "Release taken back", "Owner"),
    ]


def test_a_long_table_is_sorted_whole_and_then_shown_a_page_at_a_time(table, essays, monkeypatch):
    monkeypatch.setattr("grading.overview.views.class_table.ROWS_A_PAGE", 2)
    assert [initials(table(f"sort=-name&page={n}")) for n in (1, 2, 3, 99)] == [
        "ED",
        "CB",
        "A",
        "A",
    ]
    second = table("sort=-name&page=2").text
    assert 'href="?sort=-name&amp;page=3"' in second
    assert 'href="?sort=words"' in second  # a new order starts on its first page
    assert "<strong>3</strong> of 5 handed in" in second


def test_near_copies_count_as_flagged(owner_client, assignment, students):
    one, other, _ = (make_assessed(assignment, student) for student in students)
    for pair in ((one, other), (other, one)):
        CopyNotice.objects.create(submission=pair[0], other=pair[1], share=0.9)
    assert tallies([assignment])[0].flagged == 2
    table = owner_client.get(reverse("assignment", args=[assignment.pk]), {"flag": "any"})
    assert [row.marking.submission for row in table.context["rows"]] == [one, other]


def test_names_are_in_one_order_and_namesakes_are_told_apart(visit, teacher):
    classroom = make_class(teacher, ["Zoe", "Émile", "de Souza", "Fay", "Fay"])
    classroom.students.filter(pk=classroom.students.latest("pk").pk).update(username="fay2")
    rows = visit("assignment", make_assignment(classroom)).context["rows"]
    assert [row.name for row in rows] == ["de Souza", "Émile", "Fay (no. 1)", "Fay (fay2)", "Zoe"]
    grid = visit("class", classroom).context["grid"]
    assert [student.pk for student, _ in grid] == [row.student_id for row in rows]


def test_next_follows_the_tables_filters_and_order(owner_client, table, essays):
    _, ben, cy = essays
    listed = table("status=to-review&sort=-name")
    [start] = re.findall(r'href="([^"]+)">Review 2 essays in this list', listed.text)
    walk = owner_client.get(unescape(start), follow=True).context["walk"]
    assert (walk.submission, walk.total, walk.previous) == (cy, 2, "")
    confirm(cy)  # it leaves the filter, and keeps its place in the list
    after = owner_client.get(walk.next).context["walk"]
    assert (after.submission, after.position, after.left, after.next) == (ben, 2, 1, "")
    scores = {ben.assignment.version.rubric[0].key: 2}
    body = {"version": 0, "confirm": {"scores": scores}}
    saved = owner_client.post(walk.route.to(ben.pk, "review-save"), body, "application/json")
    assert saved.json()["next"] == listed.wsgi_request.get_full_path()
