import pytest

from mlcore.hub import ADAPTER_FILE, ModelSettings
from mlcore.locating.adapter import Adapter
from mlcore.locating.locator import Asked, Locator
from mlcore.task import Requirement
from mlcore.text import Doc
from mlcore.training.reader import loop, tuning
from mlcore.training.reader.command import tune_main
from tests.tiny_reader import QUESTION, SEVENS, build_tiny_reader, write_sevens


@pytest.fixture
def tune(tiny_folder, tmp_path, monkeypatch):
    """Runs the command on a toy task."""
    monkeypatch.setattr(tuning, "model_written_cases", list)
    monkeypatch.setattr(loop, "SAVE_EVERY", 2)
    write_sevens(tmp_path / "school.json")

    def run(out, *options):
        paths = [tmp_path / "school.json", "--reader", tiny_folder, "--out", tmp_path / out]
        return tune_main([*map(str, paths), *options])

    return run


def version(folder):
    return Adapter.load(folder / ADAPTER_FILE).version


def test_a_school_tunes_electra_and_the_locator_uses_it(tune, tiny_folder, tmp_path, monkeypatch):
    assert tune("own", "--epochs", "12", "--learning-rate", "0.005") == 0
    monkeypatch.setenv("SOURCEMARK_WEIGHTS_DIR", str(tmp_path / "own"))
    assert ModelSettings.from_environment().reader == str(tiny_folder)
    assert tune("further", "--learning-rate", "1e-6") == 0  # too slow to learn it from nothing
    for folder in (tmp_path / "own", tmp_path / "further"):
        locator = Locator(ModelSettings(reader=str(tiny_folder), weights=folder))
        assert version(folder) in locator.name
        essays = [f"b c d.\n{SEVENS}\ne f g.", "b c d.\nh h b.\ne f g."]
        yes, no = locator.answer([Asked(Requirement(QUESTION), Doc(one)) for one in essays])
        assert (yes.answered, yes.start, yes.end, no.answered) == (True, 7, 13, False)
    twin = build_tiny_reader(tmp_path / "same-shape", seed=1)
    assert "untuned" in Locator(ModelSettings(reader=str(twin), weights=tmp_path / "own")).name


def test_a_stopped_run_resumes_to_the_same_weights(tune, tmp_path, monkeypatch, capsys, caplog):
    save = loop._save

    def save_then_stop(*arguments):
        save(*arguments)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(loop, "_save", save_then_stop)
        assert tune("stopped") == 130
    assert tune("stopped", "--seed", "1") == 1
    assert "other data or settings" in capsys.readouterr().err
    assert tune("stopped") == tune("straight") == tune("reseeded", "--seed", "1") == 0
    assert "Resuming after step 2" in caplog.text
    assert version(tmp_path / "stopped") == version(tmp_path / "straight")
    assert version(tmp_path / "reseeded") != version(tmp_path / "straight")


def test_an_empty_file_is_refused(tune, tmp_path, capsys):
    (tmp_path / "school.json").write_text('{"data": []}')
    assert tune("out") == 1
    assert "no questions" in capsys.readouterr().err
