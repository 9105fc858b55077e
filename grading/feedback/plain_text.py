"""Feedback as words alone, for a comment box in an LMS."""

from grading.feedback import labels
from grading.feedback.advice import wording
from grading.feedback.annotations import ANSWER, STEP, STRENGTH, Annotation
from grading.feedback.content import Feedback, Level, Met
from grading.feedback.kinds import KINDS

_QUOTED_CHARACTERS = 160
_TELLING = 12  # characters that show that advice already quotes its words


def _stands_alone(annotation: Annotation, words: str) -> bool:
    """Whether a remark needs no quotation after it: it is praise, or quotes its words already."""
    opening = wording.quoted(words)[: _TELLING + 1]
    if annotation.kind == STRENGTH or opening in annotation.text:
        return True
    # A step may quote only a part of its words, or the words around them.
    ours = wording.letters(words)
    quotations = (
        wording.letters(one["words"]) for one in wording.QUOTATION.finditer(annotation.text)
    )
    return annotation.kind == STEP and any(q in ours or ours in q for q in quotations if q)


def feedback_text(feedback: Feedback) -> str:
    """Marks that say nothing are left out, since there is no essay here to draw them on."""

    def pointed(annotation: Annotation) -> str:
        words = " ".join(feedback.words(annotation).split())
        said = annotation.text
        if words and not _stands_alone(annotation, words):
            said += f" (“{wording.shortened(words, _QUOTED_CHARACTERS)}”)"
        if annotation.pin:
            pages = [page.id for page in feedback.pages]
            said += f" (page {pages.index(annotation.pin.page) + 1})"
        intro = KINDS[annotation.kind].quote_intro
        cited = annotation.cited and f" ({annotation.cited})"
        return f"{said} {intro} “{annotation.quote}”{cited}" if annotation.quote else said

    def numbered(kind: str) -> list[str]:
        worded = (annotation for annotation in feedback.of(kind) if annotation.text)
        return [f"{n}. {pointed(annotation)}" for n, annotation in enumerate(worded, 1)]

    def scored(level: Level) -> str:
        score = f"{level.name}: {level.score:g} out of {level.maximum:g}."
        # A description need not end in a full stop, so the comment after one starts a new line.
        said = "\n".join(filter(None, [level.description, feedback.comment_on(level.key)]))
        return wording.joined(score, said)

    sections = {
        "": [*map(scored, feedback.levels)] + [f"Total: {feedback.total}"] * bool(feedback.total),
        labels.COMMENT: [feedback.comment] if feedback.comment else [],
        KINDS[STRENGTH].heading: [pointed(praise) for praise in feedback.of(STRENGTH)],
        KINDS[STEP].heading: numbered(STEP),
        KINDS[ANSWER].heading: [
            f"{line.number}. {line.text} – {labels.verdict(line)}"
            for line in feedback.requirements
            if line.met != Met.UNREAD
        ],
        **{kind.heading: numbered(key) for key, kind in KINDS.items() if kind.listed},
    }
    parts = ("\n".join([heading, *lines]).strip() for heading, lines in sections.items() if lines)
    return "\n\n".join(parts)
