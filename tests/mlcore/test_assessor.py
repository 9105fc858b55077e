import math
import subprocess
import sys
from dataclasses import replace

import pytest
from safetensors.numpy import load_file, save_file

from mlcore.assessor import Assessor
from mlcore.errors import ModelUnavailable
from mlcore.findings import Example, Features
from mlcore.hub import SHIPPED_WEIGHTS, ModelSettings
from mlcore.scoring.contents import likeness
from mlcore.scoring.ladder import Ladder
from mlcore.task import Criterion, Scale, Task
from mlcore.text import sentences
from tests.mlcore.samples import ARTICLE, FAIR, OFF_TOPIC, STRONG, TASK, WEAK

FOUR = Criterion(Scale(0, 4))
ODD_ESSAYS = [
    "",
    " \n",
    "puffin",
    "😀🐦 😀",
    "...",
    "\u200b",
    "'a " * 300,
    "x" * 5000,
    "a b " * 400,
]


def test_a_result_does_not_depend_on_the_batch(real_assessor, assess):
    alone, among = assess(FAIR), real_assessor.assess(TASK, [STRONG, "", FAIR, WEAK])[2]

    assert among.features.values == pytest.approx(alone.features.values, abs=1e-5)
    assert among.attention == pytest.approx(alone.attention, abs=2e-4)
    assert [(e.start, e.source) for e in among.evidence] == [
        (e.start, e.source) for e in alone.evidence
    ]


@pytest.mark.parametrize(
    "task",
    [TASK, Task(""), Task("Write.", ("", "…")), Task("Compare them.", (ARTICLE, OFF_TOPIC))],
    ids=["article", "nothing", "blank articles", "two articles"],
)
def test_odd_essays_get_finite_results_and_a_flag(real_assessor, task):
    findings = real_assessor.assess(task, ODD_ESSAYS)
    examples = [Example(findings[0], 0), Example(findings[-1], 2)]

    for found in findings:
        assert found.flags
        assert all(map(math.isfinite, found.features.values.values()))
    for made in real_assessor.suggest(task, FOUR, findings, examples):
        assert 0 <= made.low <= made.score <= made.high <= 4


def test_a_very_long_essay_is_read_to_its_end(assess):
    essay = f"{FAIR} " * 270 + "Each chick gets weighed and has a numbered metal ring put on."
    assert len(essay) > 48_000
    assert assess(essay).evidence[-1].end == len(essay)


def test_attention_has_a_weight_for_each_sentence(assess):
    essay = STRONG.replace(".", ",", 4)  # one sentence that the network reads in parts
    attention = assess(essay).attention
    assert len(attention) == len(sentences(essay))
    assert sum(attention) == pytest.approx(1, abs=1e-3)


def test_findings_of_an_older_version_are_read_again(real_assessor, assess):
    fresh = assess(FAIR)
    old = replace(fresh, features=Features(0, {"gone": 1.0}))
    first, second = real_assessor.suggest(TASK, FOUR, [fresh, old])
    assert first == second


def test_suggesting_needs_no_pretrained_model(assess, tmp_path):
    bare = Assessor(ModelSettings(encoder=str(tmp_path / "none"), reader=str(tmp_path / "none")))
    assert bare.suggest(TASK, FOUR, [assess(STRONG)], [Example(assess(WEAK), 1)])[0].score >= 3
    with pytest.raises(ModelUnavailable, match="none"):
        bare.assess(TASK, [FAIR])


@pytest.mark.parametrize("name", ["general", "network", "evidence", "word-order", "topic"])
def test_damaged_weights_are_named(new_assessor, tmp_path, name):
    (tmp_path / f"{name}.safetensors").write_bytes(b"not weights")
    with pytest.raises(ModelUnavailable, match=f"{name}.safetensors is damaged"):
        assessor = new_assessor(weights=tmp_path)
        assessor.suggest(TASK, FOUR, assessor.assess(TASK, [FAIR]))


def test_weights_made_with_another_encoder_are_refused(tmp_path):
    arrays = load_file(SHIPPED_WEIGHTS / "encoder.safetensors")
    save_file(arrays | {"fingerprint": ~arrays["fingerprint"]}, tmp_path / "encoder.safetensors")
    with pytest.raises(ModelUnavailable, match="not trained with the encoder"):
        Assessor(ModelSettings(weights=tmp_path)).assess(TASK, [FAIR])


def test_what_the_web_process_uses_does_without_torch():
    modules = "mlcore.scoring.ranges, mlcore.metrics, mlcore.evidence.points, mlcore.flags.copies"
    modules += ", mlcore.pipeline.versions"
    subprocess.run(
        [sys.executable, "-c", f"import sys, {modules}; sys.exit('torch' in sys.modules)"],
        check=True,
    )


def test_a_fit_is_reused_only_for_the_same_scores_on_the_same_scale(
    new_assessor, assess, monkeypatch
):
    fits, fit = [], Ladder.fit
    monkeypatch.setattr(Ladder, "fit", lambda *given: fits.append(given) or fit(*given))
    assessor = new_assessor()

    def raw(score, criterion=FOUR):
        examples = [Example(assess(WEAK), score)]
        return assessor.suggest(TASK, criterion, [assess(FAIR)], examples)[0].raw_score

    assert raw(0) == raw(0) < raw(3)
    raw(3, Criterion(Scale(0, 10)))
    assert len(fits) == 3


def test_criteria_compare_the_same_essays_only_once(new_assessor, assess):
    assessor, examples = new_assessor(), [Example(assess(WEAK), 1), Example(assess(STRONG), 4)]
    likeness.cache_clear()
    for top in range(4, 9):
        assessor.suggest(TASK, Criterion(Scale(0, top)), [assess(FAIR)], examples)
    assert likeness.cache_info().misses == 2  # the examples with each other, and with the essay
