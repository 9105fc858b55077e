from dataclasses import replace

import pytest
from safetensors.numpy import load_file, save_file

from mlcore.assessor import Assessor
from mlcore.findings import Flag
from mlcore.hub import SHIPPED_WEIGHTS, ModelSettings
from mlcore.pipeline import versions
from mlcore.pipeline.steps import STEPS
from mlcore.pipeline.versions import step_versions
from tests.mlcore.samples import STRONG, TASK


def changed(before, after):
    return {name for name in before if before[name] != after[name]}


def readers_of(name):
    names = {name}
    for step in STEPS:
        if names.intersection(step.reads):
            names.add(step.name)
    return names


@pytest.mark.parametrize("step", STEPS, ids=lambda step: step.name)
def test_a_change_to_a_steps_code_changes_its_version_and_those_of_its_readers(step, monkeypatch):
    before, source = step_versions(ModelSettings()), versions._source
    edited = step.function.partition(":")[0]
    monkeypatch.setattr(versions, "_source", lambda name: source(name) + "\n" * (name == edited))
    assert changed(before, step_versions(ModelSettings())) >= readers_of(step.name)


def test_a_steps_code_is_what_it_imports_and_no_other_steps():
    modules = versions.modules_of("mlcore.evidence.aligner")
    assert "mlcore.text.cutting" in modules
    assert not [name for name in modules if "locating" in name or "scoring" in name]


def test_another_pretrained_model_changes_only_the_steps_that_use_it():
    after = step_versions(ModelSettings(reader="another/reader"))
    names = changed(step_versions(ModelSettings()), after)
    assert "locating" in names
    assert not names & {"encoding", "evidence"}


def test_new_weights_run_again_only_their_step(new_assessor, assess, tmp_path):
    arrays = load_file(SHIPPED_WEIGHTS / "evidence.safetensors")
    save_file(arrays | {"bias": arrays["bias"] - 50}, tmp_path / "evidence.safetensors")
    stored = replace(assess(STRONG), flags=(Flag("kept", "No step would find this."),))
    assert stored.evidence

    [updated] = new_assessor(weights=tmp_path).update(TASK, [stored])

    assert updated.evidence == ()
    assert updated.flags == stored.flags
    assert changed(stored.versions, updated.versions) == readers_of("evidence")


def test_current_findings_need_no_model(assess):
    assessor, stored = Assessor(ModelSettings()), assess(STRONG)
    assessor.models.get = None
    assert assessor.update(TASK, [stored]) == [stored]
