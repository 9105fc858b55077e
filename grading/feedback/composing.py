"""Lays a teacher's edits over the models' findings. Needs no database, so `grade` uses it too."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from grading.feedback.annotations import LANGUAGE, STEP, STRENGTH, Annotation
from grading.feedback.checklist import answer_spans, checklist
from grading.feedback.content import Checked, Edits, Feedback, Met
from grading.feedback.kinds import KINDS, Audience
from grading.feedback.language import Showing, for_student
from grading.feedback.next_steps import next_steps, strength, with_teachers_steps
from grading.feedback.unchecked_text import without_the_text
from mlcore.findings import Findings
from mlcore.sources import cite
from mlcore.task import Passage, Task


@dataclass(frozen=True)
class Composer:
    """Makes the feedback on one essay, under any edits and for any audience."""

    task: Task
    text: str
    findings: Findings | None  # none if the essay has not been assessed
    points: Sequence[Passage] = ()  # the articles' main points
    keys: Sequence[str] = ()  # of the task's requirements, which otherwise go by number
    waived: Collection[str] = ()
    language: Showing = Showing.CORRECTIONS
    unchecked: bool = False  # the text is OCR's, and its spelling may not be the student's

    def feedback(self, edits: Edits, audience: Audience) -> Feedback:
        lines, answers = self._checklist(edits), self.findings.answers if self.findings else ()
        marked = [*answer_spans(lines, answers, edits)]
        marked += [a for kind in KINDS if KINDS[kind].listed for a in self.marked(kind, edits)]
        shown = Feedback(self.text, _visible(marked, audience), lines, comment=edits.comment)
        if audience < Audience.TEACHER:
            others = [one for one in shown.annotations if one.kind != LANGUAGE]
            few = for_student(
                shown.of(LANGUAGE), self.text, self.language, every=edits.all_language
            )
            shown = replace(shown, annotations=(*others, *few))
        # Advice follows from all that was marked, whoever may see the marks.
        advice = self._advice(replace(shown, annotations=tuple(marked)), edits)
        shown = replace(shown, annotations=shown.annotations + _visible(advice, audience))
        return without_the_text(shown) if self.unchecked and audience < Audience.TEACHER else shown

    def marked(self, kind: str, edits: Edits) -> tuple[Annotation, ...]:
        """The annotations of one listed kind, each with its source's words."""
        if kind == LANGUAGE and self.language is Showing.OFF:
            return ()
        find, found = KINDS[kind].found, edits.of(kind)
        if find and self.findings and kind not in edits.replaces:
            found = (*find(self.findings), *found)
        return tuple(map(self._quoting, found))

    def _quoting(self, annotation: Annotation) -> Annotation:
        if not (source := annotation.source):
            return annotation
        return replace(annotation, quote=self.task.quote(source), cited=cite(self.task, source))

    def _checklist(self, edits: Edits) -> tuple[Checked, ...]:
        texts = [requirement.text for requirement in self.task.requirements]
        keys = self.keys or [str(number) for number in range(1, len(texts) + 1)]
        answers = self.findings.answers if self.findings else ()
        return checklist(list(zip(keys, texts, strict=True)), answers, edits.verdicts, self.waived)

    def _advice(self, marked: Feedback, edits: Edits) -> list[Annotation]:
        # With no assessment, finding no evidence says nothing about the essay.
        points = self.points if self.findings and self.task.articles else None
        found = () if STEP in edits.replaces else next_steps(self.task, marked, points)
        settled = {line.key for line in marked.requirements if line.met in (Met.YES, Met.WAIVED)}
        praise = edits.of(STRENGTH) if STRENGTH in edits.replaces else [strength(marked)]
        return [*filter(None, praise), *with_teachers_steps(found, edits.of(STEP), settled)]


def _visible(annotations: Sequence[Annotation], audience: Audience) -> tuple[Annotation, ...]:
    return tuple(one for one in annotations if KINDS[one.kind].audience <= audience)
