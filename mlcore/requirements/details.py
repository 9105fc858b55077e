"""Requirements to use the articles' details and to explain them, decided by the evidence found."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from mlcore.findings import Answer, Evidence
from mlcore.requirements.amounts import amount
from mlcore.requirements.classifier import Aspect
from mlcore.requirements.combining import all_of, for_the_teacher
from mlcore.requirements.naming import SOURCE_NOUNS, Packet
from mlcore.requirements.notes import counted, listed, share
from mlcore.text import Doc, Span, word_count
from mlcore.text.reporting import NAMES_THE_TEXT

# The evidence marks include sentences that only share the article's subject. A requirement
# counts those above `SURE`, and is "check this" if it needs some from above `_LIKELY`.
SURE, _LIKELY, POSSIBLE = 0.93, 0.85, 0.7
_A_REPORT = 10  # words; fewer only lead in to one
_DETAILS = (
    r"details?|pieces?|facts?|examples?|quot\w+|statistics?|things|points|reasons|references?"
    r"|evidence|moments|ideas"
)
_PLURAL = re.compile(
    r"\b(?:details|facts|examples|pieces"
    r"|(?:each|every) (?:\w+ ){0,2}(?:claim|reason|point|paragraph))\b",
    re.IGNORECASE,
)
_EVERY_SOURCE = re.compile(
    rf"\b(?:each|every|per|all)(?: of)?(?: the)?(?: \w+)? (?:{SOURCE_NOUNS})\b", re.IGNORECASE
)
_NOT_ONE_SOURCE = re.compile(r"(?i)(?:\bnot|n['’]t|\bavoid)\b.*\b(?:one|single)\b")
_EVERY_DETAIL = re.compile(r"\b(?:each|every|all)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Wanted:
    details: int
    sources: int
    named: frozenset[int] = frozenset()  # sources that must be among them

    def __str__(self) -> str:
        sources = f" from {counted(self.sources, 'source')}" if self.sources > 1 else ""
        return f"at least {counted(self.details, 'detail')}{sources}"


def sources_wanted(text: str, packet: Packet) -> int:
    if number := amount(text, rf"(?:{SOURCE_NOUNS})(?![- ](?:evidence|details?|based))"):
        return max(number, 2) if _NOT_ONE_SOURCE.search(text) else number
    return len(packet) if _EVERY_SOURCE.search(text) else max(1, len(packet.numbered_in(text)))


def wanted_by(text: str, packet: Packet) -> Wanted:
    sources, details = sources_wanted(text, packet), amount(text, _DETAILS)
    if details and re.search(r"(?i)\b(?:from each|from every|per)\b", text):
        details *= sources
    details = details or (2 if _PLURAL.search(text) else 1)
    return Wanted(max(details, sources), sources, frozenset(packet.numbered_in(text)))


def check_details(
    text: str, aspects: Sequence[Aspect], doc: Doc, packet: Packet, evidence: Sequence[Evidence]
) -> Answer:
    answers = []
    if Aspect.DETAILS in aspects:
        answers.append(_enough(wanted_by(text, packet), doc, packet, evidence))
    if Aspect.EXPLANATION in aspects:
        answers.append(_explained(doc, evidence, every=bool(_EVERY_DETAIL.search(text))))
    return all_of(answers)


def _details(evidence: Sequence[Evidence], least: float) -> list[Evidence]:
    """Return one piece of evidence for each of the articles' sentences that was rightly used."""
    kept = (
        one for one in evidence if one.specific and not one.mismatch and one.confidence >= least
    )
    best = {one.source: one for one in sorted(kept, key=lambda e: (e.explained, e.confidence))}
    return sorted(best.values(), key=lambda one: one.start)


def _enough(wanted: Wanted, doc: Doc, packet: Packet, evidence: Sequence[Evidence]) -> Answer:
    if wanted.sources > len(packet):
        return for_the_teacher(f"the prompt has only {counted(len(packet), 'source')}")

    def suffices(details: list[Evidence], unlinked: int = 0) -> bool:
        used = {packet.source_of(one.source) for one in details}
        enough = len(details) + unlinked >= wanted.details
        return enough and len(used) >= wanted.sources and wanted.named <= used

    sure, likely = _details(evidence, SURE), _details(evidence, _LIKELY)
    reported = len(_unlinked_reports(doc, evidence))
    unsure = not suffices(sure) and (
        suffices(likely, reported) or suffices(_details(evidence, POSSIBLE)[: len(likely) + 1])
    )
    details = likely if unsure else sure
    note = share(len(details), wanted.details, "detail")
    used = sorted({packet.source_of(one.source) for one in details})
    if len(packet) > 1 and used:
        every = "" if used[1:] else {1: "", 2: "both "}.get(len(details), "all ")
        note += f", {every}from {listed([packet.label(source) for source in used])}"
        if len(details) >= wanted.details and not suffices(details):
            lacking = [packet.label(source) for source in sorted(wanted.named - set(used))]
            too_few = share(len(used), wanted.sources, "source")
            note += f"; nothing from {listed(lacking, 'or')}" if lacking else f"; {too_few}"
    if wrong := sum(one.mismatch for one in evidence):
        note += f"; {wrong} not counted, for disagreeing with the source"
    return Answer.at(
        [(one.start, one.end) for one in details],
        answered=suffices(details),
        confidence=(0.6 if unsure else 0.95) if suffices(details) else 0.45 if unsure else 0.1,
        unsure=unsure,
        note=note,
    )


def _unlinked_reports(doc: Doc, evidence: Sequence[Evidence]) -> list[Span]:
    """Return the sentences that say what the article says, too freely to have been counted."""
    known = {one.start for one in evidence if one.mismatch or one.confidence >= _LIKELY}
    later = (one for one in doc.sentences[1:] if one.start not in known)  # the first names it
    return [s for s in later if NAMES_THE_TEXT.search(doc[s]) and word_count(doc[s]) > _A_REPORT]


def _followed_up(doc: Doc, detail: Evidence, details: Sequence[Evidence]) -> bool:
    """Whether its paragraph goes on in the writer's own words, which may be a comment."""
    paragraph = next((one for one in doc.paragraphs if one.end >= detail.end), detail)
    after = doc.sentences[doc.sentences_in((detail.end, paragraph.end))][:1]
    quotes = any(any(doc.quoted[doc.words_in(one)]) for one in after)
    return bool(after) and not quotes and all(one.start != after[0].start for one in details)


def _explained(doc: Doc, evidence: Sequence[Evidence], *, every: bool) -> Answer:
    """Met when half of the details are explained, or nearly all if each one must be."""
    details = _details(evidence, SURE)
    details = details if details[1:] else _details(evidence, _LIKELY)
    if not details:
        unsure = bool(_unlinked_reports(doc, evidence) or _details(evidence, POSSIBLE)[1:])
        return Answer(
            False, 0.45 if unsure else 0.1, unsure=unsure, note="I found no detail to explain"
        )
    comments = [one.comment for one in details if one.comment]
    explained, needed = len(comments) / len(details), 0.75 if every else 0.5
    met = explained >= needed
    likely = _details(evidence, _LIKELY)
    possible = sum(bool(one.comment) or _followed_up(doc, one, likely) for one in details)
    unsure = not met and possible / len(details) >= needed
    return Answer.at(
        comments,
        answered=met,
        confidence=0.85 if met else 0.45 if unsure else 0.15,
        unsure=unsure,
        note=f"{len(comments)} of {counted(len(details), 'detail')} explained",
    )
