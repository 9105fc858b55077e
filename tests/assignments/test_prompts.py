from dataclasses import replace

import pytest

from accounts.errors import Refused
from assignments.changes import changes
from assignments.prompts import RequirementSpec, checked, edit_prompt, spec_of
from assignments.rubrics.criteria import CriterionSpec
from assignments.rubrics.shipped import RUBRICS
from mlcore.task import Basis
from tests.making import SPEC

pytestmark = pytest.mark.services


@pytest.mark.parametrize(
    ("criteria", "reason"),
    [
        ([], "at least one criterion"),
        ([CriterionSpec("A", 4, 4)], "must be above the lowest"),
        ([CriterionSpec("A", 0, 4, 0)], "Steps of 0"),
        ([CriterionSpec("A", 0, 4, 3)], "Steps of 3"),
        ([CriterionSpec("A", 0, 4, 1e-320)], "steps of 0.01 or more"),
        ([CriterionSpec("A", -1e308, 1e308)], "go up to 10,000"),
        ([CriterionSpec("A", 0, float("nan"))], "ordinary numbers"),
        ([CriterionSpec("A", 0, 4, weight=float("nan"))], "weight must be"),
        ([CriterionSpec("A", 0, 4, weight=0)], "weight above zero"),
        ([CriterionSpec("A", 0, 4, levels=((5, "x"),))], "5 is not on the scale"),
        ([CriterionSpec("A", 0, 4, levels=((1, "x"), (1, "y")))], "described twice"),
        ([CriterionSpec("A", 0, 4), CriterionSpec("a", 0, 4)], "Two criteria"),
        ([CriterionSpec("A", 0, 4, basis=Basis.REQUIREMENTS)], "there are none"),
    ],
)
def test_a_rubric_that_cannot_work_is_refused(criteria, reason):
    with pytest.raises(Refused, match=reason):
        checked(replace(SPEC, requirements=(), criteria=tuple(criteria)))


@pytest.mark.parametrize("rubric", RUBRICS.values(), ids=RUBRICS)
def test_every_template_is_a_valid_rubric(rubric):
    assert checked(replace(SPEC, criteria=rubric.criteria)).criteria == rubric.criteria


def test_with_no_submissions_an_edit_replaces_the_version(assignment):
    prompt = assignment.version.prompt
    version = edit_prompt(prompt=prompt, spec=replace(SPEC, instructions="Changed."))
    assignment.refresh_from_db()
    assert (assignment.version, version.number, prompt.versions.count()) == (version, 1, 1)


def test_a_new_title_alone_makes_no_version(submission):
    old = submission.assignment.version
    assert edit_prompt(prompt=old.prompt, spec=replace(SPEC, title="Otters")) == old


def test_changes_between_versions_are_named(submission):
    old = submission.assignment.version
    spec = spec_of(old)
    requirements = (
        replace(spec.requirements[0], text="Say what you think"),
        RequirementSpec("Sign"),
    )
    spec = replace(
        spec, requirements=requirements, criteria=(replace(spec.criteria[0], maximum=6),)
    )
    assert list(changes(old, edit_prompt(prompt=old.prompt, spec=spec))) == [
        "Reworded requirement: Say what you think",
        "New requirement: Sign",
        "Removed requirement: Give a counterargument",
        "New criterion: Use of evidence, 0–6",
        "Removed criterion: Use of evidence, 0–4",
    ]
