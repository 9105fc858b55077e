import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mlcore.locating.pronouns import switch_pronouns
from mlcore.locating.questions import demands_in, normalise, split_compound


@pytest.mark.parametrize(
    ("typed", "switched"),
    [
        ("How old are you", "How old am I"),
        ("who helped you", "who helped me"),
        ("Where were you born?", "Where was I born?"),
        ("why you were late", "why I was late"),
        ("what you really are", "what I really am"),
        ("why you aren't coming", "why I am not coming"),
        ("Your view of yourself", "My view of myself"),
        ("what you’re doing and what is yours", "what I'm doing and what is mine"),
        ("What makes you happy?", "What makes me happy?"),
        ("What did the experience teach you?", "What did the experience teach me?"),
        ("How did the book make you feel?", "How did the book make me feel?"),
        ("who went with you", "who went with me"),
        ("a place you visited", "a place I visited"),
        ("a visit you made", "a visit I made"),
        ("the help you need", "the help I need"),
        ("who do you think you are", "who do I think I am"),
        ("What are you and Sam doing?", "What are I and Sam doing?"),
        ("say thank you for the gift", "say thank you for the gift"),
        ("why they should thank you", "why they should thank me"),
        ("a young youth", "a young youth"),
        ('what "you are what you eat" means to you', 'what "you are what you eat" means to me'),
        ("what ‘you don’t know’ tells you", "what ‘you don’t know’ tells me"),
        ("your parents' view of your friends' plan", "my parents' view of my friends' plan"),
    ],
)
def test_pronouns_switch_with_case_and_agreement(typed, switched):
    assert switch_pronouns(typed) == switched


@pytest.mark.parametrize(
    ("typed", "question"),
    [
        ("What will you do in the summer vacation ?", "What will I do in the summer vacation?"),
        ("* explain why you need to change the time", "Why I need to change the time"),
        ("remind Sally where you arranged to meet", "Where I arranged to meet"),
        ("tell her who or what they filmed", "Who or what they filmed"),
        ("2. Please let your friend know when you arrive.", "When I arrive"),
        ("In your opinion, who is to blame?", "Who is to blame?"),
        ("Tell Jo if you can come", "Whether I can come"),
        ("SAY WHERE YOU LIVE", "Where I live"),
        ("If you won, what would you buy?", "If I won, what would I buy?"),
        ("Do you agree? Explain.", "Do I agree? Why?"),
        ("Suggest a new time to meet", "What new time to meet do I suggest?"),
        ("Apologise for being late", "How do I apologise for being late?"),
        ("Thank Tom for helping you", "How do I thank Tom for helping me?"),
        ("Invite her to your house", "How do I invite her to my house?"),
        ("Ask Tom what he wants", "How do I ask Tom what he wants?"),
        ("Describe a person who helped you", "How do I describe a person who helped me?"),
        ("State your opinion", "What is my opinion?"),
        ("List the causes of the war", "What are the causes of the war?"),
        ("Give two reasons", "What two reasons do I give?"),
        ("Name a river", "What river do I name?"),
        ('Explain why she says "Go. You must."', 'Why she says "Go. You must."'),
        ("  ", ""),
    ],
)
def test_normalise(typed, question):
    assert normalise(typed) == question
    assert normalise(question) == question


@pytest.mark.parametrize(
    ("typed", "parts"),
    [
        ("Say when and where you will meet", ["Say when you will meet", "Say where you will meet"]),
        ("say when and where", ["Say when", "Say where"]),
        ("Name a book and explain why you like it", ["Name a book", "Explain why you like it"]),
        ("Ask where it is and how it works", ["Ask where it is", "Ask how it works"]),
        ("Who is he, and what is he like?", ["Who is he?", "What is he like?"]),
        ("Say which you prefer and why", ["Say which you prefer", "Say why (which you prefer)"]),
        ("Thank Jo. Invite her to tea.", ["Thank Jo", "Invite her to tea"]),
    ],
)
def test_compound_requirements_are_split(typed, parts):
    assert split_compound(typed) == parts


@pytest.mark.parametrize(
    "typed",
    [
        "Compare and contrast the two poems",
        "Give your name and address",
        "Describe your mum and dad.",
        'Explain the title "Where and When"',
        "",
    ],
)
def test_single_requirements_are_left_alone(typed):
    assert split_compound(typed) == [typed]


def test_bullets_are_proposed():
    instructions = (
        "You must change the time.\r\n\r\nWrite an email to Sally. In your email, you should\r\n"
        "• suggest a new time,\r\n- explain why, and\r\n3) remind Sally where to meet."
    )
    assert demands_in(instructions) == [
        "Suggest a new time",
        "Explain why",
        "Remind Sally where to meet",
    ]


def test_questions_and_imperatives_are_proposed_from_prose():
    instructions = (
        "When you came home, the door was open. Write a letter to Al. What did you see? "
        "Describe the room. Write about 100 words."
    )
    assert demands_in(instructions) == ["What did you see?", "Describe the room"]


_PIECES = ["you ", "and ", "why ", "say ", "Explain ", '"', "'", ". ", "?", ", ", "\n", "- ", "é"]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.one_of(st.text(), st.lists(st.sampled_from(_PIECES)).map("".join)))
def test_any_text_is_accepted(text):
    assert "\n" not in normalise(text)
    assert split_compound(text)
    assert all(item.strip() for item in demands_in(text))


def test_the_web_process_needs_no_torch():
    modules = ", ".join(f"mlcore.locating.{name}" for name in ("questions", "squad", "command"))
    check = f"import sys, {modules}; sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0
