"""One strength and a few next steps, in a twelve-year-old's words. Each follows from a finding."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import islice

from grading.feedback.annotations import LANGUAGE, STEP, STRENGTH, Annotation, Tag, sound
from grading.feedback.content import Checked, Feedback, Met
from grading.feedback.language import language_step
from mlcore.evidence.points import used_points
from mlcore.findings import Use
from mlcore.requirements.classifier import ASPECTS, Aspect
from mlcore.requirements.kinds import aspects_of
from mlcore.task import Passage, RequirementKind, Task

MAX_STEPS = 3
ENOUGH_EVIDENCE = 3  # different details of the article
QUOTED_CHARACTERS = 70
_REMEDIES = {
    Aspect.POSITION: ("state_position", "Say in one sentence what you think, near the start."),
    Aspect.ATTRIBUTION: ("cite_source", "Say where each detail came from."),
    Aspect.QUOTATION: ("cite_source", "Put the source’s exact words in quotation marks."),
    Aspect.DETAILS: ("add_evidence", "Add a fact from the reading that supports your point."),
    Aspect.EXPLANATION: ("explain_evidence", "After each detail, say what it shows."),
    Aspect.CLAIM: ("meet_requirement", "Add a sentence that says why you think so."),
    Aspect.COUNTERCLAIM: ("meet_requirement", "Say what someone who disagrees would argue."),
    Aspect.REBUTTAL: ("meet_requirement", "Say why the other side is wrong."),
    Aspect.CONCLUSION: ("meet_requirement", "End with a paragraph that sums up what you think."),
}
_INNER_QUOTES = str.maketrans('“”"', "‘’'")


def next_steps(
    task: Task, marked: Feedback, points: Sequence[Passage] | None
) -> tuple[Annotation, ...]:
    """The most pressing steps, no two with one `topic`.

    `points` is none when no evidence was looked for.
    """
    evidence = sound(marked.evidence)

    def steps() -> Iterator[Annotation]:
        if wrong := next((e for e in marked.evidence if Tag.MISMATCH in e.tags), None):
            step = _pointing(STEP, "check_facts", "Check {} against the article.", marked, wrong)
            yield replace(step, text=f"{step.text} {wrong.text}".strip())
        yield from _meet_requirements(marked)
        # The teacher's own number of details stands in for ours.
        asked = any(_asks_for(line, Aspect.DETAILS) for line in marked.requirements)
        if points is not None and not asked and _details(evidence) < ENOUGH_EVIDENCE:
            yield _add_evidence(task, evidence, points)
        if vague := next((e for e in evidence if Tag.VAGUE in e.tags), None):
            advice = "Be more specific in {}. Add a fact, a name or a number."
            yield _pointing(STEP, "be_specific", advice, marked, vague)
        asked = any(_asks_for(line, Aspect.EXPLANATION) for line in marked.requirements)
        if not asked and (bare := next((e for e in evidence if Tag.UNEXPLAINED in e.tags), None)):
            advice = "I couldn’t find where you explain {}. Add a sentence to say what it shows."
            yield _pointing(STEP, "explain_evidence", advice, marked, bare)
        if copied := next((e for e in evidence if e.code == Use.COPIED), None):
            advice = "{} is very close to the article. Use your own words, or add quotation marks."
            yield _pointing(STEP, "use_own_words", advice, marked, copied)
        yield from filter(None, [language_step(marked.of(LANGUAGE), marked.text)])

    return tuple(islice(steps(), MAX_STEPS))


def with_teachers_steps(
    found: Sequence[Annotation], own: Sequence[Annotation], settled: Collection[str]
) -> list[Annotation]:
    """The machine's steps, each replaced by the teacher's on its topic, then the teacher's others.

    A step with no words is one that the teacher removed. One that they only reworded goes when its
    requirement is `settled`. The machine's steps make way for the teacher's.
    """
    by_topic = {step.topic: step for step in (*found, *own)}
    steps = [
        step
        for step in by_topic.values()
        if step.text and (step.about not in settled or Tag.REWRITTEN in step.tags)
    ]
    room = max(0, MAX_STEPS - sum(step in own for step in steps))
    left_out = [step for step in steps if step not in own][room:]
    return [step for step in steps if step not in left_out]


def strength(marked: Feedback) -> Annotation | None:
    """The best thing found, or none: made-up praise teaches nothing."""
    own = [e for e in sound(marked.evidence) if Tag.VAGUE not in e.tags and e.code != Use.COPIED]
    owed = [line for line in marked.requirements if line.met != Met.WAIVED]
    met = [line for line in owed if line.met == Met.YES]
    if explained := next((e for e in own if Tag.UNEXPLAINED not in e.tags), None):
        praise = "You backed up your point with a detail from the article: {}."
        return _pointing(STRENGTH, "used_evidence", praise, marked, explained)
    if len(met) == len(owed) > 1:
        praise = "You answered every part of the task."
        return Annotation(STRENGTH, *marked.main_span(met[0].key), praise, "met_requirements")
    if own:
        praise = "You used a detail from the article: {}."
        return _pointing(STRENGTH, "used_evidence", praise, marked, own[0])
    if met:
        key, praise = met[0].key, f"You answered this part: {_part(met[0])}"
        return Annotation(STRENGTH, *marked.main_span(key), praise, "met_requirement", key)
    return None


def _meet_requirements(marked: Feedback) -> Iterator[Annotation]:
    def step(line: Checked, advice: str) -> Annotation:
        return Annotation(STEP, *marked.main_span(line.key), advice, "meet_requirement", line.key)

    for line in marked.requirements:
        if line.met in (Met.NO, Met.PARTLY) and line.note:
            code, advice = _remedy(line)
            found = f"{line.note[0].upper()}{line.note[1:]}."
            text = f"Your task says {_part(line)} {found} {advice}".strip()
            yield Annotation(STEP, *marked.main_span(line.key), text, code, line.key)
        elif line.met == Met.NO:
            by_machine = line.confidence is not None
            opening = "I couldn’t find this part" if by_machine else "This part is missing"
            yield step(line, f"{opening}: {_part(line)} Add a sentence or two for it.")
        elif line.met == Met.PARTLY:
            yield step(line, f"You made a start on this part: {_part(line)} Say more about it.")
    for line in marked.requirements:
        if line.met == Met.UNSURE and line.kind is not RequirementKind.CONTENT:
            yield step(line, f"Check that you have done this part: {_part(line)}")
        elif line.met == Met.UNSURE:
            answers = marked.answers(line.key)
            where = _quote(marked.words(answers[0])) if answers else "your writing"
            question = f"Does {where} answer this part: {_part(line, '?')} If not, add a sentence."
            yield step(line, question)


def _asks_for(line: Checked, aspect: Aspect) -> bool:
    return aspect in ASPECTS.get(line.kind, ()) and aspect in aspects_of(line.text, line.kind)


def _remedy(line: Checked) -> tuple[str, str]:
    """Return the code and the advice for a requirement that the machine found lacking."""
    asked = aspects_of(line.text, line.kind) if line.kind in ASPECTS else []
    # Which of several things is lacking is in the note, and a position may only be misplaced.
    if line.met == Met.PARTLY and (len(asked) > 1 or Aspect.POSITION in asked):
        asked = []
    remedies = (remedy for aspect, remedy in _REMEDIES.items() if aspect in asked)
    return next(remedies, ("meet_requirement", ""))


def _details(evidence: Sequence[Annotation]) -> int:
    return len({span.source or span.start for span in evidence})


def _add_evidence(
    task: Task, evidence: Sequence[Annotation], points: Sequence[Passage]
) -> Annotation:
    advice = {
        0: "I couldn’t find a detail from the article. Add one that supports your point.",
        1: "I found one detail from the article. Add another that supports your point.",
        2: "I found two details from the article. Add one more that supports your point.",
    }[_details(evidence)]
    used = used_points(task, points, [span.source for span in evidence if span.source])
    if missed := next((p for p, seen in zip(points, used, strict=True) if not seen), None):
        advice += f" You could read the part that starts {_quote(task.quote(missed))}."
    return Annotation(STEP, text=advice, code="add_evidence")


def _pointing(kind: str, code: str, message: str, marked: Feedback, at: Annotation) -> Annotation:
    """Advice that quotes the words of another annotation, and points at them."""
    return Annotation(kind, *at.span, message.format(_quote(marked.words(at))), code)


def _part(line: Checked, stop: str = ".") -> str:
    """The requirement, whole, as the end of a sentence."""
    words = line.text.rstrip(".")
    return f"“{words}”" if words.endswith(("?", "!")) else f"“{words}”{stop}"


def _quote(words: str) -> str:
    """Enough of the words to find them by. The sentence around them brings its own full stop."""
    words = " ".join(words.split()).translate(_INNER_QUOTES).rstrip(".")
    if len(words) > QUOTED_CHARACTERS:
        words = words[:QUOTED_CHARACTERS].rsplit(" ", 1)[0].rstrip(",;:.") + "…"
    return f"“{words}”"
