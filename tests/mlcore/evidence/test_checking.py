import pytest

from mlcore.evidence.checking.figures import quantities
from mlcore.task import Requirement, Task
from mlcore.text.numbers import numbers
from tests.mlcore.samples import ARTICLE, FAIR, INSTRUCTIONS, STRONG, TASK

WRONG = {
    "The council agreed to dim the street lamps for 3 days.": ("“three weeks”", "Last year"),
    "The number of stranded birds rose by half.": ("“fell”", "The number"),
    "The text says that the harbour lamps do not confuse the chicks.": ("opposite", "The chicks"),
    "It says “each bird is punished and given a numbered metal cage”.": ("“cage”", "Each bird"),
}


def test_each_kind_of_disagreement_is_marked_with_its_source_and_several_are_flagged(assess):
    essay = " ".join(WRONG)
    found = assess(essay)
    for one, (sentence, (reason, source)) in zip(found.evidence, WRONG.items(), strict=True):
        assert (essay[one.start : one.end], one.mismatch) == (sentence, True)
        assert reason in one.mismatch_reason
        assert TASK.quote(one.source).startswith(source)
    assert "misreads_source" in [flag.code for flag in found.flags]


def test_one_slip_among_sound_evidence_is_marked_and_not_counted_or_flagged(assess):
    task = Task(INSTRUCTIONS, (ARTICLE,), (Requirement("Use details from the article."),))
    found = assess(f"{STRONG} The number of stranded birds rose by half.", task)
    assert [one.mismatch for one in found.evidence][-2:] == [False, True]
    assert found.evidence[-1].start not in dict(found.answers[0].spans)
    assert not found.flags


def test_paraphrase_and_disagreement_are_not_misreading(assess):
    own = (
        "The lamps were dimmed for 21 days. I do not believe the number of stranded birds fell. "
        "The author is wrong that lamps confuse the chicks. Did the number of birds rise by half?"
    )
    for essay in (STRONG, FAIR, own):
        assert not any(one.mismatch for one in assess(essay).evidence)


def test_a_rough_figure_or_a_general_denial_of_the_writers_own_is_not_misreading(assess):
    own = "Over a hundred people get lost in the dark each week. Lamps do not help anyone much."
    assert not any(one.mismatch for one in assess(own).evidence)


@pytest.mark.parametrize(
    "remark",
    [
        "Why The Harbour Night Rescue Patrol Is Irrelevant",
        "The Harbour Night Rescue Patrol does the opposite of that.",
    ],
)
def test_a_remark_that_shares_only_a_name_with_the_article_is_not_misreading(assess, remark):
    news = "This new scheme, the Harbour Night Rescue Patrol, has promising uses in many towns."
    found = assess(remark, Task(INSTRUCTIONS, (f"{news}\n\n{ARTICLE}",)))
    assert not any(one.mismatch for one in found.evidence)


def test_an_outside_fact_is_not_linked_to_the_article(assess):
    assert assess("In Norway about 9,000 birds are killed by traffic.").evidence == ()


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("4,000 or 53.3, not 1990s", [4000, 53.3, 1990]),
        ("twenty-seven of two hundred and five", [27, 205]),
        ("half a million, 7 million, a dozen", [5e5, 7e6, 12]),
        ("one-hundred and fourty-seven", [147]),
        ("someone often weighs a ton", []),
    ],
)
def test_numbers_are_read_in_figures_and_in_words(text, values):
    assert [number.value for number in numbers(text)] == values


@pytest.mark.parametrize(
    ("ours", "theirs", "agree"),
    [
        ("about 120 miles", "118 miles", True),
        ("over 100 miles", "118 miles", True),
        ("181 miles", "118 miles", False),
        ("30%", "70 percent", True),
        ("in 1995", "the 1990s", True),
        ("in 2005", "in 2006", False),
    ],
)
def test_a_rounded_figure_agrees(ours, theirs, agree):
    assert quantities(ours)[0].agrees_with(quantities(theirs)[0]) is agree
