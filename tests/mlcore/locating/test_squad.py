import json

import pytest

from mlcore.locating.metrics import overlap_f1
from mlcore.locating.squad import BadSquadFile, Record, build_squad, read_squad

ESSAY = "Hi Zoë 🎉. I live in Leeds."
RECORDS = [Record("a", ESSAY, "Where?", (10, 26)), Record("b", ESSAY, "Why?", None)]


def entry(**fields):
    question = {"id": "a", "question": "Where?", "answers": [], **fields}
    return {"data": [{"paragraphs": [{"context": ESSAY, "qas": [question]}]}]}


def saved(tmp_path, document, encoding="utf-8"):
    path = tmp_path / "questions.json"
    text = document if isinstance(document, str) else json.dumps(document, ensure_ascii=False)
    path.write_text(text, encoding=encoding)
    return path


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_an_export_reads_back(tmp_path, encoding):
    assert read_squad(saved(tmp_path, build_squad(RECORDS), encoding)) == RECORDS


def test_an_export_is_squad_2():
    [article] = build_squad(RECORDS)["data"]
    answered, unanswered = article["paragraphs"][0]["qas"]
    assert answered["answers"] == [{"text": "I live in Leeds.", "answer_start": 10}]
    assert (answered["is_impossible"], unanswered["is_impossible"]) == (False, True)


def test_an_offset_in_other_units_is_mended(tmp_path):
    document = entry(answers=[{"text": "Leeds", "answer_start": 21}])
    assert read_squad(saved(tmp_path, document))[0].span == (20, 25)


def test_locating_needs_no_labels(tmp_path):
    path = saved(tmp_path, entry(id=7, answers=None))
    assert read_squad(path, labelled=False) == [Record("7", ESSAY, "Where?")]


@pytest.mark.parametrize(
    ("document", "cause"),
    [
        ("", "not valid JSON"),
        ('{"data": [', "line 1"),
        ([], "the file has no “data”"),
        ({"data": [{"paragraphs": [{"qas": []}]}]}, r"paragraphs\[0\] has no “context”"),
        (entry(question=None), "“question” in question a must be text"),
        (entry(answers=[{"text": "York", "answer_start": 0}]), "not in its context"),
        (build_squad([RECORDS[0], RECORDS[0]]), "the id a is used twice"),
    ],
)
def test_a_bad_file_is_named_with_its_fault(tmp_path, document, cause):
    with pytest.raises(BadSquadFile, match=f"questions.json .*{cause}"):
        read_squad(saved(tmp_path, document))


def test_overlap_f1():
    assert overlap_f1("I saw the Big cat.", "a big cat") == pytest.approx(2 / 3)
    assert (overlap_f1("", ""), overlap_f1("cat", ""), overlap_f1("cat", "dog")) == (1, 0, 0)
