import pytest

from benchmarks.feedback_labels import counted


def row(essay, sendable="Yes "):
    return {"id": essay, "true": "yes", "useful": "yes", "first": "no", "sendable": sendable}


def test_each_question_is_counted():
    yes = counted(["a", "b"], [row("b"), row("a", "no")])
    assert dict(yes) == {"true": 2, "useful": 2, "first": 0, "sendable": 1}


@pytest.mark.parametrize(
    "labels", [[row("a")], [row("a"), row("b"), row("b")], [row("a"), row("b", "partly")]]
)
def test_an_essay_that_is_not_labelled_once_is_named(labels):
    with pytest.raises(ValueError, match=r"\bb\b"):
        counted(["a", "b"], labels)
