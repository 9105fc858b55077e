from dataclasses import replace
from statistics import NormalDist, fmean

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mlcore.errors import CannotTrain
from mlcore.findings import Answer, Example, Rung
from mlcore.scoring.ranges import suggestion
from mlcore.task import Basis, Criterion, Scale, Task, Trait
from tests.mlcore.samples import ARTICLE, COUNCIL, FAIR, OFF_TOPIC, STRONG, TASK, WEAK

FOUR = Criterion(Scale(0, 4))
SCALES = [Scale(0, 1), Scale(0, 3), Scale(1, 4), Scale(0, 100), Scale(0, 5, 0.5), Scale(-2, 2)]
MET, UNMET = Answer(True, 0.95, 0, 5), Answer(False, 0.05)


@pytest.fixture
def raw(real_assessor):
    return lambda findings, examples=(): [
        made.raw_score for made in real_assessor.suggest(TASK, FOUR, findings, examples)
    ]


@pytest.mark.parametrize("scale", SCALES, ids=str)
def test_a_new_article_is_scored_in_order_on_any_scale(real_assessor, assess, scale):
    essays = [assess(essay) for essay in (WEAK, FAIR, STRONG)]
    weak, fair, strong = real_assessor.suggest(TASK, Criterion(scale), essays)
    assert weak.raw_score < fair.raw_score < strong.raw_score
    assert scale.to_unit(weak.score) < 0.4 and scale.to_unit(strong.score) > 0.6
    assert strong.model is Rung.GENERAL


@pytest.mark.parametrize("scored", [0, 12])
@pytest.mark.parametrize("padding", [FAIR, OFF_TOPIC, ARTICLE, ARTICLE[300:600]], ids=len)
def test_padding_does_not_pay(raw, assess, class_findings, padding, scored):
    by_length = [Example(one, min(4, len(one.text) // 80)) for one in class_findings[:scored]]
    plain, padded = raw([assess(FAIR), assess(f"{FAIR} {padding}")], by_length)
    assert padded <= plain


def test_unmet_requirements_pull_the_score_down(raw, assess):
    answers = [(MET, MET), (MET, UNMET), (UNMET, UNMET)]
    essays = [replace(assess(STRONG), answers=pair) for pair in answers]
    for examples in ([], [Example(assess(FAIR), 2)]):
        both, one, neither = raw(essays, examples)
        assert both > one > neither


def test_without_an_article_the_score_is_the_share_of_requirements_met(real_assessor, assess):
    email = Task("Write to a friend.")
    found = assess(FAIR, email)
    essays = [replace(found, answers=(MET, MET, MET, UNMET)), found]
    made, nothing = real_assessor.suggest(TASK, Criterion(FOUR.scale, Basis.REQUIREMENTS), essays)
    assert (made.score, made.model, nothing) == (3, Rung.REQUIREMENTS, None)
    made, all_waived = real_assessor.suggest(email, FOUR, essays)
    assert (made.score, made.model, all_waived.model) == (3, Rung.REQUIREMENTS, Rung.GENERAL)
    assert [all_waived] == real_assessor.suggest(email, FOUR, [found])


def test_another_language_could_deserve_any_score(real_assessor, assess):
    [made] = real_assessor.suggest(TASK, FOUR, [assess("Бобры должны остаться в нашем городе.")])
    assert (made.low, made.high) == (0, 4)


def test_a_word_or_a_number_does_not_show_good_grammar(real_assessor, assess):
    essays = [assess(text) for text in ("Yes", "12345", "海狸应该留下来。")]
    word, *wordless = real_assessor.suggest(
        TASK, Criterion(FOUR.scale, trait=Trait.GRAMMAR), essays
    )
    assert (word.low, word.high) == (0, 4)
    assert [made.score for made in wordless] == [0, 0]


def test_a_criterion_with_no_basis_waits_for_scores(real_assessor, class_findings):
    language = Criterion(Scale(0, 4), Basis.OTHER)
    examples = [Example(one, 2) for one in class_findings[:3]]
    assert real_assessor.suggest(TASK, language, class_findings[3:4], examples[:2]) == [None]
    (made,) = real_assessor.suggest(TASK, language, class_findings[3:4], examples)
    assert (made.model, made.examples) == (Rung.ADAPTED, 3)


@pytest.mark.parametrize("count", [1, 10])
def test_it_follows_a_harsh_or_a_generous_teacher(raw, class_findings, count):
    known, rest = class_findings[:count], class_findings[100:]
    harsh, generous = (fmean(raw(rest, [Example(one, s) for one in known])) for s in (0, 4))
    assert harsh < fmean(raw(rest)) < generous
    assert count == 1 or (harsh < 0.5 and generous > 3.5)


def test_it_learns_which_idea_a_teacher_rewards(raw, class_findings):
    examples = [Example(one, 3 if COUNCIL in one.text else 1) for one in class_findings[:40]]
    scores = raw(class_findings[100:], examples)
    assert fmean(scores[1::2]) > fmean(scores[::2]) + 1


def test_there_is_no_curve(raw, class_findings):
    examples = [Example(one, index % 5) for index, one in enumerate(class_findings[:10])]
    for known in ([], examples):
        among = raw(class_findings[20:], known)[0]
        assert raw(class_findings[20:21], known) == [pytest.approx(among, abs=2e-4)]


@pytest.mark.parametrize("score", [5, -1, float("nan")])
def test_a_score_off_the_scale_is_refused(raw, class_findings, score):
    with pytest.raises(CannotTrain, match="not on the scale 0–4"):
        raw(class_findings[:1], [Example(class_findings[1], score)])


def test_the_essays_to_score_first_differ_and_are_not_flagged(real_assessor, assess):
    essays = [assess(essay) for essay in (OFF_TOPIC, FAIR, FAIR, STRONG, WEAK)]

    def first(count, examples=()):
        return real_assessor.score_first(TASK, essays, examples, count)

    assert {essays[index].text for index in first(3)} == {FAIR, STRONG, WEAK}
    assert set(first(2, [Example(essays[1], 2)] * 3)) == {3, 4}
    assert sorted(first(9)) == [0, 1, 2, 3, 4]
    assert first(0) == real_assessor.score_first(TASK, [], [], 3) == []


@given(st.sampled_from(SCALES), st.floats(-1, 2), st.floats(-1, 2), st.floats(1e-6, 1))
def test_a_range_is_on_the_scale_and_holds_the_score(scale, share, mean, doubt):
    made = suggestion(share, NormalDist(mean, doubt), scale, Rung.GENERAL)
    assert all(map(scale.holds, (made.low, made.score, made.high)))
    assert made.low <= made.score <= made.high


def test_a_range_holds_about_four_fifths_of_the_belief():
    made = suggestion(0.5, NormalDist(0.5, 0.1), Scale(0, 100), Rung.GENERAL)
    assert (made.low, made.high) == (38, 62)
