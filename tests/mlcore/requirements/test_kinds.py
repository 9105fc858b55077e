import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mlcore.requirements.explaining import how_checked
from mlcore.requirements.kinds import propose_kind, with_kinds
from mlcore.requirements.proposing import propose_requirements
from mlcore.task import Requirement, RequirementKind, Task
from mlcore.text.index import prompt_text


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("Explain why the harbour was closed.", "content"),
        ("Your essay needs a clear thesis.", "element"),
        ("Back your view with four facts from both passages.", "evidence"),
        ("Remember to cite every source.", "citation"),
        ("Keep it between 220 and 260 words.", "count"),
        ("Use the word “glacier”.", "wording"),
        ("Keep your tone formal.", "teacher"),
        ("Write two pages.", "teacher"),
    ],
)
def test_a_kind_is_proposed_from_the_wording(text, kind):
    assert propose_kind(text) == kind


def test_a_chosen_kind_stands():
    chosen = Requirement("Write 400 words", kind=RequirementKind.TEACHER)
    assert with_kinds(Task("", (), (chosen,))).requirements == (chosen,)


def test_only_words_about_the_subject_join_the_prompts():
    asked = ("Write 400-600 words", "Cite your sources", "Explain why Vauban is unusual")
    task = with_kinds(Task("Discuss.", (), tuple(map(Requirement, asked))))
    assert prompt_text(task) == "Discuss.\nExplain why Vauban is unusual"


def test_what_is_left_to_the_teacher_is_never_guessed(check):
    for answer in (check("Be creative.", "Yes."), check("Be brief", "Yes.", kind="count")):
        assert (answer.kind, answer.answered, answer.places) == ("teacher", False, [])


PIECES = ["3", "0", "1,000", "-", " ", "words", "two ", "“", "”", "(", ")", ":", "sources", "each "]
PIECES += ["begin ", "not ", "paragraphs", "İ", "ſix ", "Hi Al,\n", "notes\n", "?", "Source 9"]


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.one_of(st.text(), st.lists(st.sampled_from(PIECES)).map("".join)))
def test_any_wording_can_be_checked_as_any_kind(check, text):
    for kind in RequirementKind:
        assert how_checked(text, kind, Task(text, (text,)))
        assert 0 <= check(text, text, (text,), text, kind).confidence <= 1
    assert all(one.strip() for one in propose_requirements(text))


def test_the_editor_needs_no_torch():
    code = "from mlcore.requirements import explaining, kinds; kinds.propose_kind('Be kind')"
    check = f"import sys; {code}; sys.exit('torch' in sys.modules)"
    subprocess.run([sys.executable, "-c", check], check=True)
