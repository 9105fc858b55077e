import pytest

from mlcore.findings import Use
from mlcore.task import Task
from tests.mlcore.samples import ARTICLE, INSTRUCTIONS, TASK

RING = "Each bird is weighed and given a numbered metal ring."


@pytest.mark.parametrize(
    ("sentence", "source", "use"),
    [
        ("It says “each bird is weighed and given a numbered metal ring”.", RING, Use.QUOTATION),
        ("It says 'each bird is weighed and given a numbered metal ring'.", RING, Use.QUOTATION),
        (RING, RING, Use.COPIED),
        ("They weigh the birds and put rings with numbers on them.", RING, Use.PARAPHRASE),
        ("the kids go out at midnite with torchs and cardbord boxs", "They walk", Use.PARAPHRASE),
    ],
)
def test_a_detail_is_marked_linked_and_its_use_named(assess, sentence, source, use):
    essay = f"😀 People are kind.\n{sentence}"
    (evidence,) = assess(essay).evidence
    assert essay[evidence.start : evidence.end] == sentence
    assert TASK.quote(evidence.source).startswith(source)
    assert evidence.use is use


@pytest.mark.parametrize(
    "sentence",
    [
        "The people of the town help the puffins, and I will explain how with details.",
        "I read “The Night Shift on Puffin Island” by Orla Quinn.",
        "I think that everyone should be kind to animals.",
    ],
)
def test_the_prompt_the_title_and_opinions_are_not_evidence(assess, sentence):
    assert assess(sentence).evidence == ()


def test_a_detail_that_the_prompt_quotes_is_not_evidence(assess):
    assert assess(RING, Task(f"Read this: “{RING}” Why is it done?", (ARTICLE,))).evidence == ()


def test_a_link_names_the_right_article(assess):
    task = Task(INSTRUCTIONS, ("Bees dance to show where flowers are.", ARTICLE))
    (evidence,) = assess("They weigh each bird and give it a metal ring.", task).evidence
    assert (evidence.source.article, task.quote(evidence.source)) == (1, RING)


def test_evidence_is_explained_when_the_writer_comments_on_it(assess):
    detail = "They weigh each bird and give it a metal ring."
    assert not assess(detail).evidence[0].explained
    assert assess(f"{detail} This shows how much they care about science.").evidence[0].explained
