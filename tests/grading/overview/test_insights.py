from dataclasses import replace

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from assignments.prompts import ArticleSpec
from assignments.rubrics.criteria import CriterionSpec
from grading.feedback.articles import sentences_of
from grading.feedback.content import Edits, Met
from grading.review.services import save_edits
from grading.setup.assigning import set_main_points
from grading.students.accommodations import set_waivers
from tests.making import ESSAY, SPEC, confirm, make_assessed, make_assignment


def insights(client, assignment):
    return client.get(reverse("insights", args=[assignment.pk]))


def who(groups):
    return {group.label: set(group.students) for group in groups if group.students}


def test_with_no_essays_it_says_what_to_do(owner_client, assignment):
    make_assessed(assignment, None)
    assert "Upload the class’s essays" in insights(owner_client, assignment).text


@pytest.mark.parametrize(
    ("scale", "scores", "labels"),
    [
        ((0, 4), (0, 4), ("0", "4")),
        ((1, 4, 0.5), (1.5, 4), ("1.5", "4")),
        ((0, 100), (19, 100), ("10–19", "90–100")),
        ((0, 25), (2, 25), ("0–2", "24–25")),
    ],
)
def test_a_confirmed_score_replaces_the_suggestion(
    owner_client, classroom, students, scale, scores, labels
):
    assignment = make_assignment(classroom, replace(SPEC, criteria=(CriterionSpec("A", *scale),)))
    students[2].machine_scores = False
    students[2].save()
    essays = [make_assessed(assignment, student, suggested=scores[0]) for student in students]
    confirm(essays[1], scores[1])
    [(_, columns)] = insights(owner_client, assignment).context["scores"]
    assert who(column.everyone for column in columns) == {
        labels[0]: {students[0].pk},
        labels[1]: {students[1].pk},
    }
    assert [column.confirmed for column in columns if column.everyone.students] == [0, 100]


@pytest.mark.services
def test_requirements_follow_corrections_and_waivers(owner_client, assignment, students, teacher):
    ana, ben, chloe = students
    essays = [make_assessed(assignment, student) for student in students]
    key = assignment.version.requirement_list[1].key
    save_edits(submission=essays[0], by=teacher, edits=Edits(verdicts={key: Met.PARTLY}))
    set_waivers(assignment=assignment, student=ben, keys=[key])
    page = insights(owner_client, assignment)
    bar = page.context["requirements"][1][1]
    assert who(bar) == {"partly met": {ana.pk}, "waived": {ben.pk}, "missing": {chloe.pk}}
    assert page.context["grid"][0][0] == essays[2]

    link = reverse("assignment", args=[assignment.pk]) + f"?students={chloe.pk}"
    assert f'href="{link}">1 missing' in page.text
    table = owner_client.get(link).text
    assert chloe.name in table
    assert ana.name not in table


def test_the_article_is_shaded_and_unused_points_named(owner_client, assignment, students):
    [article] = assignment.version.article_list
    _, dams, farmers, _ = sentences = sentences_of(article)
    set_main_points(assignment=assignment, points=[dams, farmers])
    for student in students[:2]:
        make_assessed(assignment, student)
    make_assessed(assignment, students[2], evidence=())
    page = insights(owner_client, assignment)
    [(_, drawn)] = page.context["articles"]
    assert "".join(each.before + each.users.label for each in drawn) == article.text
    assert who(each.users for each in drawn) == {sentences[dams]: {s.pk for s in students[:2]}}
    assert [point.uses for point in page.context["points"]] == [0, 2]
    assert "Nobody used this</span> Farmers lost" in page.text


def test_the_latest_draft_is_compared_with_the_first(owner_client, assignment, students):
    ana, ben, chloe = students
    make_assessed(assignment, ana, evidence=())
    for student in (ana, ben, ben, chloe):
        make_assessed(assignment, student)
    make_assessed(assignment, ben, ESSAY + " Thanks.", evidence=())
    context = insights(owner_client, assignment).context
    assert context["count"] == 3
    assert {name: who(bar) for name, bar in context["drafts"].items()} == {
        "Requirements met": {"the same": {ana.pk, ben.pk}},
        "Pieces of evidence": {"with more": {ana.pk}, "with fewer": {ben.pk}},
        "Words": {"with more": {ben.pk}, "the same": {ana.pk}},
    }


def test_markup_in_an_article_stays_text(owner_client, classroom, students):
    spec = replace(SPEC, articles=(ArticleSpec("<i>One</i> here. <i>Two</i> there."),))
    assignment = make_assignment(classroom, spec)
    make_assessed(assignment, students[0])
    assert "<i>" not in insights(owner_client, assignment).text


@pytest.mark.parametrize("route", ["insights", "scorer", "assignment-settings"])
def test_queries_do_not_grow_with_the_class(owner_client, assignment, classroom, route):
    counts = []
    for more in (1, 4):
        for number in range(more):
            student = classroom.students.create(name=f"Student {more}-{number}")
            for author in (student, student, None):
                confirm(make_assessed(assignment, author))
        with CaptureQueriesContext(connection) as queries:
            assert owner_client.get(reverse(route, args=[assignment.pk])).status_code == 200
        counts.append(len(queries))
    assert counts[0] == counts[1]
