"""The steps that several causes lead to. Each says where, why and how."""

from grading.feedback.advice import cues
from grading.feedback.advice.shape import need_of
from grading.feedback.advice.situation import Situation, overlap, span_of, stems
from grading.feedback.advice.wording import joined, quoted
from grading.feedback.annotations import LANGUAGE, STEP, Annotation, Tag, sure
from grading.feedback.language import commonest_slip
from mlcore.evidence.points import used_points
from mlcore.findings import Part
from mlcore.sources import cite
from mlcore.task import Passage, Trait, Writing
from mlcore.text import Span, word_count
from mlcore.text.reporting import credits_a_source

_A_FULL_POINT = 25  # words in a paragraph
_SOURCE_CHARACTERS = 60
_TASK_CHARACTERS = 240
_BEARS_ON = 0.5  # the share of a main point's words that the task or the essay has


def step(code: str, at: Span | None, *sentences: str) -> Annotation:
    start, end = at or (None, None)
    return Annotation(STEP, start, end, joined(*sentences), code)


def pointing(essay: Situation, code: str, phrase: str, at: Span | None, pointer: str) -> Annotation:
    """Return a step of one phrase, and of another that points at the essay if there is a place."""
    return step(code, at, essay.say(phrase), essay.say(pointer, at) if at else "")


def reread(essay: Situation, passage: Passage | None) -> str:
    if passage is None:
        return ""
    opening = quoted(essay.task.quote(passage), _SOURCE_CHARACTERS)
    return essay.say("reread", place=cite(essay.task, passage), opening=opening)


def the_task(essay: Situation) -> str:
    return quoted(essay.demands.command, _TASK_CHARACTERS)


def add_evidence(essay: Situation) -> Annotation:
    at = unsupported_point(essay)
    if not essay.task.has_article:
        return pointing(essay, "add_evidence", "add_example", at, "paragraph_starting")
    if at and not essay.needs_details:
        return step("add_evidence", at, essay.say("support_paragraph", at))
    phrase = "add_more_evidence" if _uses_the_reading(essay) else "add_evidence"
    # A main point that was missed need not support the claim, so the two are not offered together.
    if not at and (missed := _missed(essay)):
        return step("add_evidence", None, essay.say(phrase), reread(essay, missed))
    return pointing(essay, "add_evidence", phrase, at or _thinnest(essay), "paragraph_starting")


def _thinnest(essay: Situation) -> Span | None:
    """Return the opening of a paragraph of the body in which no detail was surely found."""
    details = [span_of(one) for one in sure(essay.marked.evidence)]
    bare = (one for one in essay.middle if not any(overlap(one, at) for at in details))
    return next((at for one in bare for at in essay.sentences(one)[:1]), None)


def use_another_source(essay: Situation) -> Annotation:
    return step(
        "add_evidence", None, essay.say("use_another_source"), reread(essay, _missed(essay))
    )


def _uses_the_reading(essay: Situation) -> bool:
    return bool(essay.detail_count) or credits_a_source(essay.doc.text)


def unsupported_point(essay: Situation) -> Span | None:
    """Return the opening of a paragraph that makes a point with no sign of evidence."""
    evidence = [span_of(one) for one in essay.marked.evidence]
    if not essay.task.has_article:
        evidence = essay.parts(Part.SUPPORT)
    others = (*evidence, *essay.parts(Part.POSITION, Part.CONCLUSION, Part.COUNTERCLAIM))
    for paragraph in essay.middle:
        text = essay.doc[paragraph]
        signs = cues.QUOTE_MARK.search(text) or credits_a_source(text)
        bare = not signs and not any(overlap(paragraph, one) for one in others)
        if bare and word_count(text) >= _A_FULL_POINT:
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


def unexplained(essay: Situation) -> Span | None:
    """Return a detail after which the student says nothing of their own.

    The models can miss an explanation, so there must be no sentence that could be one.
    """
    evidence = [span_of(one) for one in (*essay.details, *essay.copied)]
    frame = essay.parts(Part.LEAD, Part.POSITION, Part.CLAIM, Part.CONCLUSION)
    for at in _bare_details(essay):
        if any(overlap(at, part) for part in frame) or cues.OWN_COMMENT.search(essay.doc[at]):
            continue
        paragraph = next((p for p in essay.paragraphs if p.end >= at.end), at)
        # Some students put each sentence on a line of its own.
        end = paragraph.end if paragraph.start < at.start else len(essay.doc.text)
        after = [one for one in essay.doc.sentences if at.end <= one.start < end][:2]
        if all(any(overlap(one, other) for other in evidence) for one in after):
            return at
    return None


def _bare_details(essay: Situation) -> list[Span]:
    """Return the details with no comment found that one could follow. A paragraph's last leads."""
    bare = (span_of(one) for one in essay.details if Tag.UNEXPLAINED in one.tags)
    whole = (
        at
        for at in bare
        if not essay.badly_quoted(at)
        and not any(one.start < at.end < one.end - 1 for one in essay.doc.quotations)
    )
    ends = {paragraph.end for paragraph in essay.paragraphs}
    return sorted(whole, key=lambda at: at.end not in ends)


def explain_evidence(essay: Situation) -> Annotation:
    if at := unexplained(essay):
        return step("explain_evidence", at, essay.say("explain_evidence", at))
    at = next(iter(_bare_details(essay)), None)
    return pointing(essay, "explain_evidence", "explain_further", at, "start_with")


def add_conclusion(essay: Situation, code: str) -> Annotation:
    if essay.paragraphs[1:] and cues.CLOSES.search(essay.doc[essay.paragraphs[-1]]):
        return step(code, essay.paragraphs[-1], essay.say("build_conclusion"))
    return pointing(essay, code, "add_conclusion", next(reversed(essay.body), None), "ends_with")


def organise(essay: Situation) -> Annotation:
    basic = essay.share_of(Trait.ORGANISATION) == 0 or essay.writing != Writing.ESSAY
    phrase, at = need_of(essay) or ("one_job" if basic else "order_points", None)
    return step("organise", at, essay.say(phrase, at))


def fix_language(essay: Situation) -> Annotation | None:
    """Return a step on the commonest kind of slip, which points at the first that is shown."""
    if not (found := commonest_slip(essay.marked.of(LANGUAGE), essay.marked.text)):
        return None
    mark, check, words = found
    return step("fix_language", span_of(mark), essay.say("fix_language", words, check=check))
