import random

import pytest

from mlcore.task import Task
from mlcore.text import words
from tests.mlcore.samples import ARTICLE, FAIR, INSTRUCTIONS, OFF_TOPIC, STRONG, WEAK

GAMED = [
    ("copied_source", ARTICLE),
    ("copied_source", f"“{ARTICLE.replace(chr(10), ' ')}”"),
    ("copied_source", f"{WEAK} {ARTICLE}"),
    ("copied_prompt", INSTRUCTIONS),
    ("repetition", f"{FAIR} {FAIR}"),
    ("repetition", "The puffins are helped " * 12),
    ("off_topic", OFF_TOPIC),
    ("shuffled", " ".join(random.Random(0).sample(STRONG.split(), len(STRONG.split())))),
    (
        "keyword_list",
        "puffins lamps moon patrol torches boxes ring beach council eels cats wind sea",
    ),
    ("too_short", "They help them."),
    ("not_english", "Los niños del pueblo salen de noche a buscar a los pájaros y los sueltan."),
    ("not_english", "De kinderen zoeken in de nacht naar vogels en laten ze op het strand vrij."),
    ("not_english", "镇上的孩子们在夜里寻找迷路的小海鹦，第二天早上把它们放回大海。"),
]
HONEST = [
    WEAK,
    FAIR,
    STRONG,
    "the chiledren halp the pufins becuse thay get lost in the rode and thay put them in a boks",
    "In town the childrens is go outside in night for find bird. After they putting it to box.",
    FAIR.upper(),
]


@pytest.mark.parametrize(("code", "essay"), GAMED, ids=[code for code, _ in GAMED])
def test_each_kind_is_flagged_with_a_request_to_look(assess, code, essay):
    reasons = {flag.code: flag.reason for flag in assess(essay).flags}
    assert "Please" in reasons[code]


@pytest.mark.parametrize("essay", HONEST, ids=len)
def test_poor_spelling_and_learner_english_are_not_flagged(assess, essay):
    assert assess(essay).flags == ()


def test_without_an_article_the_topic_comes_from_the_prompt(assess):
    task = Task("Write an email to your manager. Apologise for missing the meeting.")
    email = "Dear Ms Reid, I am sorry that I was not there on Monday. My train was very late."
    assert assess(email, task).flags == ()
    assert [flag.code for flag in assess(FAIR, task).flags] == ["off_topic"]


def test_pasting_the_article_does_not_hide_that_an_essay_is_off_topic(assess):
    assert "off_topic" in [flag.code for flag in assess(f"{OFF_TOPIC} {ARTICLE[50:]}").flags]


def test_removing_the_punctuation_does_not_hide_a_trick(assess):
    for code, essay in [("copied_source", ARTICLE), ("repetition", f"{FAIR} " * 4)]:
        bare = " ".join(words(essay)).lower()
        assert code in [flag.code for flag in assess(bare).flags]
