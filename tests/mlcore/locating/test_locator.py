import json
import shutil

import pytest
import torch
from safetensors.torch import load_file

from mlcore.errors import ModelUnavailable
from mlcore.hub import ModelSettings, find_model
from mlcore.locating.command import locate_main
from mlcore.locating.locator import Asked, Locator
from mlcore.locating.squad import build_squad
from mlcore.runtime.checkpoint import Checkpoint
from mlcore.runtime.transformer import Transformer
from mlcore.task import Requirement, Task
from mlcore.text import Doc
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


def found(locator, requirement, essay, instructions=""):
    [answer] = locator.answer([Asked(requirement, Doc(essay), Task(instructions))])
    return essay[answer.start : answer.end] if answer.answered else ""


def test_the_shipped_model_reads_an_email(shipped):
    assert "(adapter " in shipped.name
    assert found(shipped, APOLOGISE, EMAIL) == "I'm so sorry that I forgot your concert."
    assert found(shipped, SUGGEST, EMAIL) == "Shall we get pancakes on Sunday instead?"
    assert found(shipped, THANK, EMAIL) == ""


def test_the_authors_own_question_is_used(shipped):
    requirement = Requirement("Point two", question="When shall we meet?")
    assert found(shipped, requirement, EMAIL) == "Shall we get pancakes on Sunday instead?"


HOLIDAY = "Write to a friend about your holiday."
HOST = "Write to the family that you will stay with."


@pytest.mark.parametrize(
    ("instructions", "requirement", "before", "answer", "after"),
    [
        (HOLIDAY, "Say where you went", "Hi Jo!", "Last month I went to Lisbon.", "Write soon."),
        ("", "Say where you went", "Hi Jo!", "Last month I went to Lisbon.", "Write soon."),
        (HOST, "Say what food you don't eat", "Thanks for writing.", "I eat everything.", "Bye."),
        (HOST, "Say what sport you play", "I am Ola.", "I don't play any.", "I live in Oslo."),
        (HOLIDAY, "Say where you went", "", "Rome.", "Car. Pizza."),
        (HOLIDAY, "Say how you travelled", "Rome.", "Car.", "Pizza."),
        (HOLIDAY, "Say what you ate", "Rome. Car.", "Pizza.", ""),
    ],
)
def test_brief_answers_and_denials_count(shipped, instructions, requirement, before, answer, after):
    essay = f"{before} {answer} {after}".strip()
    assert answer in found(shipped, Requirement(requirement), essay, instructions)


def test_the_tasks_other_questions_answer_nothing(shipped):
    letter = "Reply to Dana. What is the weather like in May? Where can we go shopping?"
    essay = "Hi Dana. Where can we go shopping? It is warm but often wet in May."
    assert found(shipped, Requirement("Say where to go shopping"), essay, letter) == ""


SHEEP = "The 🐑 sheep were out in the top field all day long. " * 45


def test_an_answer_beyond_the_first_window_is_found(shipped):
    assert "pancakes" in found(shipped, SUGGEST, SHEEP + EMAIL)


def test_reading_stops_at_a_sure_answer(shipped):
    readings, _ = shipped.read(Asked(APOLOGISE, Doc(SHEEP + EMAIL)))
    assert len(readings) == 1


def test_a_revised_draft_is_read_again_only_where_it_matters(shipped, monkeypatch):
    shipped.answer([Asked(APOLOGISE, Doc(EMAIL + "\n" + SHEEP))])
    revised = [Asked(APOLOGISE, Doc(EMAIL + "\n" + SHEEP + "Then it rained."))]
    with monkeypatch.context() as patch:
        patch.delattr(Transformer, "states")
        kept = shipped.answer(revised)
    shipped.forget()
    assert kept == shipped.answer(revised)


@pytest.mark.parametrize("echo", ["Describe your bedroom.", "Now I will describe my bedroom."])
def test_repeating_the_requirement_is_no_answer(shipped, echo):
    essay = f"Hello Max. {echo} Yesterday we played tennis. See you soon."
    assert found(shipped, Requirement("Describe your bedroom"), essay) == ""


def test_a_result_depends_on_neither_its_company_nor_the_cores(shipped, monkeypatch):
    asked = [Asked(one, Doc(essay)) for one in (THANK, APOLOGISE) for essay in ("WOW! 123", EMAIL)]
    alone = [shipped.answer([one])[0] for one in asked]
    shipped.forget()
    monkeypatch.setenv("OMP_NUM_THREADS", "3")
    assert shipped.answer(asked) == alone


@pytest.mark.parametrize("essay", ["", " \n", "?!...", "\u200b"])
def test_an_essay_with_no_words_answers_nothing(shipped, essay):
    [answer] = shipped.answer([Asked(APOLOGISE, Doc(essay))])
    assert (answer.answered, answer.unsure) == (False, False)


def test_an_adapter_is_not_applied_to_another_backbone(tiny_folder):
    locator = Locator(ModelSettings(reader=str(tiny_folder)))
    assert locator.name == f"{tiny_folder} (untuned: the adapter is for another model)"
    [answer] = locator.answer([Asked(APOLOGISE, Doc(EMAIL))])
    assert answer.start in {clause.start for clause in Doc(EMAIL).clauses}
    assert answer.end in {clause.end for clause in Doc(EMAIL).clauses}


def test_an_encoder_that_could_only_guess_is_refused(tmp_path):
    with pytest.raises(ModelUnavailable, match="no answer head"):
        Locator(ModelSettings(reader=str(build_tiny_reader(tmp_path, answer_head=False))))


def test_a_cached_checkpoint_with_only_a_bin_file_is_found(tiny_folder, tmp_path, monkeypatch):
    repository = tmp_path / "models--school--electra"
    snapshot = shutil.copytree(tiny_folder, repository / "snapshots" / "abc")
    torch.save(load_file(snapshot / "model.safetensors"), snapshot / "pytorch_model.bin")
    (snapshot / "model.safetensors").unlink()
    (repository / "refs").mkdir()
    (repository / "refs" / "main").write_text("abc")
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    assert find_model("school/electra") == snapshot
    assert Checkpoint("school/electra").fingerprint == Checkpoint(str(tiny_folder)).fingerprint


def test_damaged_files_are_named(tiny_folder, tmp_path):
    (tmp_path / "locator.safetensors").write_bytes(b"half a download")
    with pytest.raises(ModelUnavailable, match=r"locator\.safetensors is not a usable"):
        Locator(ModelSettings(reader=str(tiny_folder), weights=tmp_path))
    broken = shutil.copytree(tiny_folder, tmp_path / "broken")
    (broken / "model.safetensors").write_bytes(b"half a download")
    with pytest.raises(ModelUnavailable, match="broken could not be loaded"):
        Locator(ModelSettings(reader=str(broken)))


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
