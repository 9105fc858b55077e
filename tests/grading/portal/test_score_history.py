from dataclasses import replace

import pytest
from django.urls import reverse

from assignments.rubrics.criteria import CriterionSpec
from grading.review.services import release
from tests.making import SPEC, confirm, make_assessed, make_assignment, student_user

pytestmark = pytest.mark.services


def test_a_student_and_their_teacher_see_the_same_charts(
    client, visit, classroom, students, teacher
):
    ana, ben, _ = students
    rubrics = {
        "First": (CriterionSpec("Claim", 1, 4), CriterionSpec("Evidence", 1, 4)),
        "Second": (CriterionSpec("claim", 0, 10),),
        "Unreleased": SPEC.criteria,
    }
    for title, criteria in rubrics.items():
        assignment = make_assignment(classroom, replace(SPEC, criteria=criteria), title=title)
        for student, score in ((ana, 3), (ben, 1)):
            confirm(essay := make_assessed(assignment, student), score)
            if title != "Unreleased":
                release(submission=essay, by=teacher)
    assert "<strong>6 of 8</strong>" in visit("class", classroom).text
    charts = visit("student", ana).context["charts"]
    assert {c.name: [(b.label, str(b.score), b.percent) for b in c.bars] for c in charts} == {
        "Total": [("First", "6 of 8", 75), ("Second", "3 of 10", 30)],
        "Claim": [("First", "3 of 4", 75), ("Second", "3 of 10", 30)],
        "Evidence": [("First", "3 of 4", 75)],
    }
    client.force_login(student_user(ana))
    page = client.get(reverse("my-progress"))
    assert page.context["charts"] == charts and "Down from last time" in page.text
