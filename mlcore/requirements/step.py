"""The pipeline's step that decides every requirement which does not go to the reader."""

from collections.abc import Sequence
from dataclasses import replace

from mlcore.analysis import Analysis
from mlcore.findings import Answer
from mlcore.requirements.argument import check_argument
from mlcore.requirements.citations import check_citations
from mlcore.requirements.classifier import Aspect
from mlcore.requirements.combining import for_the_teacher
from mlcore.requirements.counts import check_count, limits
from mlcore.requirements.details import check_details
from mlcore.requirements.kinds import aspects_of
from mlcore.requirements.naming import Packet
from mlcore.requirements.wording import check_wording, wording_of
from mlcore.runtime.models import Models
from mlcore.task import Requirement
from mlcore.task import RequirementKind as Kind


def check_requirements(essays: Sequence[Analysis], models: Models) -> None:
    for essay in essays:
        pairs = zip(essay.task.requirements, essay.findings.answers, strict=True)
        essay.record(
            answers=tuple(
                read if requirement.kind is Kind.CONTENT else decide(requirement, essay)
                for requirement, read in pairs
            )
        )


def decide(requirement: Requirement, essay: Analysis) -> Answer:
    """Return the answer to a requirement of any kind but content."""
    answer = _answer(requirement, essay)
    left = answer.kind is Kind.TEACHER
    return answer if left else replace(answer, kind=requirement.kind or Kind.TEACHER)


def _answer(requirement: Requirement, essay: Analysis) -> Answer:
    text, task, doc, found = requirement.text, essay.task, essay.doc, essay.findings
    match requirement.kind:
        case Kind.ELEMENT:
            return check_argument(text, aspects_of(text, Kind.ELEMENT), doc, found.elements)
        case Kind.EVIDENCE if task.has_article:
            return check_details(
                text, aspects_of(text, Kind.EVIDENCE), doc, Packet(task), found.evidence
            )
        case Kind.EVIDENCE:
            # With no article, evidence is whatever the writer offers in support.
            return check_argument(text, [Aspect.SUPPORT], doc, found.elements)
        case Kind.CITATION:
            return check_citations(text, aspects_of(text, Kind.CITATION), doc, task, found.evidence)
        case Kind.COUNT if limits(text):
            return check_count(text, doc)
        case Kind.WORDING if wording := wording_of(text, task.instructions):
            return check_wording(wording, doc)
    return for_the_teacher()
