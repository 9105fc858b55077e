"""For each code of a next step: how to reteach it, and where essays show it."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from grading.feedback.advice.cues import VAGUE_WORDS
from grading.feedback.annotations import ELEMENT, EVIDENCE, LANGUAGE, Annotation, Tag
from grading.review.state import Marking
from mlcore.findings import Part, Use
from mlcore.text import Span, sentences
from mlcore.text.cutting import paragraphs

Finder = Callable[[Marking], Iterator[Span]]

_LINKS = re.compile(r"\b(?:However|Therefore|As a result|Although|In contrast|For this reason)\b")


def spans_of(*marks: Annotation) -> Iterator[Span]:
    return (Span(mark.start or 0, mark.end) for mark in marks if mark.end)


def _longest_first(spans: Iterable[Span]) -> Iterator[Span]:
    return iter(sorted(spans, key=lambda span: span.start - span.end))


def _nowhere(essay: Marking) -> Iterator[Span]:
    return iter(())


def _part(part: Part) -> Finder:
    def first_sentences(essay: Marking) -> Iterator[Span]:
        marks = (mark for mark in essay.composer.marked(ELEMENT, essay.edits) if mark.code == part)
        return (Span(start, start + 1) for start, _ in spans_of(*marks))

    return first_sentences


def _opening(essay: Marking) -> Iterator[Span]:
    """The start of each of the first two lines, since the first may be a title."""
    return (Span(start, start + 1) for start, _ in paragraphs(essay.submission.text)[:2])


def _matching(words: re.Pattern[str]) -> Finder:
    return lambda essay: (Span(*found.span()) for found in words.finditer(essay.submission.text))


def _longest_sentences(essay: Marking) -> Iterator[Span]:
    return _longest_first(sentences(essay.submission.text))


def _paragraph_openings(essay: Marking) -> Iterator[Span]:
    found = paragraphs(essay.submission.text)
    return (Span(start, start + 1) for start, _ in found[1:] or found)


def _details(*uses: Use) -> Finder:
    def specific(essay: Marking) -> Iterator[Span]:
        details = (e for e in essay.evidence if e.code in uses and Tag.VAGUE not in e.tags)
        return _longest_first(spans_of(*details))

    return specific


def _tagged(tag: Tag) -> Finder:
    return lambda essay: spans_of(
        *(mark for mark in essay.composer.marked(EVIDENCE, essay.edits) if tag in mark.tags)
    )


def _explained(essay: Marking) -> Iterator[Span]:
    """Each detail together with the sentence that explains it."""
    kept, findings = set(_own_details(essay)), essay.composer.findings
    for one in findings.evidence if findings else ():
        if one.explained and (one.start, one.end) in kept:
            start, end = one.comment or (one.start, one.end)
            yield Span(min(one.start, start), max(one.end, end))


def _without_slips(essay: Marking) -> Iterator[Span]:
    """Sentences of the writer's own in which no slip was found, if slips were looked for."""
    marks = [*essay.composer.marked(LANGUAGE, essay.edits), *essay.evidence]
    for sentence in () if essay.why_no_language else sentences(essay.submission.text):
        if not any(
            start < sentence.end and sentence.start < end for start, end in spans_of(*marks)
        ):
            yield sentence


_own_details = _details(Use.PARAPHRASE, Use.QUOTATION)


@dataclass(frozen=True)
class Lesson:
    title: str  # a class may see it
    activity: str  # said to the class, with the two examples in front of it
    comment: str  # to start a comment to the group from
    strong: Finder = _nowhere
    weak: Finder = _nowhere  # for an essay whose step points at no words
    with_source: bool = False  # the examples mean little without the source's sentence


MEET_REQUIREMENT = "meet_requirement"
# Steps that stretch a strong essay, or that only one student should hear, have no lesson.
LESSONS = {
    "stay_on_topic": Lesson(
        "Answering the question that was asked",
        "Underline the key words of the task. Which example uses them?",
        "Reread the task and underline its key words. Use them in your first sentence.",
        _part(Part.POSITION),
        _opening,
    ),
    "use_own_words": Lesson(
        "Using your own words",
        "Read the source’s sentence, cover it, and tell a partner what it said. Write that down.",
        "Read the source, cover it, and write what it said in your own words.",
        _details(Use.PARAPHRASE),
        with_source=True,
    ),
    "check_facts": Lesson(
        "Getting the source’s facts right",
        "Compare each example with the source, word by word. What has changed?",
        "Find each of your details in the source, and check that it says the same thing.",
        _own_details,
        _tagged(Tag.MISMATCH),
        with_source=True,
    ),
    "state_position": Lesson(
        "Stating a position",
        "Can you tell what each writer thinks? Finish this for your essay: “I think … because …”.",
        "Give your answer in one sentence, near the start: “I think … because …”.",
        _part(Part.POSITION),
        _opening,
    ),
    "sharpen_position": Lesson(
        "Making a position exact",
        "Which position tells you what the essay will argue, and why? Sharpen your own.",
        "Make your position more exact. Say what you think and your main reason for it.",
        _part(Part.POSITION),
    ),
    "keep_to_position": Lesson(
        "Keeping to a position",
        "Does each example lead back to the writer’s answer? Test your own paragraphs’ endings.",
        "End each paragraph by linking it back to your answer: “This is one reason why …”.",
        _explained,
    ),
    "take_the_role": Lesson(
        "Writing as someone else",
        "Who is speaking in each example? Say it again as that person would, with “I” and “my”.",
        "Write as the person that the task names. Use “I” and “my” for what they did.",
    ),
    MEET_REQUIREMENT: Lesson(
        "Doing every part of the task",
        "Find the sentence of your own essay that does this. If there is none, write it now.",
        "Reread this part of the task, and add a sentence or two for it:",
    ),
    "cite_source": Lesson(
        "Saying where a detail came from",
        "Could a reader find this detail in the source? Rewrite it: “According to …, …”.",
        "Say where each detail came from: “According to …, …”.",
        weak=_details(*Use),
    ),
    "add_evidence": Lesson(
        "Backing up a point with evidence",
        "Choose one of your points. Find a fact, a number or an example in the source for it.",
        "Back up each of your points with a fact, a number or an example from the source.",
        _own_details,
        _paragraph_openings,
    ),
    "be_specific": Lesson(
        "Making evidence specific",
        "Circle every name and number in the examples. Then add one to a sentence of your own.",
        "Make your evidence specific. Add a fact, a name or a number.",
        _own_details,
        _tagged(Tag.VAGUE),
    ),
    "explain_evidence": Lesson(
        "Explaining what evidence shows",
        "Ask “So what?” after each detail. Answer with “This shows … because …”.",
        "After each detail, say what it proves: “This shows … because …”.",
        _explained,
        _tagged(Tag.UNEXPLAINED),
    ),
    "organise": Lesson(
        "Giving each paragraph one job",
        "From its first sentence alone, what will each paragraph be about? Test your own.",
        "Give each idea its own paragraph, and open it with a sentence that says its point.",
        _part(Part.CLAIM),
        _paragraph_openings,
    ),
    "write_more": Lesson(
        "Developing an answer",
        "Ask “Why?” and “For example?” about one of your sentences. Write down both answers.",
        "Take your answer further. Give a reason for it, then an example.",
        _explained,
        _opening,
    ),
    "link_ideas": Lesson(
        "Linking ideas",
        "How does each example follow from what came before? Add a link to one of your paragraphs.",
        "Show how your ideas connect. Try “because”, “however” or “as a result”.",
        _matching(_LINKS),
        _paragraph_openings,
    ),
    "choose_words": Lesson(
        "Choosing exact words",
        "Find the vaguest word in each example, and suggest an exact one. Then do it in your own.",
        "Replace general words such as “thing”, “good” and “a lot” with exact ones.",
        _without_slips,
        _matching(VAGUE_WORDS),
    ),
    "shape_sentences": Lesson(
        "Shaping sentences",
        "Read each example aloud. Where do you need to stop? Put a full stop there.",
        "Read your essay aloud. Split any sentence that runs on, and join some short ones.",
        _without_slips,
        _longest_sentences,
    ),
    "fix_language": Lesson(
        "Proofreading",
        "Find and fix the slips with a partner. Then read your own essay aloud, slowly.",
        "Read your essay aloud, one sentence at a time, and fix the slips that you find.",
        _without_slips,
    ),
}
