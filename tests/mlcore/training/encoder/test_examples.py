from dataclasses import replace
from random import Random

import numpy as np
import pytest

from mlcore.hub import ModelSettings
from mlcore.task import Trait
from mlcore.text.encoded import ELEMENTS
from mlcore.training.encoder import alterations
from mlcore.training.encoder.corpora import Essay, folds_of
from mlcore.training.encoder.examples import ExampleMaker
from mlcore.training.encoder.learners import untokenise
from mlcore.training.encoder.mistakes import make_mistakes
from mlcore.training.encoder.words import RIGHT, SOME_ERROR, join, split
from mlcore.training.prompts import Prompt
from tests.mlcore.samples import ARTICLE, FAIR, OFF_TOPIC, STRONG, TASK

TEXT = f"{FAIR}\n\n{STRONG}\n\nSo the town does a great deal for them."
POSITION = (ELEMENTS.index("position"), 0, FAIR.index(".") + 1)


def test_words_join_to_their_text_again():
    assert join(split(TEXT))[0] == TEXT


@pytest.mark.parametrize("family", ["spelling", "grammar", "mechanics"])
def test_every_word_that_is_new_is_labelled(family):
    sound = [replace(word, error=RIGHT) for word in split(TEXT)]
    spoilt = make_mistakes(sound, family, 0.15, Random(0))
    texts = {word.text.rstrip(",") for word in sound}
    assert sum(word.error > RIGHT for word in spoilt) > 5
    assert all(word.error > RIGHT for word in spoilt if word.text.rstrip(",") not in texts)


def test_punctuation_goes_back_to_its_word_with_its_label():
    words = untokenise(["I", "do", "n't", "know", ","], [RIGHT] * 4 + [SOME_ERROR])
    assert [(word.text, word.error) for word in words] == [
        ("I", RIGHT),
        ("don't", RIGHT),
        ("know,", SOME_ERROR),
    ]


def test_an_essay_without_its_position_should_score_less_for_its_claim():
    altered = alterations.ALTERATIONS["no position"](split(TEXT, [POSITION]), [], Random(0))
    assert join(altered.words)[0] == TEXT[POSITION[2] + 1 :]
    assert altered.factors[Trait.CLAIM] < altered.factors[Trait.GRAMMAR] == 1


def test_labels_reach_the_right_pieces_and_the_other_article_is_wrong():
    tasks = {"puffins": TASK} | {
        str(n): replace(TASK, articles=(f"{OFF_TOPIC} {n}",)) for n in range(6)
    }
    essay = Essay("long", "puffins", "1", TEXT, 0, elements=[POSITION])
    example = ExampleMaker(ModelSettings.encoder, tasks).of_essay(essay)
    assert np.array_equal(example.elements == POSITION[0], example.pieces.sentence == 0)
    assert example.other.task != "puffins"
    assert example.other.marks.sum() < example.own.marks.sum()


def test_prompts_on_one_article_are_left_out_together():
    articles = {"a": ARTICLE, "b": OFF_TOPIC, "c": ARTICLE}
    prompts = {n: Prompt(n, replace(TASK, articles=(a,)), None, []) for n, a in articles.items()}
    assert folds_of(prompts) == {"a": 0, "b": 1, "c": 0}
