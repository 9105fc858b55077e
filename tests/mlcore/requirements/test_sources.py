from dataclasses import replace

import pytest

from mlcore.findings import Evidence, Use
from mlcore.requirements.citations import quotations_allowed
from mlcore.task import Passage

BEES = "Source 1: Why Bees Dance at Dawn\n\nby Ines Okafor\n\nA scout dances for about two minutes."
ANTS = "Source 2: The Long March\n\nby Tom Reyes\n\nAnts follow a trail of scent to their food."
BOTH = (BEES, ANTS)
THREE_FROM_TWO = "Use three details from at least two sources."


def detail(number, article=0, at=0, **fields):
    source = Passage(article, at + number, at + number + 1)
    return replace(Evidence(10 * number, 10 * number + 9, source, Use.PARAPHRASE, 0.99), **fields)


@pytest.mark.parametrize(
    ("evidence", "met", "note"),
    [
        ([detail(0), detail(1), detail(2, 1)], True, "3 details, from Source 1 and Source 2"),
        ([detail(0), detail(1)], False, "2 of 3 details, both from Source 1"),
        ([*map(detail, range(3))], False, "3 details, all from Source 1; 1 of 2 sources"),
        ([detail(0), detail(1, at=-1)], False, "1 of 3 details, from Source 1"),
        ([detail(0, specific=False), detail(1, confidence=0.6)], False, "0 of 3 details"),
        (
            [detail(0), detail(1), detail(2, 1, mismatch=True)],
            False,
            "2 of 3 details, both from Source 1; 1 not counted, for disagreeing with the source",
        ),
    ],
)
def test_details_are_counted_by_source(check, evidence, met, note):
    answer = check(THREE_FROM_TWO, "x" * 40, BOTH, evidence=evidence)
    assert (answer.answered, answer.note, answer.unsure) == (met, note, False)
    assert answer.partly == (not met and bool(answer.spans))


def test_a_doubtful_detail_that_decides_it_is_to_be_checked(check):
    evidence = [detail(0), detail(1), detail(2, 1, confidence=0.88)]
    assert check(THREE_FROM_TWO, "x" * 40, BOTH, evidence=evidence).unsure


def test_a_report_too_free_to_be_linked_leaves_the_count_to_be_checked(check):
    essay = "Bees dance. Ants walk. The article says some insects are very good at the job."
    assert check(THREE_FROM_TWO, essay, BOTH, evidence=[detail(0), detail(1, 1)]).unsure


def test_a_sentence_that_may_be_a_comment_leaves_the_explanation_to_be_checked(check):
    asked, found = "Explain how they support your claim.", [detail(0)]
    assert check(asked, "Bees jig. Nobody gets lost.", BOTH, evidence=found).unsure
    assert not check(asked, "Bees jig.\n\nNobody gets lost.", BOTH, evidence=found).unsure


def test_one_article_may_hold_several_sources(check):
    evidence = [detail(0), detail(1), detail(2, at=len(BEES) + 20)]
    assert check(THREE_FROM_TWO, "x" * 40, (f"{BEES}\n\n{ANTS}",), evidence=evidence).answered
    assert check(THREE_FROM_TWO, "x" * 40, (BEES,), evidence=evidence).kind == "teacher"


def test_an_explanation_is_found_at_the_comments(check):
    asked = "Explain how they support your claim."
    explained = check(asked, "x" * 40, BOTH, evidence=[detail(0, comment=(10, 20)), detail(2)])
    assert (explained.answered, explained.spans) == (True, ((10, 20),))
    assert not check(asked, "x" * 40, BOTH, evidence=[detail(0), detail(2)]).answered
    assert not check(asked, "x" * 40, BOTH).answered


@pytest.mark.parametrize(
    "cited",
    [
        "Source 2 says that ants follow scent.",
        "Ants follow scent (source two).",
        "In the second article ants follow scent.",
        "Okafor writes that scouts dance.",
        "In “Why Bees Dance at Dawn” a scout dances.",
        "A scout dances, as it says in paragrah 3.",
        "Ants follow scent (Reyes 4).",
        "Ants follow scent [2].",
        "Ants follow scent (Ph. 3).",
        "Ants follow scent (S2 P4).",
        "“Ants follow a trail” (the long march one, 7).",
        "Sorce 2 says that ants follow scent.",
        "According to the Insect Society, ants march.",
    ],
)
def test_an_attribution_in_any_usual_form_is_a_citation(check, cited):
    essay = f"Insects are clever. {cited}"
    answer = check("Cite your sources.", essay, BOTH)
    assert answer.answered
    assert essay[answer.start : answer.end] == cited


@pytest.mark.parametrize(
    "essay",
    [
        "Flowers are the main source of food, and the source a bee likes is clover.",
        "Why Bees Dance at Dawn\n\nA scout dances (about 2 minutes) and ants make the long march.",
        "In this essay I will explain why bees dance at dawn.",
        "Bees in the United states dance, as I said in the first paragraph.",
    ],
)
def test_an_essay_that_cites_nothing_is_told_so(check, essay):
    answer = check("Cite your sources.", essay, BOTH)
    assert (answer.answered, answer.unsure, answer.places) == (False, False, [])


def test_the_article_is_a_citation_only_when_there_is_one(check):
    essay = "The article says that scouts dance."
    assert check("Cite your sources.", essay, (BEES,)).answered
    assert check("Cite your sources.", essay, BOTH).partly


@pytest.mark.parametrize(
    "essay",
    [
        "Dancing is discussed in this article.",
        "Scouts dance according to reuters.",
        "As Ada Moss (a keeper) once said, scouts dance.",
    ],
)
def test_a_loose_credit_counts_when_there_is_one_source(check, essay):
    assert check("Cite your sources.", essay, (BEES,)).answered


@pytest.mark.parametrize(("between", "unsure"), [("", False), ("I have. ", True)])
def test_a_title_that_is_only_mentioned_is_to_be_checked(check, between, unsure):
    essay = f"Have you read “Why Bees Dance at Dawn”? {between}Scouts dance."
    found = [detail(0, start=essay.index("Scouts"), end=len(essay))]
    assert check("Cite your sources.", essay, (BEES,), evidence=found).unsure is unsure
    assert check("Cite your sources.", essay, (BEES,)).unsure


def test_a_form_or_a_number_that_is_asked_for_is_needed(check):
    essay = "Okafor says scouts dance. Source 1 says they dance for long."
    assert check("Name the author", essay, BOTH).answered
    assert not check("Give paragraph numbers", essay, BOTH).answered
    assert check("Cite at least two sources", essay, BOTH).note.endswith("names 1 of 2 sources")


@pytest.mark.parametrize(
    ("essay", "met"),
    [
        ("They “follow a trail of scent” all day.", True),
        ("They follow a trail of scent all day.", False),
        ("I read “Why Bees Dance at Dawn” today.", False),
        ("I read “A Trail of Scent to Their Food” today.", False),
        ("My aunt says “never trust a wasp in June”.", False),
    ],
)
def test_a_quotation_is_the_articles_words_in_marks(check, essay, met):
    assert check("Include a quotation.", essay, BOTH).answered is met


@pytest.mark.parametrize(
    ("requirement", "met"),
    [
        ("No more than two quotations", True),
        ("Use at most one quote", False),
        ("Do not use direct quotes; paraphrase instead", False),
        ("Don't forget to include a quotation", True),
    ],
)
def test_quotations_can_be_limited_or_forbidden(check, requirement, met):
    essay = "They “follow a trail of scent”. One “dances for about two minutes”."
    assert check(requirement, essay, BOTH, kind="citation").answered is met


def test_a_works_cited_page_needs_no_page_number(check):
    assert check("Include a Works Cited page", "Bees dance.\nWorks Cited\nOkafor.", BOTH).answered


TWO_QUOTED = "They “follow a trail of scent”. One “dances for about two minutes”."


@pytest.mark.parametrize(
    ("requirement", "note"),
    [
        ("Use three quotes from the article (max 15 words each).", "2 of 3 quotations"),
        ("Include one quotation of no more than two lines.", "2 quotations"),
        ("Include a quotation of no more than two lines.", "2 quotations"),
        ("Use two quotes, 15 words max.", "2 quotations"),
        ("Include a quotation, but no more than four quotes.", "2 quotations"),
    ],
)
def test_a_limit_on_something_else_does_not_excuse_quoting(check, requirement, note):
    assert not check(requirement, "Bees dance.", BOTH, kind="citation").answered
    answer = check(requirement, TWO_QUOTED, BOTH, kind="citation")
    assert (answer.note, answer.unsure) == (note, answer.answered)


@pytest.mark.parametrize(
    ("requirement", "most"),
    [
        ("Use a maximum of three direct quotes from the article.", 3),
        ("Don't use more than 2 quotes.", 2),
        ("Limit yourself to two quotations.", 2),
        ("Limit quotations to two.", 2),
        ("Two quotes or fewer", 2),
        ("Quotes: max 2", 2),
        ("Do not quote the article.", 0),
        ("No quotations allowed", 0),
    ],
)
def test_a_limit_stands_next_to_the_number_of_quotations(requirement, most):
    assert quotations_allowed(requirement) == most


@pytest.mark.parametrize(
    "requirement",
    [
        "Don't use quotes out of context.",
        "Do not use quotes longer than two lines.",
        "Quote the article, but do not use quotes in your introduction.",
        "In your conclusion, do not use quotes.",
        "No more than two quotes per paragraph.",
        "Keep quotes under 15 words.",
        "Quote no more than two lines.",
        "Avoid long quotations.",
    ],
)
def test_a_rule_on_how_to_quote_is_the_teachers(check, requirement):
    assert check(requirement, TWO_QUOTED, BOTH, kind="citation").kind == "teacher"
