"""Tells a prompt's author how a requirement has been understood."""

from mlcore.requirements.argument import forbids_a_part, name_of
from mlcore.requirements.citations import forms_asked, quotations_allowed, restricts_quoting
from mlcore.requirements.classifier import Aspect
from mlcore.requirements.counts import limits
from mlcore.requirements.details import wanted_by
from mlcore.requirements.kinds import aspects_of
from mlcore.requirements.naming import Packet
from mlcore.requirements.notes import counted, listed
from mlcore.requirements.wording import wording_of
from mlcore.task import RequirementKind as Kind
from mlcore.task import Task


def how_checked(text: str, kind: Kind, task: Task) -> str:
    """Return one sentence on what will be looked for."""
    match kind:
        case Kind.CONTENT:
            return "Looks for the sentences that answer it."
        case Kind.EVIDENCE if not task.has_article:
            return "There is no article, so any support for the writer’s reasons counts."
        case Kind.ELEMENT if forbids_a_part(text):
            return "Only a part’s presence can be found, so this is left for you."
        case Kind.CITATION if Aspect.QUOTATION in aspects_of(text, kind) and restricts_quoting(
            text
        ):
            return "Quotations can only be counted, so this is left for you."
        case Kind.ELEMENT | Kind.EVIDENCE | Kind.CITATION:
            return f"Looks for: {listed([_sought(text, a, task) for a in aspects_of(text, kind)])}."
        case Kind.COUNT if found := limits(text):
            return f"Counts: {listed([str(limit) for limit in found])}."
        case Kind.COUNT:
            return "Give a number of words, sentences or paragraphs, or this is left for you."
        case Kind.WORDING if wording := wording_of(text, task.instructions):
            return f"Matches: {wording}."
        case Kind.WORDING:
            return "Put the words to match in quotation marks, or this is left for you."
    return "Never guessed: you decide it as you review."


def _sought(text: str, aspect: Aspect, task: Task) -> str:
    match aspect:
        case Aspect.DETAILS:
            return str(wanted_by(text, Packet(task)))
        case Aspect.EXPLANATION:
            return "the writer’s own comment on the details"
        case Aspect.QUOTATION if (most := quotations_allowed(text)) is not None:
            return f"at most {counted(most, 'quotation')}" if most else "no quotations"
        case Aspect.QUOTATION:
            return "quotations"
        case Aspect.ATTRIBUTION:
            return listed(forms_asked(text), "or" if " or " in text else "and") or "citations"
    return name_of(aspect)
