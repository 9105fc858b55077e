"""Whose scores move which suggestions, with the real models."""

from dataclasses import replace

import pytest
from django.urls import reverse

from assignments.prompts import RequirementSpec
from assignments.rubrics.criteria import CriterionSpec
from grading.calibration.status import ScorerStatus
from grading.feedback.content import Edits, Met
from grading.intake.reassign import move_submission
from grading.models import Score, Suggestion
from grading.review.services import save_edits
from grading.review.state import marking_of
from grading.scorers.learners import LatestScores, Learner
from grading.setup.assigning import assign
from grading.students.accommodations import set_machine_scores, set_waivers
from grading.submissions.services import Work, hand_in
from mlcore.assessor import Assessor
from mlcore.task import Basis, RequirementKind, Trait
from tests.making import ESSAY, SPEC, confirm, make_assessed, make_assignment, make_class, run_jobs

ESSAYS = (
    ESSAY,
    "In my opinion beavers are good. Frogs and dragonflies breed in their ponds, so nature gains.",
    "I believe they must stay because the dams slow the river down and there is less flooding.",
)
UNCHECKED = replace(SPEC, requirements=())  # spares loading the reader
OPINION = RequirementSpec("State your opinion", kind=RequirementKind.CONTENT)  # the reader decides


def graded(assignment, count=3):
    students = assignment.classroom.students.all()
    essays = [
        hand_in(assignment=assignment, student=student, work=Work(text))
        for student, text in zip(students, ESSAYS[:count], strict=False)
    ]
    run_jobs()
    return essays


def suggestion(submission):
    [only] = marking_of(submission).suggestions.values()
    return only.model, only.raw_score


def test_a_confirmed_score_moves_unreviewed_suggestions_only(classroom):
    scored, accepted, unreviewed = essays = graded(make_assignment(classroom, UNCHECKED))
    before = {essay: suggestion(essay) for essay in essays}
    confirm(accepted, 4, how=Score.How.BULK)
    run_jobs()
    assert suggestion(unreviewed) == before[unreviewed]

    confirm(scored, 4)
    run_jobs()
    model, raw_score = suggestion(unreviewed)
    assert (before[unreviewed][0], model) == ("general", "adapted")
    assert raw_score > before[unreviewed][1]
    assert (suggestion(scored), suggestion(accepted)) == (before[scored], before[accepted])


def test_a_score_is_worked_out_again_only_when_its_inputs_change(classroom, monkeypatch):
    suggest, asked = Assessor.suggest, []

    def counting(self, task, criterion, findings, *rest):
        asked.extend(one.text for one in findings)
        return suggest(self, task, criterion, findings, *rest)

    monkeypatch.setattr(Assessor, "suggest", counting)
    essays = graded(make_assignment(classroom, UNCHECKED))
    assert sorted(asked) == sorted(ESSAYS)
    assert Suggestion.objects.filter(score_first=True).count() == 3
    confirm(essays[0])
    run_jobs()
    assert asked[3:] == list(ESSAYS[1:])


def test_scores_for_language_carry_to_the_teachers_next_prompt(classroom, outsider):
    rubric = tuple(CriterionSpec(t.value, 0, 4, trait=t) for t in (Trait.GRAMMAR, Trait.CLAIM))
    first = make_assignment(classroom, replace(UNCHECKED, criteria=rubric))
    [scored] = graded(first, 1)
    second = replace(UNCHECKED, title="Dams", criteria=rubric)
    [mine], [theirs] = (
        graded(make_assignment(group, second), 1) for group in (classroom, make_class(outsider))
    )

    def learnt_from(essay):
        found = marking_of(essay).suggestions
        return [found[criterion.key].examples for criterion in essay.assignment.version.rubric]

    confirm(scored, 4)
    run_jobs()
    assert (learnt_from(mine), learnt_from(theirs)) == ([1, 0], [0, 0])


@pytest.mark.services
def test_scores_cross_classes_but_not_teachers_until_pooled(client, classroom, outsider, admin):
    assignment = make_assignment(classroom, UNCHECKED)
    prompt = assignment.version.prompt
    [scored] = graded(assignment, 1)
    [mine], [theirs] = (
        graded(assign(classroom=make_class(by), prompt=prompt, by=by), 1)
        for by in (assignment.teacher, outsider)
    )
    alone = suggestion(theirs)
    confirm(scored, 4)
    run_jobs()
    assert suggestion(mine)[0] == "adapted"
    assert suggestion(theirs) == alone

    client.force_login(admin)
    for pooled, expected in (("yes", suggestion(mine)), ("no", alone)):
        client.post(reverse("prompt-pool", args=[prompt.pk]), {"pooled": pooled})
        run_jobs()
        assert suggestion(theirs) == expected


def test_a_waived_requirement_costs_nothing_in_a_suggestion_or_an_example(classroom):
    requirements = (OPINION, RequirementSpec("Invite Sam to your birthday party"))
    assignment = make_assignment(classroom, replace(SPEC, requirements=requirements))
    [essay] = graded(assignment, 1)
    _, unmet = assignment.version.requirement_list
    assert not essay.assessment.findings(ESSAY).answers[1].answered
    _, before = suggestion(essay)
    set_waivers(assignment=assignment, student=essay.student, keys=[unmet.key])
    run_jobs()
    assert suggestion(essay)[1] > before

    confirm(essay)
    [example] = Learner.of(assignment, assignment.version.rubric[0].key).examples().values()
    assert example.findings.answers == essay.assessment.findings(ESSAY).answers[:1]


def test_an_opted_out_students_score_teaches_nothing(classroom):
    scored, other = graded(make_assignment(classroom, UNCHECKED), 2)
    before = suggestion(other)
    confirm(scored, 4)
    run_jobs()
    set_machine_scores(student=scored.student, on=False)
    run_jobs()
    assert suggestion(other) == before


@pytest.mark.parametrize(
    ("articles", "asked"),
    [
        (SPEC.articles, OPINION),
        ((), OPINION),
        ((), replace(OPINION, text="Be creative.", kind="teacher")),
    ],
    ids=["article", "no article", "nothing to check"],
)
def test_the_tab_names_the_rung_that_the_worker_used(classroom, articles, asked):
    # A share of requirements suggests nothing while they all wait for the teacher.
    bases = [basis for basis in Basis if asked is OPINION or basis is not Basis.REQUIREMENTS]
    criteria = [CriterionSpec(basis.value, 0, 4, basis=basis) for basis in bases]
    criteria.append(CriterionSpec("Handwriting", 0, 4, teacher_only=True))
    spec = replace(SPEC, articles=articles, requirements=(asked,))
    assignment = make_assignment(classroom, replace(spec, criteria=tuple(criteria)))
    scored, other = graded(assignment, 2)
    for _ in ("with no score", "with one"):
        suggestions = marking_of(other).suggestions
        for criterion in assignment.version.rubric:
            used = getattr(suggestions.get(criterion.key), "model", None)
            assert ScorerStatus.of(assignment, criterion).rung == used
        confirm(scored)
        run_jobs()


def test_the_tab_says_which_to_score_first_and_an_anchor_teaches(owner_client, classroom):
    assignment = make_assignment(classroom, UNCHECKED)
    url, [criterion] = reverse("scorer", args=[assignment.pk]), assignment.version.rubric
    done, waiting = graded(assignment, 2)
    confirm(done, how=Score.How.BULK)
    [(_, _, score_first)] = owner_client.get(url).context["criteria"]
    assert score_first == [(waiting.pk, waiting.student.name)]

    owner_client.post(url, {"text": ESSAYS[2], criterion.key: 4})
    run_jobs()
    assert suggestion(waiting)[0] == "adapted"


def test_a_teachers_verdict_moves_the_general_scorer_and_what_it_learns(assignment, teacher):
    [essay] = graded(assignment, 1)
    raw_scores = []
    for met in (Met.NO, Met.YES):
        verdicts = {r.key: met for r in assignment.version.requirement_list}
        save_edits(submission=essay, by=teacher, edits=Edits(verdicts=verdicts))
        run_jobs()
        raw_scores.append(suggestion(essay)[1])
    assert raw_scores[0] < raw_scores[1]

    confirm(essay)
    [example] = Learner.of(assignment, assignment.version.rubric[0].key).examples().values()
    assert [answer.answered for answer in example.findings.answers] == [True, True]


@pytest.mark.services
def test_kept_examples_follow_every_change_that_bears_on_them(assignment, monkeypatch):
    monkeypatch.setattr("grading.scorers.learners.MOST_EXAMPLES", 2)
    ana, ben, chloe = (make_assessed(assignment, s) for s in assignment.classroom.students.all())
    learner = Learner.of(assignment, assignment.version.rubric[0].key)
    first, second = (requirement.key for requirement in assignment.version.requirement_list)
    by, unmet = assignment.teacher, Edits(verdicts={first: Met.NO})
    before = []
    for change in (
        lambda: confirm(ana, 1),
        lambda: confirm(ana, 2),
        lambda: save_edits(submission=ana, by=by, edits=unmet),
        lambda: assignment.waivers.create(student=ana.student, requirement_key=second),
        lambda: move_submission(submission=ana, student=chloe.student, by=by),
        lambda: confirm(ben, 3),
        lambda: confirm(chloe, 4),
        lambda: set_machine_scores(student=ben.student, on=False),
        chloe.delete,
    ):
        change()
        kept = LatestScores(Learner.of(assignment)).examples(learner.criterion_key)
        assert kept == list(learner.examples().values())[-2:] != before
        again = LatestScores(Learner.of(assignment)).examples(learner.criterion_key)
        assert all(a.findings is b.findings for a, b in zip(kept, again, strict=True))
        before = kept


def test_a_new_score_loads_only_its_own_essay(assignment):
    ana, ben, _ = (make_assessed(assignment, s) for s in assignment.classroom.students.all())
    key = assignment.version.rubric[0].key
    confirm(ana, 1)
    [first] = LatestScores(Learner.of(assignment)).examples(key)
    confirm(ben, 3)
    kept, new = LatestScores(Learner.of(assignment)).examples(key)
    assert kept.findings is first.findings and new.score == 3
