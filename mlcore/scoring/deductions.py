"""What is taken off a score for things that the raters' essays had too seldom to learn from.

The amounts are choices. Each comes only off the traits that it bears on.
"""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from mlcore.elements.step import CLEAR_POSITION
from mlcore.findings import Findings, Part, Reason, Slip
from mlcore.flags.checks import LEAST_RELEVANCE
from mlcore.requirements.details import POSSIBLE
from mlcore.scoring.general import GeneralScorer
from mlcore.scoring.profile import Profile
from mlcore.task import LANGUAGE_TRAITS, Trait
from mlcore.text.cutting import paragraphs, word_count

UNMET_COST = 0.2  # of the scale, when no requirement is met
_PADDING_COST = 0.35  # of the score; outweighs what padding gains by slipping through
_SLIP_COST = 6  # one word in ten wrong allows a little over half of the scale
_RIDDLED = 0.25  # marks a word
_NOT_PROSE = ("not_english", "keyword_list", "shuffled")
_OFF_TOPIC_KEEPS = (0.0, 0.4, 0.65)
_USES_THE_ARTICLE = (Trait.OVERALL, Trait.EVIDENCE, Trait.REASONING)


@dataclass(frozen=True)
class Deduction:
    keeps: float  # the share of the score that is left
    reason: Reason


def deductions(essay: Profile, general: GeneralScorer) -> list[Deduction]:
    """Return those that apply to the scorer's trait, the heaviest first."""
    not_prose = [Deduction(0, Reason("I couldn't read this as sentences of English."))]
    if essay.flagged(*_NOT_PROSE):
        return not_prose
    if not essay.spans:
        return [Deduction(0, Reason("I couldn't find a sentence of the writer's own on the task."))]
    if general.trait in LANGUAGE_TRAITS:
        # A bare number may answer a question, but it shows no grammar.
        if not re.search("[A-Za-z]", "".join(essay.sentences)):
            return not_prose
        return list((_misspelling if general.trait is Trait.CONVENTIONS else _riddled)(essay))
    found = [_off_topic(essay), _padding(essay), *_lacking(essay.findings, general)]
    if general.is_essay and (general.is_blend or general.trait is Trait.CLAIM):
        found.append(_no_position(essay, general.trait))
    if general.trait in _USES_THE_ARTICLE:
        found.append(_misreading(essay))
    return sorted(filter(None, found), key=lambda deduction: deduction.keeps)


def _misspelling(essay: Profile) -> Iterator[Deduction]:
    """Hold conventions to what the dictionary's marks allow, since the network misses some."""
    findings = essay.findings
    marks = [mark for mark in findings.language if mark.kind in (Slip.SPELLING, Slip.CAPITALS)]
    count = word_count(findings.text)
    most, found = math.exp(-_SLIP_COST * len(marks) / count), essay.values[Trait.CONVENTIONS]
    if most < found:
        text = f"{len(marks)} of its {count} words have a slip in spelling or capitals."
        yield Deduction(most / found, Reason(text, marks[0].start, marks[0].end))


def _riddled(essay: Profile) -> Iterator[Deduction]:
    """The network takes the wording for sound where too few words can be read to fault it."""
    marks, count = essay.findings.language, word_count(essay.findings.text)
    if len(marks) > _RIDDLED * count:
        reason = Reason("Many of its words have a slip.", marks[0].start, marks[0].end)
        yield Deduction(_RIDDLED * count / len(marks), reason)


def _off_topic(essay: Profile) -> Deduction | None:
    # The flag is sometimes wrong, and the likelier so where the network finds the essay relevant.
    keeps = float(np.interp(essay.values["relevance"], [0, LEAST_RELEVANCE, 1], _OFF_TOPIC_KEEPS))
    reason = Reason("I couldn't connect much of it with the task and its sources.")
    return Deduction(keeps, reason) if essay.flagged("off_topic") else None


def _no_position(essay: Profile, trait: Trait) -> Deduction | None:
    """The fainter the likeliest sentence, the surer it is that there is none."""
    peak, least = essay.values["peak.position"], 0.6 if trait is Trait.CLAIM else 0.75
    if elements := essay.findings.elements:  # these also weigh whether it takes one at all
        found = [one.confidence for one in elements if one.kind is Part.POSITION]
        peak = max(peak, *found) if found else 0
    keeps = float(np.interp(peak, [CLEAR_POSITION / 3, CLEAR_POSITION], [least, 0.9]))
    reason = Reason("I couldn't find a sentence that clearly takes a position.")
    return Deduction(keeps, reason) if peak < CLEAR_POSITION else None


def _lacking(findings: Findings, general: GeneralScorer) -> Iterator[Deduction]:
    """Yield what the trait itself needs and the essay lacks. The network is slow to miss a part."""
    trait, parts = general.trait, {element.kind: element for element in findings.elements}
    evidence = [one for one in findings.evidence if not one.mismatch]
    if trait is Trait.EVIDENCE and general.has_article:
        wanted = 3 if general.is_essay else 1
        specific = any(one.specific and one.confidence >= POSSIBLE for one in evidence)
        if general.is_essay and evidence and not specific:
            text = "It touches on the source, but I couldn't find a specific detail from it."
            yield Deduction(0.55, Reason(text, evidence[0].start, evidence[0].end))
        elif len(evidence) < wanted:
            text = f"I found details from the source in {len(evidence) or 'none'} of its sentences."
            yield Deduction(0.35 + 0.65 * len(evidence) / wanted, Reason(text))
    elif general.is_blend and general.is_essay and parts and not findings.evidence:
        yield Deduction(0.8, Reason("I couldn't find a detail from the source in its argument."))
    elif trait is Trait.REASONING and (bare := [one for one in evidence if not one.explained]):
        text = f"I couldn't find the writer's comment on {len(bare)} of {len(evidence)} details."
        keeps = 1 - 0.3 * len(bare) / (len(evidence) + 1)
        yield Deduction(keeps, Reason(text, bare[0].start, bare[0].end))
    elif trait is Trait.ORGANISATION and general.is_essay:
        if len(paragraphs(findings.text)) == 1:
            yield Deduction(0.7, Reason("It is all one paragraph."))
        if not (end := parts.get(Part.CONCLUSION)):
            yield Deduction(0.8, Reason("I couldn't find a conclusion."))
        elif end.end < 0.75 * len(findings.text):
            yield Deduction(0.8, Reason("Its conclusion is not at the end.", end.start, end.end))


def _padding(essay: Profile) -> Deduction | None:
    share = essay.values["padding"]
    text = (
        f"About {share:.0%} of the words are copied, repeated or off the topic, and earn nothing."
    )
    return Deduction(1 - _PADDING_COST * share, Reason(text)) if share else None


def _misreading(essay: Profile) -> Deduction | None:
    evidence = essay.findings.evidence
    wrong = [one for one in evidence if one.mismatch]
    if not wrong or not essay.flagged("misreads_source"):
        return None
    text = f"{len(wrong)} of its {len(evidence)} details disagree with the source."
    keeps = 0.75 - 0.45 * len(wrong) / len(evidence)
    return Deduction(keeps, Reason(text, wrong[0].start, wrong[0].end))
