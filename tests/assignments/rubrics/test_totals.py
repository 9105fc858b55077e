from dataclasses import replace
from importlib import import_module

import pytest
from django.apps import apps
from django.urls import reverse

from assignments.models import Criterion
from assignments.prompts import PromptSpec, create_prompt
from assignments.rubrics.criteria import CriterionSpec
from assignments.rubrics.totals import total
from grading.exports.gradebooks import class_rows
from grading.exports.grades import overall
from grading.feedback.plain_text import feedback_text
from grading.review.services import release
from grading.review.state import marking_of
from mlcore.task import Basis
from tests import making


@pytest.mark.parametrize(
    ("parts", "counted"),
    [
        ([(1, 4, 1, 3), (1, 4, 1, 2)], "5 of 8"),
        ([(1, 4, 2, 3), (1, 4, 1, 2)], "8 of 12"),
        ([(0, 10, 1, 9), (0, 5, 1, 3)], "12 of 15"),
        ([(1, 4, 60, 3), (0, 10, 40, 5)], "65 of 100"),
        ([(1, 4, 3, 4), (0, 10, 1, 2)], "80 of 100"),
        ([(1, 4, 8, 3), (0, 10, 10, 5)], "11 of 18"),
        ([(1, 4, 0.75, 4), (1, 4, 0.25, 2)], "87.5 of 100"),
        ([(0, 3, 33, 3)] * 3, "100 of 100"),
        ([(1, 4, 1, 3), (1, 4, 0, 1)], "3 of 4"),
    ],
)
def test_the_total_is_as_a_teacher_counts_it(parts, counted):
    rubric = [CriterionSpec("", low, high, weight=weight) for low, high, weight, _ in parts]
    assert str(total(rubric, [part[-1] for part in parts])) == counted


def test_upgrading_proposes_traits_and_moves_no_grade(teacher):
    criteria = (
        CriterionSpec("Thesis", 0, 10),
        CriterionSpec("Mechanics", 0, 5, basis=Basis.OTHER),
        CriterionSpec("Effort", 0, 2, basis=Basis.OTHER),
    )
    create_prompt(owner=teacher, spec=PromptSpec("Old", "Write.", criteria))
    import_module("assignments.migrations.0003_propose_traits").propose(apps, None)
    rubric = list(Criterion.objects.all())
    assert [(c.trait, c.waits) for c in rubric] == [
        ("claim", False),
        ("conventions", False),
        ("", True),
    ]
    scores = dict(zip((c.key for c in rubric), (10, 0, 1), strict=True))
    assert overall(rubric, scores) == (100 + 0 + 50) / 3


def test_the_total_is_on_every_page_and_export(classroom, students, teacher, owner_client):
    criteria = (CriterionSpec("Claim", 0, 10), CriterionSpec("Grammar", 0, 5))
    assignment = making.make_assignment(classroom, replace(making.SPEC, criteria=criteria))
    essay = making.make_assessed(assignment, students[0], suggested=4)
    assert "8 of 15" in owner_client.get(reverse("assignment", args=[assignment.pk])).text

    making.confirm(essay, 3)
    release(submission=essay, by=teacher)
    assert "Total: 6 of 15" in feedback_text(marking_of(essay).feedback())
    row = dict(zip(*class_rows(assignment)[:2], strict=True))
    assert (row["Total (out of 15)"], row["Grade (out of 100)"]) == (6, 40)
    for page, pk in (("assignment", assignment.pk), ("student", students[0].pk)):
        assert "6 of 15" in owner_client.get(reverse(page, args=[pk])).text
    owner_client.force_login(making.student_user(students[0]))
    assert "6 of 15" in owner_client.get(reverse("my-assignment", args=[assignment.pk])).text
