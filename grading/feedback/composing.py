"""Lays a teacher's edits over the models' findings. Needs no database, so `grade` uses it too."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from grading.feedback.advice.comments import criterion_comments
from grading.feedback.advice.praise import strength
from grading.feedback.advice.situation import Scored, Situation
from grading.feedback.advice.steps import FLAGS_BEHIND, next_steps, with_teachers_steps
from grading.feedback.advice.wording import Voice
from grading.feedback.annotations import ANSWER, CRITERION, LANGUAGE, STEP, STRENGTH, Annotation
from grading.feedback.checklist import answer_spans, checklist
from grading.feedback.content import Checked, Edits, Feedback, Met
from grading.feedback.kinds import KINDS, Audience
from grading.feedback.language import Showing, for_student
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
    voice: Voice = Voice.STANDARD

    def feedback(self, edits: Edits, audience: Audience, scores: Sequence[Scored] = ()) -> Feedback:
        """The feedback under some edits. Advice follows `scores`, so it can give them away."""
        marked = self._all_marked(edits)
        lines = marked.requirements
        shown = Feedback(
            self.text, _visible(marked.annotations, audience), lines, comment=edits.comment
        )
        if audience < Audience.TEACHER:
            others = [one for one in shown.annotations if one.kind != LANGUAGE]
            few = for_student(
                shown.of(LANGUAGE), self.text, self.language, every=edits.all_language
            )
            shown = _without_doubts(replace(shown, annotations=(*others, *few)))
        # Advice follows from all that was marked, whoever may see the marks.
        advice = _advice(self._situation(marked, edits, scores), edits)
        shown = replace(shown, annotations=shown.annotations + _visible(advice, audience))
        return without_the_text(shown) if self.unchecked and audience < Audience.TEACHER else shown

    def steps(self, edits: Edits, scores: Sequence[Scored] = ()) -> list[Annotation]:
        """The next steps alone."""
        essay = self._situation(self._all_marked(edits), edits, scores)
        return _steps(essay, edits, next_steps(essay))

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

    def _all_marked(self, edits: Edits) -> Feedback:
        lines, answers = self._checklist(edits), self.findings.answers if self.findings else ()
        marked = [*answer_spans(lines, answers, edits)]
        marked += [a for kind in KINDS if KINDS[kind].listed for a in self.marked(kind, edits)]
        return Feedback(self.text, tuple(marked), lines)

    def _situation(self, marked: Feedback, edits: Edits, scores: Sequence[Scored]) -> Situation:
        removed = (step.code for step in edits.of(STEP) if not step.text)
        overruled = {flag for code in removed for flag in FLAGS_BEHIND.get(code, ())}
        return Situation(
            self.task, marked, self.findings, self.points, scores, self.voice, overruled
        )


def _steps(essay: Situation, edits: Edits, found: Sequence[Annotation]) -> list[Annotation]:
    settled = {line.key for line in essay.marked.requirements if line.met in (Met.YES, Met.WAIVED)}
    return with_teachers_steps(() if STEP in edits.replaces else found, edits.of(STEP), settled)


def _advice(essay: Situation, edits: Edits) -> list[Annotation]:
    found = next_steps(essay)
    steps = _steps(essay, edits, found)
    praise = edits.of(STRENGTH) if STRENGTH in edits.replaces else [strength(essay, steps)]
    own = {one.about: one for one in edits.of(CRITERION)}
    comments = (own.get(one.about, one) for one in criterion_comments(essay, found))
    return [*filter(None, praise), *steps, *(one for one in comments if one.text)]


def _without_doubts(shown: Feedback) -> Feedback:
    """What the machine is unsure of waits for the teacher, and a student sees it as not checked."""
    unsure = {line.key for line in shown.requirements if line.met == Met.UNSURE}
    lines = (
        replace(line, met=Met.UNREAD, confidence=None, note="") if line.key in unsure else line
        for line in shown.requirements
    )
    marks = (one for one in shown.annotations if one.kind != ANSWER or one.about not in unsure)
    return replace(shown, requirements=tuple(lines), annotations=tuple(marks))


def _visible(annotations: Sequence[Annotation], audience: Audience) -> tuple[Annotation, ...]:
    return tuple(one for one in annotations if KINDS[one.kind].audience <= audience)
