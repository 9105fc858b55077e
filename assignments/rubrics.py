"""Rubrics to start from. Students read the level descriptions, so they say "you"."""

from typing import NamedTuple

from assignments.prompts import CriterionSpec
from mlcore.task import Basis

BASES = {
    Basis.CONTENT: "Ideas and use of the article",
    Basis.REQUIREMENTS: "Share of requirements met",
    Basis.OTHER: "Something else, such as language",
}


class Rubric(NamedTuple):
    name: str
    criteria: tuple[CriterionSpec, ...]


def _criterion(name: str, basis: Basis, levels: dict[int, str]) -> CriterionSpec:
    return CriterionSpec(name, min(levels), max(levels), basis=basis, levels=tuple(levels.items()))


_EVIDENCE = {
    1: "You use one detail from the article or none, or you copy it without making a point.",
    2: "You mention at least two things from the article, but only in general terms.",
    3: "You use at least three specific details, and explain some of them.",
    4: "You choose specific details from across the article, and explain how each supports "
    "your point.",
}
_HOLISTIC = {
    1: "Your answer is very short, or is about something other than the task.",
    2: "You begin to answer the task, but give little to support what you say.",
    3: "You answer part of the task, with some support. A reader has to fill in gaps.",
    4: "You answer the task clearly, with enough support, in an order that a reader can follow.",
    5: "You develop your ideas with well-chosen support, and link them smoothly.",
    6: "Your answer is thorough and thoughtful. Every part adds to it, and your words are precise.",
}
_TASK = {
    0: "You do not answer the task.",
    1: "You cover only a little of what the task asks.",
    3: "You cover most of what the task asks.",
    5: "You cover everything that the task asks.",
}
_COMMUNICATION = {
    0: "A reader cannot tell what you want to say.",
    1: "Your simplest ideas come across, but the tone does not suit your reader.",
    3: "Your main ideas come across, and the tone mostly suits your reader.",
    5: "Your tone and layout suit your reader, and even your harder ideas are clear.",
}
_ORGANISATION = {
    0: "Your sentences are not connected.",
    1: "You join ideas with a few simple words, such as “and” and “but”.",
    3: "Your ideas come in a sensible order, with several kinds of linking word.",
    5: "Each paragraph has a purpose, and leads naturally to the next.",
}
_LANGUAGE = {
    0: "There is too little English to judge.",
    1: "You use everyday words and short sentences. Mistakes sometimes hide your meaning.",
    3: "You use some longer sentences and varied words. Mistakes seldom hide your meaning.",
    5: "You use a wide range of words and sentence patterns, with few mistakes.",
}
_SHARE = {
    0: "You meet fewer than half of the requirements.",
    50: "You meet at least half of the requirements.",
    100: "You meet every requirement.",
}

RUBRICS = {
    "evidence": Rubric(
        "Use of evidence, 1–4", (_criterion("Use of evidence", Basis.CONTENT, _EVIDENCE),)
    ),
    "holistic": Rubric("Holistic, 1–6", (_criterion("Overall", Basis.CONTENT, _HOLISTIC),)),
    "exam": Rubric(
        "Language exam, four parts",
        (
            _criterion("Content", Basis.REQUIREMENTS, _TASK),
            _criterion("Communication", Basis.OTHER, _COMMUNICATION),
            _criterion("Organisation", Basis.OTHER, _ORGANISATION),
            _criterion("Language", Basis.OTHER, _LANGUAGE),
        ),
    ),
    "requirements": Rubric(
        "Share of requirements met",
        (_criterion("Requirements met (%)", Basis.REQUIREMENTS, _SHARE),),
    ),
}
