import json
from random import Random

import pytest

from mlcore.locating.squad import build_squad
from mlcore.text import Doc
from mlcore.training.reader.corpus import (
    Case,
    Origin,
    covering,
    fairytale_cases,
    model_written_cases,
    sed_cases,
)
from mlcore.training.reader.holdout import hold_out
from mlcore.training.reader.mix import as_imperative, lessons

TAGGED = """# Model-written.
=== picnic
R1: Invite Al || ask Al along
R2: Say where
---
Hi Al. <1>Come along. <2>It is in the park.</2></1> Bye.
---
Hi Al. It is sunny.
---
<1>This tag never closes.
"""


def answer_of(case):
    return case.clauses[case.answer.start : case.answer.stop]


def test_tagged_tasks_are_read_and_a_broken_essay_is_skipped(tmp_path, caplog):
    (tmp_path / "notes.txt").write_text(TAGGED)
    cases = list(model_written_cases(tmp_path))
    assert [answer_of(case) for case in cases] == [
        ("Come along.", "It is in the park."),
        ("It is in the park.",),
        (),
        (),
    ]
    assert cases[0].phrasings == ("Invite Al", "ask Al along")
    assert "notes/picnic" in caplog.text


def test_every_shipped_task_is_well_formed(caplog):
    cases = list(model_written_cases())
    assert len(cases) > 3000
    assert not caplog.records


def test_a_label_that_is_a_little_off_means_whole_sentences():
    text = "It was hot. We swam in the lake. Then we ate."
    assert covering(Doc(text).clauses, (10, 30)) == range(1, 2)
    assert covering(Doc(text).clauses, (27, 31)) == range(1, 2)
    assert covering(Doc(text).clauses, (12, 43)) == range(1, 3)


def test_sed_loses_its_scars(tmp_path):
    essay = "I am Bo. I like tea. It is hot."
    records = [("0", essay, "What ?", (7, 18)), ("1", "I am Boa. It is hot.", "What ?", None)]
    (tmp_path / "train.json").write_text(json.dumps(build_squad(records)))
    answered, unanswered = sed_cases(tmp_path / "train.json")
    assert answer_of(answered) == ("I like tea.",)
    assert (unanswered.clauses, answer_of(unanswered)) == (("I am Bo.", "It is hot."), ())


def test_fairytales_need_a_verbatim_answer(tmp_path):
    (tmp_path / "train_sections.csv").write_text(
        "story,section,text\nx,1,Night fell. A fox ran by."
    )
    (tmp_path / "train_questions.csv").write_text(
        "story,cor_section,question,answer1\nx,1,What then?,A fox ran\nx,1,Why?,it was hungry"
    )
    assert [answer_of(case) for case in fairytale_cases(tmp_path)] == [("A fox ran by.",), ()]


@pytest.mark.parametrize(
    ("question", "ending"),
    [
        ("Why do I like my school ?", " why you like your school"),
        ("What 's my teacher like ?", "Describe your teacher"),
        ("Where will I go ?", " where you will go"),
    ],
)
def test_questions_become_imperatives(question, ending):
    assert as_imperative(question, Random(0)).endswith(ending)


def test_alterations_never_move_a_label_off_its_answer():
    clauses = (*(f"Filler {n}." for n in range(5)), "Yes one.", "Yes two.", "Bye.")
    case = Case(Origin.SCHOOL, "task", "essay", ("Describe your cat",), clauses, range(5, 7))
    made = lessons([case] * 300, Random(0))
    assert {answer_of(lesson) for lesson in made} == {("Yes one.", "Yes two.")}
    assert {len(lesson.clauses) for lesson in made} >= {7, 8, 9}


def test_the_held_out_slice_shares_no_essay_or_task():
    training, held_out = hold_out(list(model_written_cases()))
    assert 0.05 < len(held_out) / len(training) < 0.25
    for field in ("task", "essay"):
        assert not {getattr(c, field) for c in training} & {getattr(c, field) for c in held_out}


def test_a_school_with_one_task_holds_out_essays():
    cases = [Case(Origin.SCHOOL, "Why?", f"e{n}", ("Why?",), ("x",), range(0)) for n in range(40)]
    training, held_out = hold_out(cases)
    assert len(training) > len(held_out) > 0
