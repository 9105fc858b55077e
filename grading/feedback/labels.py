"""The words for verdicts and flags, on every page and in every export."""

from grading.feedback.content import Checked, Met
from mlcore.task import RequirementKind

COMMENT = "From your teacher"

VERDICTS = {
    Met.YES: "Met",
    Met.PARTLY: "Partly met",
    Met.UNSURE: "Check this one",
    Met.NO: "Missing",
    Met.WAIVED: "Not needed",
    Met.UNREAD: "Not checked",
}
_FOR_STUDENTS = VERDICTS | {
    Met.YES: "Done",
    Met.PARTLY: "Partly done",
    Met.UNSURE: "Have you answered this?",
    Met.WAIVED: "You don’t need to do this",
}
_FROM_THE_MACHINE = {Met.YES: "I found this", Met.NO: "I couldn’t find this"}
_WITH_A_NOTE = {Met.NO: "Not yet"}  # the note says what was found, and what was not

REQUIREMENT_KINDS: dict[str, str] = {
    RequirementKind.CONTENT: "Content",
    RequirementKind.ELEMENT: "Part of an argument",
    RequirementKind.EVIDENCE: "Evidence",
    RequirementKind.CITATION: "Citation",
    RequirementKind.COUNT: "Count",
    RequirementKind.WORDING: "Wording",
    RequirementKind.TEACHER: "For the teacher",
}

FLAGS = {
    "misreads_source": "Misreads the source",
    "copied_source": "Close to the article",
    "copied_prompt": "Repeats the prompt",
    "repetition": "Repeats itself",
    "off_topic": "May be off topic",
    "off_topic_passage": "Part may be off topic",
    "shuffled": "Word order",
    "keyword_list": "List of words",
    "too_short": "Very short",
    "not_english": "May not be English",
}


def verdict(line: Checked, *, with_note: bool = True) -> str:
    """A checklist line's verdict as a student reads it. The machine's is not stated as a fact."""
    if line.met == Met.UNREAD and line.kind is RequirementKind.TEACHER:
        return "For your teacher to judge"
    own = _FROM_THE_MACHINE if line.estimated else {}
    own = own | _WITH_A_NOTE if line.note else own
    said = own.get(line.met) or _FOR_STUDENTS[line.met]
    return f"{said} ({line.note})" if with_note and line.note else said
