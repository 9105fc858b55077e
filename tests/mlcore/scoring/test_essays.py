"""Full-length essays on the demo's sources, which no weights were trained on."""

from dataclasses import replace
from pathlib import Path

import pytest

from mlcore.findings import Part
from mlcore.scoring.measures import MEASURES
from mlcore.task import Criterion, Scale, Task, Trait, Writing
from sourcemark.samples import __file__ as samples
from tests.mlcore.samples import ARTICLE

SOURCES, ESSAYS = (
    sorted((Path(samples).parent / f"school-field-{part}").iterdir())
    for part in ("sources", "essays")
)
TASK = Task(
    "Should the school lay artificial turf? Write an essay that uses the sources.",
    tuple(path.read_text(encoding="utf-8") for path in SOURCES),
)
REPORT = """\
Thornby Academy had a field that was shut for 71 days in one winter. The school laid turf, and the
next winter it lost four days. More of its students joined clubs, and it has five girls' teams.

At Eastmoor High, a biology class counted 46 species on the grass. A year after the turf was laid
they counted three. One afternoon in June the pitch reached 58 degrees, and PE was cancelled on
eleven days.

Alder Vale has saved £250,000. A pitch with floodlights costs £620,000, and drains cost £160,000.
Priya Raman asked 800 students, and 52 percent of them chose turf."""


@pytest.fixture(scope="module")
def found(real_assessor):
    texts = {path.stem.split()[0]: path.read_text(encoding="utf-8") for path in ESSAYS}
    texts = {name: texts[name] for name in ("Amara", "Chloe", "Hana", "Kai")}
    texts["misspelt"] = texts["Chloe"].replace("ou", "u").replace("ss", "s").replace("ie", "ei")
    texts["unbroken"] = " ".join(texts["Chloe"].split())
    return dict(zip(texts, real_assessor.assess(TASK, list(texts.values())), strict=True))


@pytest.fixture
def suggest(real_assessor, found):
    def one(name, trait=Trait.OVERALL, scale=(1, 6)):
        criterion = Criterion(Scale(*scale), trait=trait)
        return real_assessor.suggest(TASK, criterion, [found[name]])[0]

    return one


def test_suggestions_spread_over_the_scale(suggest):
    strong, middling, weak, pasted = (suggest(n).score for n in ("Amara", "Chloe", "Hana", "Kai"))
    assert 5 <= strong > middling > weak >= pasted == 1


def test_an_essay_stands_at_the_same_share_of_any_scale(suggest):
    shares = [
        Scale(*scale).to_unit(suggest("Chloe", scale=scale).raw_score)
        for scale in ((0, 2), (0, 4), (1, 6), (0, 100))
    ]
    assert shares == pytest.approx([shares[0]] * 4, abs=1e-3)


def test_the_same_writing_is_worth_more_where_a_paragraph_was_asked_for(
    real_assessor, found, suggest
):
    task = replace(TASK, writing=Writing.PARAGRAPH)
    findings = real_assessor.assess(task, [found["Hana"].text])
    [made] = real_assessor.suggest(task, Criterion(Scale(1, 6)), findings)
    assert made.raw_score > suggest("Hana").raw_score + 1


@pytest.mark.parametrize(
    ("name", "lowered", "spared"),
    [
        ("misspelt", Trait.CONVENTIONS, Trait.EVIDENCE),
        ("unbroken", Trait.ORGANISATION, Trait.GRAMMAR),
    ],
)
def test_a_fault_lowers_its_own_trait(suggest, name, lowered, spared):
    falls = [suggest("Chloe", t).raw_score - suggest(name, t).raw_score for t in (lowered, spared)]
    assert falls[0] > 0.5 and abs(falls[1]) < 0.3


@pytest.mark.parametrize("trait", [Trait.GRAMMAR, Trait.VOCABULARY])
def test_writing_that_is_riddled_with_slips_is_below_the_middle(real_assessor, trait):
    task = Task("Write an email that invites a friend to the cinema.")
    findings = real_assessor.assess(task, ["i wont go sinema becoz i lav filims"])
    [made] = real_assessor.suggest(task, Criterion(Scale(1, 5), trait=trait), findings)
    assert made.raw_score < 3


@pytest.mark.parametrize("trait", list(Trait))
def test_each_trait_gives_reasons_that_point_at_the_essay(suggest, found, trait):
    reasons = suggest("Chloe", trait).reasons
    assert 2 <= len(reasons) <= 3
    quoted = [one.text.partition("“")[2] for one in reasons if "“" in one.text]
    assert len(quoted) == len(set(quoted))
    assert any(found["Chloe"].text[one.start : one.end] for one in reasons if one.end)


def test_the_arguments_parts_are_found_in_order(found):
    parts = [element.kind for element in found["Chloe"].elements]
    assert parts.index(Part.POSITION) < parts.index(Part.COUNTERCLAIM)
    assert parts[-1] is Part.CONCLUSION


def test_an_essay_that_only_reports_the_sources_takes_no_position(real_assessor):
    [findings] = real_assessor.assess(TASK, [REPORT])
    [claim] = real_assessor.suggest(TASK, Criterion(Scale(1, 6), trait=Trait.CLAIM), [findings])
    assert Part.POSITION not in [element.kind for element in findings.elements]
    assert claim.reasons[0].text == "I couldn't find a sentence that clearly takes a position."


def test_evidence_that_is_never_specific_is_not_scored_high(real_assessor, found):
    whole = found["Amara"]
    vague = replace(whole, evidence=tuple(replace(one, specific=False) for one in whole.evidence))
    criterion = Criterion(Scale(1, 4), trait=Trait.EVIDENCE)
    before, after = real_assessor.suggest(TASK, criterion, [whole, vague])
    assert before.raw_score > 3 > after.raw_score
    assert "couldn't find a specific detail" in after.reasons[0].text


def test_the_wrong_article_lowers_the_score_though_the_prompt_is_the_same(
    real_assessor, found, suggest
):
    task = replace(TASK, articles=(ARTICLE,))
    findings = real_assessor.assess(task, [found["Amara"].text])
    [made] = real_assessor.suggest(task, Criterion(Scale(1, 6)), findings)
    assert made.raw_score < suggest("Amara").raw_score - 0.5


def test_no_measure_is_hidden_by_a_trait_of_the_same_name():
    assert not set(MEASURES) & set(Trait)
