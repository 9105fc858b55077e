import json
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest
import torch
from safetensors.torch import load_file

from mlcore.errors import ModelUnavailable
from mlcore.hub import ModelSettings, find_model
from mlcore.locating.clauses import clauses
from mlcore.locating.command import locate_main
from mlcore.locating.locator import Locator
from mlcore.locating.network import Reader
from mlcore.locating.quantisation import Int8Linear
from mlcore.locating.squad import build_squad
from mlcore.task import Requirement
from tests.tiny_reader import build_tiny_reader

EMAIL = (
    "Hi Priya,\nI'm so sorry that I forgot your concert. The bus to my aunt's farm broke down. "
    "Shall we get pancakes on Sunday instead?\nLove, Wen"
)
APOLOGISE = Requirement("Apologise for missing the concert")
SUGGEST = Requirement("Suggest something to do together")
THANK = Requirement("Thank Priya for the scarf")


@pytest.fixture(scope="module")
def shipped():
    return Locator(ModelSettings())


def found(locator, requirement, essay):
    [(answer,)] = locator.locate([requirement], [essay])
    return essay[answer.start : answer.end] if answer.answered else ""


def test_the_shipped_model_reads_an_email(shipped):
    assert "(adapter " in shipped.name
    assert found(shipped, APOLOGISE, EMAIL) == "I'm so sorry that I forgot your concert."
    assert found(shipped, SUGGEST, EMAIL) == "Shall we get pancakes on Sunday instead?"
    assert found(shipped, THANK, EMAIL) == ""


def test_the_authors_own_question_is_used(shipped):
    requirement = Requirement("Point two", question="When shall we meet?")
    assert found(shipped, requirement, EMAIL) == "Shall we get pancakes on Sunday instead?"


def test_an_answer_beyond_the_first_window_is_found(shipped):
    essay = "The 🐑 sheep were out in the top field all day long. " * 45 + EMAIL
    assert "pancakes" in found(shipped, SUGGEST, essay)


@pytest.mark.parametrize("echo", ["Describe your bedroom.", "Now I will describe my bedroom."])
def test_repeating_the_requirement_is_no_answer(shipped, echo):
    essay = f"Hello Max. {echo} Yesterday we played tennis. See you soon."
    assert found(shipped, Requirement("Describe your bedroom"), essay) == ""


def test_a_result_does_not_depend_on_its_company(shipped):
    together = shipped.locate([THANK, APOLOGISE], ["WOW!!! 12345 " * 9, EMAIL])
    assert together[1][1] == shipped.locate([APOLOGISE], [EMAIL])[0][0]


def test_a_result_does_not_depend_on_the_number_of_cores(shipped):
    before, results = torch.get_num_threads(), []
    try:
        for cores in (1, 3):
            torch.set_num_threads(cores)
            results.append(shipped.locate([THANK, APOLOGISE, SUGGEST], [EMAIL]))
            with ThreadPoolExecutor(1) as later:
                assert later.submit(torch.get_num_threads).result() == cores
    finally:
        torch.set_num_threads(before)
    assert results[0] == results[1]


@pytest.mark.parametrize("essay", ["", " \n", "?!...", "\u200b"])
def test_an_essay_with_no_words_answers_nothing(shipped, essay):
    [(answer,)] = shipped.locate([APOLOGISE], [essay])
    assert (answer.answered, answer.unsure) == (False, False)


def test_special_tokens_in_an_essay_are_text(shipped):
    [window] = shipped.reader.windows("Why?", ["a </s> <s> <mask> \ud83d b"])
    special = set(shipped.reader.tokenizer.all_special_ids)
    assert not [
        t for t, c in zip(window.tokens, window.clauses, strict=True) if c == 0 and t in special
    ]


@pytest.mark.parametrize("count", [1, 40, 41, 42, 300])
def test_windows_overlap_and_hold_the_whole_essay(tiny_folder, count):
    windows = Reader(str(tiny_folder)).windows("why " * 500, ["it is my cat."] * count)
    assert all(len(window.tokens) <= 384 for window in windows)
    for clause in range(count):
        assert max(window.clauses.count(clause) for window in windows) == 7


def test_an_adapter_is_not_applied_to_another_backbone(tiny_folder):
    locator = Locator(ModelSettings(reader=str(tiny_folder)))
    assert locator.name == f"{tiny_folder} (untuned: the adapter is for another model)"
    [(answer,)] = locator.locate([APOLOGISE], [EMAIL])
    assert answer.start in {clause.start for clause in clauses(EMAIL)}
    assert answer.end in {clause.end for clause in clauses(EMAIL)}


def test_an_encoder_with_no_answer_head_is_never_sure(tmp_path):
    settings = ModelSettings(reader=str(build_tiny_reader(tmp_path, answer_head=False)))
    first, second = Locator(settings), Locator(settings)
    assert "only guessing" in first.name
    assert first.locate([THANK], [EMAIL]) == second.locate([THANK], [EMAIL])
    assert first.locate([THANK], [EMAIL])[0][0].unsure


def test_a_cached_checkpoint_with_only_a_bin_file_is_found(tiny_folder, tmp_path, monkeypatch):
    repository = tmp_path / "models--school--electra"
    snapshot = shutil.copytree(tiny_folder, repository / "snapshots" / "abc")
    torch.save(load_file(snapshot / "model.safetensors"), snapshot / "pytorch_model.bin")
    (snapshot / "model.safetensors").unlink()
    (repository / "refs").mkdir()
    (repository / "refs" / "main").write_text("abc")
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    assert find_model("school/electra") == snapshot
    assert Reader("school/electra").fingerprint == Reader(str(tiny_folder)).fingerprint


def test_damaged_files_are_named(tiny_folder, tmp_path):
    (tmp_path / "locator.safetensors").write_bytes(b"half a download")
    with pytest.raises(ModelUnavailable, match=r"locator\.safetensors is not a usable"):
        Locator(ModelSettings(reader=str(tiny_folder), weights=tmp_path))
    broken = shutil.copytree(tiny_folder, tmp_path / "broken")
    (broken / "model.safetensors").write_bytes(b"half a download")
    with pytest.raises(ModelUnavailable, match="broken could not be loaded"):
        Locator(ModelSettings(reader=str(broken)))


def test_int8_keeps_a_quiet_token_sharp_beside_a_loud_one():
    torch.manual_seed(0)
    linear, inputs = torch.nn.Linear(64, 32), torch.randn(1, 2, 64)
    inputs[0, 1] *= 1000
    assert torch.allclose(Int8Linear(linear)(inputs)[0, 0], linear(inputs)[0, 0], atol=0.03)


def test_locate_prints_only_json(tmp_path, capsys):
    records = [("yes", EMAIL, APOLOGISE.text, None), ("no", EMAIL, THANK.text, None)]
    (tmp_path / "in.json").write_text(json.dumps(build_squad(records)))
    assert locate_main([str(tmp_path / "in.json")]) == 0
    answers = json.loads(capsys.readouterr().out)
    assert answers == {"yes": "I'm so sorry that I forgot your concert.", "no": ""}


def test_locate_reports_a_missing_file(tmp_path, capsys):
    assert locate_main([str(tmp_path / "absent.json")]) == 1
    printed = capsys.readouterr()
    assert printed.out == ""
    assert "absent.json could not be read" in printed.err
