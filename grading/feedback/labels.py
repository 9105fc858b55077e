"""The words for verdicts and flags, on every page and in every export."""

from grading.feedback.content import Checked, Met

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

FLAGS = {
    "copied_source": "Close to the article",
    "copied_prompt": "Repeats the prompt",
    "repetition": "Repeats itself",
    "off_topic": "May be off topic",
    "shuffled": "Word order",
    "keyword_list": "List of words",
    "too_short": "Very short",
    "not_english": "May not be English",
}


def verdict(line: Checked) -> str:
    """A checklist line's verdict as a student reads it. The machine's is not stated as a fact."""
    hedged = _FROM_THE_MACHINE.get(line.met) if line.confidence is not None else None
    return hedged or _FOR_STUDENTS[line.met]
