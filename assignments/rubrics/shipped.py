"""Rubrics to start from. Students read the level descriptions, so they say "you"."""

from typing import NamedTuple

from assignments.rubrics.criteria import CriterionSpec
from assignments.rubrics.judging import with_choice
from mlcore.task import Basis, Trait


class Rubric(NamedTuple):
    name: str
    criteria: tuple[CriterionSpec, ...]


def _criterion(name: str, judges: str, levels: dict[int, str]) -> CriterionSpec:
    spec = CriterionSpec(name, min(levels), max(levels), levels=tuple(levels.items()))
    return with_choice(spec, judges)


_EVIDENCE = {
    1: "Evidence from the article does little yet to support a point of your own.",
    2: "Your evidence gives some support, but it is thin, general or loosely tied to your point.",
    3: "Specific details support most of your points, and you explain some of them.",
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

_CLAIM = {
    1: "Your position is hard to find or to follow.",
    2: "Your position is partly developed. It needs to be sharper, or to guide more of the essay.",
    3: "You state a clear position and mostly keep to it.",
    4: "You state a precise position early, and every paragraph serves it.",
}
_MAIN_IDEA = {
    1: "A reader cannot tell what you are explaining.",
    2: "You name the topic, but make no point about it.",
    3: "You state a clear main idea and mostly keep to it.",
    4: "You state a precise main idea early, and every paragraph adds to it.",
}
_REASONING = {
    1: "You give opinions or facts without saying why they matter.",
    2: "You begin to say why your evidence matters, but mostly repeat it.",
    3: "You explain how most of your evidence supports your position.",
    4: "You explain each piece of evidence, and answer someone who would disagree.",
}
_EXPLAINING = {
    1: "You list facts without explaining them.",
    2: "You explain a few facts, mostly in the article’s words.",
    3: "You explain most of your facts in your own words.",
    4: "You show how and why the facts fit together, so that a newcomer would understand.",
}
_STRUCTURE = {
    1: "Your ideas come in no clear order.",
    2: "Your ideas are partly organised. A reader has to work out how some of them fit.",
    3: "Your ideas come in a sensible order, which a reader can mostly follow.",
    4: "Each paragraph has one job and leads to the next, from the opening to the ending.",
}
_WORDS = {
    1: "You use a few general words again and again.",
    2: "You use everyday words, and some do not quite fit.",
    3: "You choose words that fit, including the topic’s own terms.",
    4: "Your words are exact and varied, and suit your reader.",
}
_CONVENTIONS = {
    1: "Mistakes in spelling, punctuation and capitals make your writing hard to read.",
    2: "Mistakes in spelling, punctuation and capitals often slow a reader down.",
    3: "You make some mistakes in spelling, punctuation or capitals, but they seldom distract.",
    4: "Your spelling, punctuation and capitals are almost always right.",
}
_SHORT_ANSWER = {
    0: "You do not answer the question.",
    1: "You answer part of the question, or only in general terms.",
    2: "You answer the whole question, clearly and correctly.",
}
_SHORT_SUPPORT = {
    0: "You use nothing from the text.",
    1: "You use one detail from the text, or details that only partly fit.",
    2: "You use two or more details from the text that back up your answer.",
}
_A2_LINKS = {
    0: "You write single words, not sentences.",
    1: "You write short sentences that stand alone.",
    3: "You join some sentences with words such as “and”, “but” and “because”.",
    5: "Your message is easy to follow, and small words such as “so” and “then” join it up.",
}
_A2_WORDS = {
    0: "There is too little English to judge.",
    1: "You use a few very simple words.",
    3: "You use everyday words, and most are the right ones.",
    5: "You use many everyday words and phrases, and they fit the topic.",
}
_A2_GRAMMAR = {
    0: "There is too little English to judge.",
    1: "You try simple sentences. Mistakes often hide your meaning.",
    3: "Many of your simple sentences are right. A reader can understand the others.",
    5: "Your simple sentences are nearly all right, about the past and the future too.",
}
_B1_WORDS = {
    0: "There is too little English to judge.",
    1: "You use basic words, and repeat them often.",
    3: "You have enough words for the topic, though some are not quite right.",
    5: "You use a good range of words, with some less common ones used well.",
}
_B1_GRAMMAR = {
    0: "There is too little English to judge.",
    1: "You use simple sentences. Mistakes sometimes hide your meaning.",
    3: "Your simple sentences are mostly right, and you try some longer ones.",
    5: "You mix simple and longer sentences, and your few mistakes never hide your meaning.",
}

RUBRICS = {
    "argument": Rubric(
        "Argument",
        (
            _criterion("Claim", Trait.CLAIM, _CLAIM),
            _criterion("Evidence", Trait.EVIDENCE, _EVIDENCE),
            _criterion("Reasoning", Trait.REASONING, _REASONING),
            _criterion("Organisation", Trait.ORGANISATION, _STRUCTURE),
            _criterion("Conventions", Trait.CONVENTIONS, _CONVENTIONS),
        ),
    ),
    "explanation": Rubric(
        "Explanation",
        (
            _criterion("Main idea", Trait.CLAIM, _MAIN_IDEA),
            _criterion("Evidence", Trait.EVIDENCE, _EVIDENCE),
            _criterion("Explaining", Trait.REASONING, _EXPLAINING),
            _criterion("Organisation", Trait.ORGANISATION, _STRUCTURE),
            _criterion("Word choice", Trait.VOCABULARY, _WORDS),
            _criterion("Conventions", Trait.CONVENTIONS, _CONVENTIONS),
        ),
    ),
    "short": Rubric(
        "Short response",
        (
            _criterion("Answer", Trait.OVERALL, _SHORT_ANSWER),
            _criterion("Support", Trait.EVIDENCE, _SHORT_SUPPORT),
        ),
    ),
    "a2": Rubric(
        "A2 writing",
        (
            _criterion("Task", Trait.TASK_COMPLETION, _TASK),
            _criterion("Linking", Trait.COHESION, _A2_LINKS),
            _criterion("Vocabulary", Trait.VOCABULARY, _A2_WORDS),
            _criterion("Grammar", Trait.GRAMMAR, _A2_GRAMMAR),
        ),
    ),
    "b1": Rubric(
        "B1 writing",
        (
            _criterion("Task", Trait.TASK_COMPLETION, _TASK),
            _criterion("Organisation", Trait.COHESION, _ORGANISATION),
            _criterion("Vocabulary", Trait.VOCABULARY, _B1_WORDS),
            _criterion("Grammar", Trait.GRAMMAR, _B1_GRAMMAR),
        ),
    ),
    "evidence": Rubric(
        "Use of evidence, 1–4", (_criterion("Use of evidence", Trait.EVIDENCE, _EVIDENCE),)
    ),
    "holistic": Rubric("Holistic, 1–6", (_criterion("Overall", Trait.OVERALL, _HOLISTIC),)),
    "exam": Rubric(
        "Language exam, four parts",
        (
            _criterion("Content", Basis.REQUIREMENTS, _TASK),
            _criterion("Communication", Basis.OTHER, _COMMUNICATION),
            _criterion("Organisation", Trait.COHESION, _ORGANISATION),
            _criterion("Language", Trait.GRAMMAR, _LANGUAGE),
        ),
    ),
    "requirements": Rubric(
        "Share of requirements met",
        (_criterion("Requirements met (%)", Basis.REQUIREMENTS, _SHARE),),
    ),
}
