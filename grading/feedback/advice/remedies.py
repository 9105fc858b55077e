"""The steps that several causes lead to. Each says where, why and how."""

from grading.feedback.advice import cues
from grading.feedback.advice.quoting import overlap
from grading.feedback.advice.shape import need_of
from grading.feedback.advice.situation import Situation, span_of, stems
from grading.feedback.advice.wording import joined, quoted
from grading.feedback.annotations import LANGUAGE, STEP, Annotation, Tag
from grading.feedback.language import commonest_slip
from mlcore.evidence.points import used_points
from mlcore.findings import Part
from mlcore.sources import cite
from mlcore.task import Passage
from mlcore.text import Span, word_count
from mlcore.text.reporting import credits_a_source

_A_FULL_POINT = 25  # words in a paragraph
_TASK_CHARACTERS = 300
_BEARS_ON = 0.5  # the share of a main point's words that the task or the essay has


def step(code: str, at: Span | None, *sentences: str) -> Annotation:
    start, end = at or (None, None)
    return Annotation(STEP, start, end, joined(*sentences), code)


def pointing(essay: Situation, code: str, phrase: str, at: Span | None, pointer: str) -> Annotation:
    """Return a step of one phrase, and of another that points at words if they read well."""
    at = at if at and essay.quoting.starts_well(at) else None
    return step(code, at, essay.say(phrase), essay.say(pointer, at) if at else "")


def reread(essay: Situation, passage: Passage | None) -> str:
    if passage is None:
        return ""
    opening = quoted(essay.task.quote(passage))
    return essay.say("reread", place=cite(essay.task, passage), opening=opening)


def the_task(essay: Situation) -> str:
    return quoted(essay.demands.command, _TASK_CHARACTERS)


def add_evidence(essay: Situation) -> Annotation:
    at = unsupported_point(essay)
    if not essay.task.has_article:
        return pointing(essay, "add_evidence", "add_example", at, "paragraph_starting")
    phrase = "add_more_evidence" if _uses_the_reading(essay) else "add_evidence"
    # A main point that was missed need not support the claim, so the two are not offered together.
    where = essay.say("paragraph_starting", at) if at else reread(essay, _missed(essay))
    return step("add_evidence", at, essay.say(phrase), where)


def use_another_source(essay: Situation) -> Annotation:
    return step(
        "add_evidence", None, essay.say("use_another_source"), reread(essay, _missed(essay))
    )


def _uses_the_reading(essay: Situation) -> bool:
    return bool(essay.detail_count) or credits_a_source(essay.doc.text)


def unsupported_point(essay: Situation) -> Span | None:
    """Return the opening of a paragraph that makes a point with no sign of evidence."""
    evidence = [span_of(one) for one in essay.marked.evidence if Tag.VAGUE not in one.tags]
    if not essay.task.has_article:
        evidence = essay.parts(Part.SUPPORT)
    others = (*evidence, *essay.parts(Part.POSITION, Part.CONCLUSION, Part.COUNTERCLAIM))
    for paragraph in essay.middle:
        text = essay.doc[paragraph]
        signs = cues.QUOTE_MARK.search(text) or credits_a_source(text)
        bare = not signs and not any(overlap(paragraph, one) for one in others)
        if bare and word_count(text) >= _A_FULL_POINT and essay.quoting.starts_well(paragraph):
            return essay.sentences(paragraph)[0]
    return None


def _missed(essay: Situation) -> Passage | None:
    """Return an unused main point that bears on the essay, from an unused article if it can."""
    sources = [one.source for one in essay.marked.evidence if one.source]
    used = used_points(essay.task, essay.points, sources)
    articles = {source.article for source in sources}
    read = {cite(essay.task, source) for source in sources}
    subject = stems(f"{essay.demands.command} {essay.doc.text}")

    def bearing(point: Passage) -> float:
        words = stems(essay.task.quote(point))
        return len(words & subject) / (len(words) or 1)

    missed = (point for point, seen in zip(essay.points, used, strict=True) if not seen)
    near = (p for p in missed if bearing(p) >= _BEARS_ON and cite(essay.task, p) not in read)
    return min(near, key=lambda point: (point.article in articles, -bearing(point)), default=None)


def unexplained(essay: Situation) -> Annotation | None:
    """Return a detail that ends its paragraph with no comment.

    The models can miss an explanation, so there must be no sentence that could be one.
    """
    frame = essay.parts(Part.LEAD, Part.POSITION, Part.CLAIM, Part.CONCLUSION)
    # Some students put each sentence on a line of its own, so that it only seems to end one.
    full = [one for one in essay.paragraphs if essay.sentences(one)[1:]]
    ends = {one.end for one in (*full, *essay.paragraphs[-1:])}
    for detail in essay.details:
        at = span_of(detail)
        own = cues.OWN_COMMENT.search(essay.doc[at]) or any(overlap(at, part) for part in frame)
        bare = Tag.UNEXPLAINED in detail.tags and at.end in ends and not own
        if bare and essay.quoting.reads_well(essay.gist(detail), slips=1):
            return detail
    return None


def explain_evidence(essay: Situation) -> Annotation:
    if detail := unexplained(essay):
        said = essay.say("explain_evidence", essay.gist(detail))
        return step("explain_evidence", span_of(detail), said)
    return step("explain_evidence", None, essay.say("explain_further"))


def add_conclusion(essay: Situation, code: str) -> Annotation:
    return step(code, None, essay.say("add_conclusion"))


def organise(essay: Situation) -> Annotation:
    phrase, at = need_of(essay) or ("one_job", None)
    return step("organise", at, essay.say(phrase, at))


def fix_language(essay: Situation) -> Annotation | None:
    """Return a step on the commonest kind of slip, which points at the first that is shown."""
    if not (found := commonest_slip(essay.marked.of(LANGUAGE), essay.marked.text)):
        return None
    mark, check, words = found
    return step("fix_language", span_of(mark), essay.say("fix_language", words, check=check))
