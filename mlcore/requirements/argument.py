"""Requirements for a part of an argument, decided by the parts found and where they stand."""

import re
from collections.abc import Sequence

from mlcore.findings import Answer, Element, Part
from mlcore.requirements.amounts import amount, forbids
from mlcore.requirements.classifier import Aspect
from mlcore.requirements.combining import all_of, for_the_teacher
from mlcore.requirements.counts import check_count, limits, prose
from mlcore.requirements.notes import share
from mlcore.text import Doc

_SURE = 0.55  # a part found with less confidence is "check this"
# Training favours these rare parts, so a faint one does not meet a requirement.
_LEAST = {Part.COUNTERCLAIM: 0.5, Part.REBUTTAL: 0.5}
_ABSENT = 0.1  # the chance that a part which was not found is there after all
_OPENING_SHARE = 0.35  # of a text with no paragraphs

# What each aspect is called, and the parts that meet it.
_WANTED = {
    Aspect.LEAD: ("hook", {Part.LEAD}),
    Aspect.INTRODUCTION: ("introduction", {Part.LEAD, Part.POSITION}),
    Aspect.POSITION: ("position", {Part.POSITION}),
    Aspect.BODY: ("body", {Part.CLAIM, Part.SUPPORT}),
    Aspect.CLAIM: ("reason", {Part.CLAIM}),
    Aspect.SUPPORT: ("supporting example", {Part.SUPPORT}),
    Aspect.COUNTERCLAIM: ("counterclaim", {Part.COUNTERCLAIM}),
    Aspect.REBUTTAL: ("rebuttal", {Part.REBUTTAL}),
    Aspect.CONCLUSION: ("conclusion", {Part.CONCLUSION}),
}
_COUNTED_AS = {
    Aspect.CLAIM: "reasons|arguments|points|claims|ideas",
    Aspect.SUPPORT: "examples|details|facts|pieces",
    Aspect.COUNTERCLAIM: "counter[- ]?(?:claims|arguments|points)|objections|opposing \\w+s",
}
# Such words often voice a counterclaim that the model missed, so they leave it in doubt.
_OTHER_SIDE = re.compile(
    r"\b(?:some|many|most|others?|people|critics|opponents|one|you|someone)(?: \w+){0,2} "
    r"(?:may|might|could|would|will) (?:\w+ )?"
    r"(?:say|argue|think|beli?e?ve|claim|disagree|object|be (?:thinking|wonde?ring|s[ck]eptical))\b"
    r"|\b(?:some|others|other people|critics|opponents|many)(?: people| students)? "
    r"(?:say|argue|think|beli?e?ve|claim|feel|disagree)\b|\bon the other hand\b"
    r"|^(?:yes|yeah|sure|granted|admittedly|of course|I (?:know|understand|agree|admit))\b.*\bbut\b"
    r"|^(?:while|although|(?:even )?though) (?:\w+ ){1,5}(?:may|might)\b",
    re.IGNORECASE,
)
_IN_DOUBT = 0.45
_INTRODUCTION = r"intro(?:duction|ductory)?\b"
_AT_THE_START = re.compile(
    rf"\b(?:begin\w*|start\w*|open\w*|lead with|early|{_INTRODUCTION}"
    r"|first (?:para|sentence|line))",
    re.IGNORECASE,
)


def name_of(aspect: Aspect) -> str:
    return _WANTED[aspect][0]


def forbids_a_part(text: str) -> bool:
    counter = "counter[- ]?(?:claim|argument|point)s?"
    return forbids(text, f"conclusion|{_INTRODUCTION}|{counter}|rebuttal|thesis|hook|opinion")


def check_argument(
    text: str, aspects: Sequence[Aspect], doc: Doc, elements: Sequence[Element]
) -> Answer:
    if forbids_a_part(text):
        return for_the_teacher()
    answers = [_check(text, aspect, doc, elements) for aspect in aspects]
    if [limit.unit for limit in limits(text)] == ["body paragraph"]:
        answers.append(check_count(text, doc))
    return all_of(answers)


def _check(text: str, aspect: Aspect, doc: Doc, elements: Sequence[Element]) -> Answer:
    name, parts = _WANTED[aspect]
    found = [e for e in elements if e.kind in parts and e.confidence >= _LEAST.get(e.kind, 0)]
    if aspect is Aspect.INTRODUCTION:
        found = [element for element in found if element.start < _opening_end(doc)]
    if not found and aspect is Aspect.COUNTERCLAIM:
        voiced = [span for span in doc.sentences if _OTHER_SIDE.search(doc[span])]
        if voiced:
            return Answer.at(voiced, answered=False, confidence=_IN_DOUBT, unsure=True)
    if not found:
        return Answer(False, _ABSENT, note=share(0, 1, name))
    found.sort(key=lambda element: -element.confidence)
    if aspect is Aspect.POSITION and _AT_THE_START.search(text):
        early = [element for element in found if element.start < _opening_end(doc)]
        if not early:
            return _answer(found, _ABSENT, "the position comes after the opening")
        found = early
    if aspect is Aspect.CONCLUSION:
        closing = min(prose(doc)[-1].start, (1 - _OPENING_SHARE) * len(doc.text))
        late = [element for element in found if element.end > closing]
        if not late:
            return _answer(found, _ABSENT, "the conclusion is not at the end")
        found = late
    wanted = (amount(text, _COUNTED_AS[aspect]) if aspect in _COUNTED_AS else None) or 1
    note = share(len(found), wanted, name) if wanted > 1 else ""
    return _answer(found, found[wanted - 1].confidence if len(found) >= wanted else _ABSENT, note)


def _answer(found: Sequence[Element], confidence: float, note: str) -> Answer:
    met = confidence > _ABSENT
    return Answer.at(
        [(element.start, element.end) for element in found],
        answered=met,
        confidence=max(confidence, 0.5) if met else confidence,
        unsure=met and confidence < _SURE,
        note=note,
    )


def _opening_end(doc: Doc) -> float:
    paragraphs = prose(doc)
    share_of_text = _OPENING_SHARE * len(doc.text)
    return max(paragraphs[0].end, share_of_text) if len(paragraphs) > 1 else share_of_text
