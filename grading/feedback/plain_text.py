"""Feedback as words alone, for a comment box in an LMS."""

from django.utils.text import Truncator

from grading.feedback.content import Checked, Feedback, Met, Remark

VERDICTS = {
    Met.YES: "Met",
    Met.PARTLY: "Partly met",
    Met.UNSURE: "Check this one",
    Met.NO: "Missing",
    Met.WAIVED: "Not needed",
    Met.UNREAD: "Not checked",
}
_QUOTED_CHARACTERS = 160


def verdict(line: Checked) -> str:
    """A machine's miss is not stated as a fact."""
    missed = line.met == Met.NO and line.confidence is not None
    return "I couldn’t find this" if missed else VERDICTS[line.met]


def feedback_text(feedback: Feedback) -> str:
    def pointed(remark: Remark) -> str:
        if remark.start is None:
            return remark.text
        quoted = Truncator(" ".join(feedback.text[remark.start : remark.end].split()))
        return f"{remark.text} (“{quoted.chars(_QUOTED_CHARACTERS)}”)"

    sections = {
        "": [
            f"{level.name}: {level.score:g} out of {level.maximum:g}. {level.description}".strip()
            for level in feedback.levels
        ],
        "Comment": [feedback.comment] if feedback.comment else [],
        "What went well": [pointed(feedback.strength)] if feedback.strength else [],
        "Next steps": [f"{n}. {pointed(step)}" for n, step in enumerate(feedback.steps, 1)],
        "What the task asked for": [
            f"{line.number}. {line.text} – {verdict(line)}"
            for line in feedback.requirements
            if line.met != Met.UNREAD
        ],
        "Notes": [f"{n}. {pointed(note)}" for n, note in enumerate(feedback.notes, 1)],
    }
    parts = ("\n".join([heading, *lines]).strip() for heading, lines in sections.items() if lines)
    return "\n\n".join(parts)
