"""The dictionary and the rules, which need no model."""

import pytest

from mlcore.language.page import Page
from mlcore.language.step import rule_marks, without_overlaps
from mlcore.task import Task
from mlcore.text import Doc
from mlcore.text.dictionary import english

TASK = Task("Explain the tokamak.", ("Kryvyi built a tokamak. Says he the plasma glow all night.",))


@pytest.fixture(scope="module")
def marked():
    dictionary = english()

    def marked(text):
        marks = without_overlaps(rule_marks(Page.of(Doc(text), TASK), dictionary))
        assert all(not m.correction or f"“{m.correction}”" not in m.message for m in marks)
        return [(text[m.start : m.end], m.kind, m.correction) for m in marks]

    return marked


@pytest.mark.parametrize(
    ("text", "words", "kind", "correction"),
    [
        ("Cars cause polution.", "polution", "spelling", "pollution"),
        ("🙂 I stayed becoz of rain.", "becoz", "spelling", "because"),
        ("Finaly the bus came to our stop.", "Finaly", "spelling", "Finally"),
        ("It helps alot.", "alot", "spelling", "a lot"),
        ("The bec is red.", "bec", "spelling", None),
        ("We dont agree.", "dont", "punctuation", "don't"),
        ("However we left.", " we", "punctuation", ", we"),
        ("We ate,then left.", ",", "punctuation", ", "),
        ("The bus came late and so we all walked home", "home", "punctuation", None),
        ("Then i left.", "i", "capitals", "I"),
        ("We left. then it rained.", "then", "capitals", "Then"),
        ("We went to france.", "france", "capitals", "France"),
        ("I met kryvyi.", "kryvyi", "capitals", "Kryvyi"),
        ("She go to school.", "go", "grammar", "goes"),
        ("They was late.", "was", "grammar", "were"),
        ("We didn’t went.", "went", "grammar", "go"),
        ("He has wrote it.", "wrote", "grammar", "written"),
        ("We buyed milk.", "buyed", "grammar", "bought"),
        ("So nobody no see it.", "no", "grammar", None),
        ("It is a apple.", "a", "grammar", "an"),
        ("You could of asked.", "of", "grammar", "have"),
        ("We should’nt go.", "should’nt", "punctuation", "shouldn't"),
        ("Numberous cars were in the road.", "Numberous", "spelling", None),
        ("The students has books.", "has", "grammar", "have"),
        ("If someone ask, we help.", "ask", "grammar", "asks"),
        ("We want enter college.", "enter", "grammar", "to enter"),
        ("We did it by explain it.", "explain", "grammar", "explaining"),
        ("It ends in three year.", "year", "grammar", "years"),
        ("It costs 5 millions.", "millions", "grammar", "million"),
        ("We live in same town.", "same", "grammar", "the same"),
        ("It depends of the day.", "of", "grammar", "on"),
        ("We discussed about it.", "about", "grammar", None),
        ("More then half left.", "then", "grammar", "than"),
        ("I went to the biblioteca.", "biblioteca", "other_language", None),
        ("Me gusta mucho la playa.", "Me gusta mucho la playa", "other_language", None),
        ("I like очень вкусный food.", "очень вкусный", "other_language", None),
        (
            "Bugün okula gitmek istemiyorum.",
            "Bugün okula gitmek istemiyorum",
            "other_language",
            None,
        ),
    ],
)
def test_a_slip_is_marked(marked, text, words, kind, correction):
    assert marked(text) == [(words, kind, correction)]


@pytest.mark.parametrize(
    "text",
    [
        "The colour and color of my neighbour’s theatre centre are grey, I realise or realize.",
        "Oluwaseun met Siddhi and Nguyễn in Łódź. Marta and Leonardo da Vinci weren’t there.",
        "Dear Keiran,\n\nThe tokamak works.\n\nBest wishes\nJohnathon",
        "The sign said “we dont sell no sweetz” in red.",
        "It says he the plasma glow all night.",
        "Write to teh.frend@example.org or see www.sumthing.com/pagez by 9 a.m. tomorrow.",
        "Does he know? Let it go. If he were here, she found, a URL or a unit would do.",
        "We did all we can to help non-smokers in driverless cars, e.g. the 16-year-olds.",
        "However hard it is, what it is is fair. She had had a café’s résumé.",
        "How much people drive depends on price. We sent numerous spacecraft to Venus.",
        "The team have won. Many live in cities, and the two car parks are full.",
        "We focus to succeed, and focus at school. I am interested for many reasons.",
        "He suffers by himself. The suffering of animals depends of course on us.",
        "We participate to win, pay attention on the road and spend money in shops.",
        "She asked for my opinion. It belongs with the rest. He works in television.",
        "We were aware from the start, face to face with the lead for the play, back at home.",
        "Be responsible on roads in the internet age. It mentioned about ten, due to loose rules.",
        "",
    ],
)
def test_what_is_right_or_not_the_writer_s_is_left_alone(marked, text):
    assert marked(text) == []


@pytest.mark.parametrize(
    ("word", "near"),
    [("hte", True), ("bceause", True), ("becuase", True), ("ecause", True), ("bcuase", False)],
)
def test_a_word_is_near_whichever_end_the_slip_is_at(word, near):
    assert english().is_near(word) is near
