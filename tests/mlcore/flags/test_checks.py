import random
from dataclasses import replace

import pytest

from mlcore.task import Criterion, Scale, Task, Writing
from mlcore.text import words
from tests.mlcore.samples import ARTICLE, FAIR, INSTRUCTIONS, OFF_TOPIC, STRONG, TASK, WEAK

# Model-written. It shares the article's birds, children and town, but not its subject.
NEIGHBOUR = (
    "Everyone in our town should hang a feeder in the garden in winter. Robins and sparrows cannot "
    "find seeds when the ground is frozen. A feeder full of sunflower seeds and peanuts keeps them "
    "alive until spring. Children can make a feeder from a plastic bottle and a wooden spoon. "
    "Squirrels will try to steal the peanuts, so the feeder should hang from a thin wire. You must "
    "also wash the feeder every week, because mouldy seeds spread disease among garden birds."
)
GAMED = [
    ("copied_source", ARTICLE),
    ("copied_source", f"“{ARTICLE.replace(chr(10), ' ')}”"),
    ("copied_source", f"{WEAK} {ARTICLE}"),
    ("copied_prompt", INSTRUCTIONS),
    ("repetition", f"{FAIR} {FAIR}"),
    ("repetition", "The puffins are helped " * 12),
    ("off_topic", OFF_TOPIC),
    ("off_topic", NEIGHBOUR),
    ("off_topic_passage", f"{STRONG} {NEIGHBOUR}"),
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


@pytest.mark.parametrize(
    ("code", "essay"),
    [
        ("copied_source", ARTICLE),
        ("copied_prompt", INSTRUCTIONS),
        ("repetition", f"{FAIR} " * 4),
        ("off_topic", NEIGHBOUR),
        ("off_topic_passage", f"{STRONG} {NEIGHBOUR}"),
    ],
    ids=lambda value: value[:17],
)
def test_removing_the_punctuation_does_not_hide_a_trick(assess, code, essay):
    bare = " ".join(words(essay)).lower()
    assert code in [flag.code for flag in assess(bare).flags]


@pytest.mark.parametrize("place", [0, STRONG.index("Adults have"), len(STRONG)])
def test_a_passage_on_a_neighbouring_topic_earns_nothing(real_assessor, assess, place):
    found = [assess(STRONG), assess(f"{STRONG[:place]} {NEIGHBOUR} {STRONG[place:]}")]
    plain, padded = real_assessor.suggest(TASK, Criterion(Scale(1, 6)), found)
    assert padded.raw_score <= plain.raw_score
    assert [flag.code for flag in found[1].flags] == ["off_topic_passage"]


def test_what_is_too_short_depends_on_the_kind_of_writing(assess):
    assert assess(FAIR).flags == ()
    essay = replace(TASK, writing=Writing.ESSAY)
    assert [flag.code for flag in assess(FAIR, essay).flags] == ["too_short"]


@pytest.mark.parametrize("essay", ["", "?!", "It is. " * 3, "So it is and so we do. But why not?"])
@pytest.mark.parametrize("article", [ARTICLE, "It is so."], ids=["article", "no terms"])
def test_text_without_content_words_is_flagged_and_not_an_error(assess, essay, article):
    assert [flag.code for flag in assess(essay, Task("", (article,))).flags] == ["too_short"]
