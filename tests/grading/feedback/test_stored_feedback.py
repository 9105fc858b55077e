"""Edits and releases in the form that 0.1.0 stored, with every field in use."""

from importlib import import_module

import msgspec

from grading.feedback.annotations import ANSWER, EVIDENCE, STEP, STRENGTH, Annotation, Tag
from grading.feedback.content import Checked, Edits, Feedback, Met
from grading.models import Review
from grading.review.state import marking_of
from grading.review.validation import checked_edits
from mlcore.task import Passage
from tests.making import ESSAY, note

migration = import_module("grading.migrations.0003_conversions")

NOWHERE = {"start": None, "end": None}
ASKED = "I couldn’t find this part: “Give a counterargument”. Add a sentence or two for it."
SHARED = {
    "comment": "Well argued.",
    "notes": [{"text": "Who?", "start": 109, "end": 117}, {"text": "Gone", **NOWHERE}],
    "evidence": [
        {
            "start": 0,
            "end": 7,
            "source": None,
            "use": "copied",
            "specific": False,
            "explained": True,
        },
        {"start": 33, "end": 92, "source": {"article": 0, "start": 0, "end": 7}}
        | {"use": "quotation", "specific": True, "explained": False},
    ],
    "strength": {"text": "Clear.", "start": 0, "end": 32},
    "steps": [
        {"text": ASKED, **NOWHERE},
        {"text": "Plan.", **NOWHERE},
        {"text": "Read.", "start": 2, "end": 7},
    ],
}


def check_shared(feedback, key):
    assert feedback.comment == "Well argued."
    assert feedback.notes == (note("Who?", 109, 117), note("Gone"))
    used = {"source": Passage(0, 0, 7), "quote": "Beavers", "tags": (Tag.UNEXPLAINED,)}
    assert feedback.evidence == (
        Annotation(EVIDENCE, 0, 7, code="copied", tags=(Tag.VAGUE,)),
        Annotation(EVIDENCE, 33, 92, code="quotation", **used),
    )
    assert feedback.strength == Annotation(STRENGTH, 0, 32, "Clear.")
    assert feedback.steps == (
        Annotation(STEP, text=ASKED, code="meet_requirement", about=key),
        Annotation(STEP, text="Plan.", about="2"),
        Annotation(STEP, 2, 7, "Read.", about="3"),
    )


def test_a_release_says_what_it_said():
    lines = [
        {
            "number": 1,
            "key": "a",
            "text": "State your opinion",
            "met": "partly",
            "start": 0,
            "end": 5,
        },
        {"number": 2, "key": "b", "text": "Give a counterargument.", "met": "missing", **NOWHERE},
    ]
    stored = SHARED | {"text": ESSAY, "sources": ["", "Beavers"], "levels": []}
    stored["requirements"] = [line | {"confidence": None} for line in lines]
    given = msgspec.convert(migration.feedback(stored), Feedback)
    check_shared(given, "b")
    assert given.requirements[0] == Checked(1, "a", "State your opinion", Met.PARTLY)
    assert given.of(ANSWER) == (Annotation(ANSWER, 0, 5, about="a"),)


def test_a_review_shows_what_it_showed(submission, assignment):
    opinion, counter = asked = assignment.version.requirement_list
    stored = SHARED | {"verdicts": {opinion.key: {"met": "partly", "start": 0, "end": 5}}}
    stored["pending_scores"] = {assignment.version.rubric[0].key: 2.0}
    edits = migration.edits(stored, [(one.key, one.text) for one in asked])
    Review.objects.create(submission=submission, edits=edits)
    marking = marking_of(submission)
    check_shared(marking.feedback(), counter.key)
    assert marking.requirements[0].met == Met.PARTLY
    assert marking.feedback().main_span(opinion.key) == (0, 5)
    assert marking.edits.pending_scores == stored["pending_scores"]
    assert checked_edits(marking.edits, ESSAY, assignment.version) == marking.edits


def test_what_was_left_alone_or_emptied_stays_so():
    def converted(stored):
        return msgspec.convert(migration.edits(stored, []), Edits)

    assert (
        converted({}) == converted({"evidence": None, "strength": None, "steps": None}) == Edits()
    )
    emptied = {"evidence": [], "strength": {"text": "", **NOWHERE}, "steps": []}
    assert converted(emptied) == Edits(replaces=(EVIDENCE, STEP, STRENGTH))
