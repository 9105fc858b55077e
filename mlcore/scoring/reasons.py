"""Says why a score was suggested, from the same numbers that made it."""

import textwrap
from collections.abc import Iterator, Sequence

import numpy as np

from mlcore.findings import Part, Reason
from mlcore.scoring import CONTENT_TRAITS
from mlcore.scoring.deductions import Deduction
from mlcore.scoring.general import GeneralScorer
from mlcore.scoring.profile import Profile
from mlcore.task import Trait
from mlcore.text.cutting import paragraphs, word_count, words
from mlcore.text.encoded import LANGUAGE_QUALITIES

MOST_REASONS = 3
_WORTH_SAYING = 0.04  # of the score or the scale
_SHORTEST_EXAMPLE = 6  # words; a heading or a greeting shows little of anything
_QUALITY = {
    Trait.VOCABULARY: ("has the most precise words", "has the least precise words"),
    Trait.SENTENCE_STRUCTURE: ("is the best built", "is the least well built"),
    Trait.GRAMMAR: ("has the soundest grammar", "has the weakest grammar"),
    Trait.CONVENTIONS: (
        "is the best spelt and punctuated",
        "is the weakest in spelling and punctuation",
    ),
}
# When a group of measures raises the blend, and when it lowers it.
_PULLS = {
    "length": ("It is developed at length", "It is short for this kind of writing"),
    "wording": ("Its wording is varied", "Its wording is plain or repeats itself"),
    "accuracy": ("It has few slips in its language", "Slips in its language are frequent"),
    "language": ("Its sentences are well made", "Its grammar or sentences are often faulty"),
    "argument": ("It makes points and supports them", "Its points are few or thinly supported"),
    "borrowing": ("It is in the writer's own words", "Much of its wording is the source's"),
}


def reasons_for(
    essay: Profile, general: GeneralScorer, taken_off: Sequence[Deduction], share: float
) -> list[Reason]:
    """Return the reasons for suggesting `share`, the weightiest first."""
    found = [one.reason for one in taken_off if one.keeps < 1 - _WORTH_SAYING]
    if any(one.keeps == 0 for one in taken_off):
        return found
    if general.trait is Trait.COHESION:
        whole = Reason("It follows from the essay's organisation, sentences and words.")
        return [*_language(essay, Trait.SENTENCE_STRUCTURE, share)[-2:], whole]
    if general.trait in _QUALITY:
        return [*found, *_language(essay, general.trait, share)]
    if general.trait is Trait.OVERALL and essay.unmet:
        decided = essay.findings.decided
        unmet = sum(not answer.answered for answer in decided)
        found.append(Reason(f"I couldn't find {unmet} of the {len(decided)} requirements met."))
    facts = list(_pulls(essay, general) if general.is_blend else _facts(essay, general.trait))
    effects = essay.arrays["effects"][:, CONTENT_TRAITS.index(general.trait)]
    strongest = _sentence(essay, effects, "This sentence adds most to the score")
    quoted_already = facts and facts[0].text.endswith(strongest.text.partition(": ")[2])
    pointing = [] if quoted_already else [strongest]
    return [*found[:2], *facts[:1], *pointing, *facts[1:], _length(essay)]


def _sentence(essay: Profile, merits: np.ndarray, saying: str) -> Reason:
    """Point at the sentence with the most of some merit."""
    whole = np.array([len(words(text)) >= _SHORTEST_EXAMPLE for text in essay.sentences])
    best = int(np.where(whole | ~whole.any(), merits, -np.inf).argmax())
    return _quoting(essay, saying, *essay.spans[best])


def _quoting(essay: Profile, saying: str, start: int, end: int) -> Reason:
    opening = textwrap.shorten(essay.findings.text[start:end], 80, placeholder="…")
    return Reason(f"{saying}: “{opening}”", start, end)


def _length(essay: Profile) -> Reason:
    count = word_count(" ".join(essay.sentences))
    return Reason(f"It has {_counted(count, 'word')} of the writer's own on the task.")


def _counted(count: int, thing: str) -> str:
    return f"{count} {thing}{'s' * (count != 1)}"


def _language(essay: Profile, trait: Trait, share: float) -> list[Reason]:
    """The score is the mean of the sentences', so these are its two ends."""
    merits = essay.arrays["qualities"][:, LANGUAGE_QUALITIES.index(trait)].astype(float)
    best, worst = (f"This sentence {saying}" for saying in _QUALITY[trait])
    ends = [_sentence(essay, merits, best), _sentence(essay, -merits, worst)]
    if ends[0].start == ends[1].start:
        only = _quoting(
            essay, "The score rests on this sentence", *essay.spans[int(merits.argmax())]
        )
        return [only, Reason("There is little writing to judge by.")]
    weak = int((merits < 0).sum())
    rate = "rate" if weak > 1 else "rates"
    tally = Reason(
        f"{weak or 'None'} of its {len(merits)} sentences {rate} below the middle of the scale."
    )
    return [tally, *(ends if share > 0.6 else ends[::-1])]


def _pulls(essay: Profile, general: GeneralScorer) -> Iterator[Reason]:
    """Yield the groups of measures that moved the blend most, in ways that a teacher can check."""
    pulls = general.pulls(essay)
    for group in sorted(_PULLS, key=lambda group: -abs(pulls[group])):
        if abs(pulls[group]) > _WORTH_SAYING / 4:
            lowers = pulls[group] < 0
            text = f"{_PULLS[group][lowers]}, which {'lowers' if lowers else 'raises'} the score."
            yield Reason(f"{text} {_length(essay).text}" if group == "length" else text)
    yield from _facts(essay, Trait.EVIDENCE)


def _facts(essay: Profile, trait: Trait) -> Iterator[Reason]:
    """Yield the parts that were found, and for lack of which this trait is lowered."""
    findings = essay.findings
    parts = {element.kind: element for element in reversed(findings.elements)}
    evidence = [one for one in findings.evidence if not one.mismatch]
    if trait is Trait.CLAIM and (position := parts.get(Part.POSITION)):
        yield _quoting(essay, "It takes a position", position.start, position.end)
    elif trait is Trait.ORGANISATION and (end := parts.get(Part.CONCLUSION)):
        count = _counted(len(paragraphs(findings.text)), "paragraph")
        yield Reason(f"It has {count} and a conclusion.", end.start, end.end)
    elif trait is Trait.EVIDENCE and len(evidence) > 2:
        text = f"It uses details from the source in {len(evidence)} sentences."
        yield Reason(text, evidence[0].start, evidence[0].end)
    elif trait is Trait.REASONING and (explained := [one for one in evidence if one.explained]):
        text = f"The writer comments on {_counted(len(explained), 'detail')} from the source."
        yield Reason(text, explained[0].start, explained[0].end)
