"""One essay as advice sees it: what was found, after the teacher's corrections."""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from grading.feedback.advice.wording import Voice, quoted, say
from grading.feedback.annotations import ELEMENT, Annotation, Tag, of_kind, sound, sure
from grading.feedback.content import Checked, Feedback, Met
from mlcore.findings import Findings, Part, Use
from mlcore.requirements.classifier import ASPECTS, Aspect
from mlcore.requirements.counts import prose
from mlcore.requirements.kinds import aspects_of
from mlcore.task import Basis, Criterion, Passage, Scale, Task, Trait, Writing
from mlcore.text import Doc, Span, word_count
from mlcore.text.terms import content_stems, plain_words
from mlcore.writing import writing_of

_SURE_PART = 0.6  # advice names a part of the argument only above this
_KEY_WORDS = 12  # of the articles' commonest
_MUCH_COPIED = 0.25  # of the essay's characters
_UNREADABLE = frozenset({"not_english", "shuffled", "keyword_list"})
# The model often takes a topic sentence for the position, so the words must show one too.
_STANCE = re.compile(
    r"\b(?:should\w*|must|ought|(?:i|we) (?:\S+ ){0,2}(?:think|believe|feel|agree|disagree)"
    r"|my (?:opinion|position|view)\w*|(?:is|are|be)(?: not)? (?:a |an |very )*"
    r"(?:good|bad|great|worth\w*|valuable|wrong|right|better))\b",
    re.IGNORECASE,
)
_TAKES_A_SIDE = re.compile(
    r"\b(?:argu(?:e|ing|ment\w*)|persua\w+|convinc\w+|position|stance|thesis|opinion|claim"
    r"|agree|whether)\b",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Scored:
    """A criterion, with the score that advice should follow."""

    key: str
    name: str
    scale: Scale
    trait: Trait | None
    levels: Sequence[tuple[float, str]]
    score: float

    @classmethod
    def of(
        cls,
        key: str,
        name: str,
        criterion: Criterion,
        levels: Sequence[tuple[float, str]],
        score: float,
    ) -> "Scored":
        counted = criterion.basis == Basis.REQUIREMENTS
        trait = Trait.TASK_COMPLETION if counted else criterion.judged
        return cls(key, name, criterion.scale, trait, levels, score)

    @property
    def share(self) -> float:
        return self.scale.to_unit(self.score)

    @property
    def next_level(self) -> tuple[float, str] | None:
        return min(((at, text) for at, text in self.levels if at > self.score), default=None)


@dataclass(frozen=True)
class Situation:
    task: Task
    marked: Feedback
    findings: Findings | None = None  # none if the essay has not been assessed
    points: Sequence[Passage] = ()  # the articles' main points
    scores: Sequence[Scored] = ()
    voice: Voice = Voice.STANDARD
    overruled: Collection[str] = field(default_factory=frozenset)  # flags, by the teacher

    def say(self, phrase: str, at: Span | None = None, **blanks: str) -> str:
        """Return a phrase in the class's voice, quoting the essay's words `at` a place."""
        return say(self.voice, phrase, words=quoted(self.doc[at]) if at else "", **blanks)

    @cached_property
    def doc(self) -> Doc:
        return Doc(self.marked.text)

    @cached_property
    def paragraphs(self) -> list[Span]:
        return prose(self.doc)

    def sentences(self, within: Span | None) -> list[Span]:
        """Return the sentences in a span, leaving out fragments too short to be worth quoting."""
        found = self.doc.sentences[self.doc.sentences_in(within)] if within else []
        return [one for one in found if word_count(self.doc[one]) > 3] or found

    @cached_property
    def body(self) -> list[Span]:
        """The sentences, without a title or a signature."""
        return [one for paragraph in self.paragraphs for one in self.sentences(paragraph)]

    @cached_property
    def writing(self) -> Writing:
        return writing_of(self.task)

    @cached_property
    def argues(self) -> bool:
        """Whether the task asks the writer to take a side."""
        return bool(_TAKES_A_SIDE.search(self.task.instructions))

    @cached_property
    def flags(self) -> frozenset[str]:
        raised = self.findings.flags if self.findings else ()
        codes = frozenset(flag.code for flag in raised).difference(self.overruled)
        return (
            codes - {"off_topic"} if "off_topic" in codes and self._names_the_subject() else codes
        )

    def _names_the_subject(self) -> bool:
        """An essay of the writer's own reasons can be flagged as off topic. The teacher decides."""
        words = plain_words(" ".join(self.task.articles))
        uses = Counter(stem for word in words for stem in content_stems([word]))
        subject = {stem for stem, _ in uses.most_common(_KEY_WORDS)} & stems(self.task.instructions)
        return len(subject & stems(self.doc.text[: len(self.doc.text) // 2])) > 1

    @property
    def unusable(self) -> bool:
        """Whether it is not yet the student's own answer, so that its parts mean little."""
        return bool(self.flags & {"off_topic", "copied_prompt", *_UNREADABLE}) or self.much_copied

    # Evidence

    @cached_property
    def mismatches(self) -> list[Annotation]:
        return [one for one in self.marked.evidence if Tag.MISMATCH in one.tags]

    @cached_property
    def copied(self) -> list[Annotation]:
        return [one for one in sound(self.marked.evidence) if one.code == Use.COPIED]

    @cached_property
    def much_copied(self) -> bool:
        share = sum(len(self.marked.words(one)) for one in self.copied) / (len(self.doc.text) or 1)
        found = len(self.copied) > 1 and share >= _MUCH_COPIED
        return "copied_source" in self.flags or (found and "copied_source" not in self.overruled)

    @cached_property
    def details(self) -> list[Annotation]:
        """The evidence that is specific, accurate, not copied and sure. The closest comes first."""
        own = (one for one in sure(self.marked.evidence) if one.code != Use.COPIED)
        return sorted(own, key=lambda one: -self.shared(one))

    def shared(self, evidence: Annotation) -> int:
        """Return how many content words a piece of evidence has in common with its source."""
        return len(stems(self.marked.words(evidence)) & stems(evidence.quote))

    @property
    def detail_count(self) -> int:
        return len({one.source or one.start for one in sure(self.marked.evidence)})

    def is_own(self, span: Span) -> bool:
        """Whether nothing in a span is copied or misread."""
        return not any(overlap(span, span_of(one)) for one in (*self.copied, *self.mismatches))

    # The argument

    @property
    def parts_known(self) -> bool:
        found = self.findings
        return bool(found and (found.elements or "elements" in found.versions))

    def parts(self, *kinds: Part) -> list[Span]:
        marks = of_kind(ELEMENT, self.marked.annotations)
        return [span_of(one) for one in marks if one.code in kinds]

    def sure_parts(self, kind: Part) -> list[Span]:
        """Return the parts of a kind that may be named to the student, the surest first."""
        found = sorted(self.findings.elements if self.findings else (), key=lambda e: -e.confidence)
        sure = (Span(one.start, one.end) for one in found if one.confidence >= _SURE_PART)
        return [span for span in sure if span in self.parts(kind) and self.is_own(span)]

    @cached_property
    def position(self) -> Span | None:
        """Where the writer surely takes a side. The teacher's word comes first."""
        if self.lacks_position:
            return None
        judged = [line for line in self.asking(Aspect.POSITION) if line.confidence is None]
        marked = [span_of(one) for line in judged for one in self.marked.answers(line.key)]
        found = (one for part in self.sure_parts(Part.POSITION) for one in self.sentences(part))
        return next(iter([*marked, *(one for one in found if _STANCE.search(self.doc[one]))]), None)

    @cached_property
    def lacks_position(self) -> bool:
        lines = self.asking(Aspect.POSITION)
        if any(line.met in (Met.YES, Met.WAIVED, Met.UNSURE) for line in lines):
            return False
        if any(line.met == Met.NO and len(self.aspects[line.key]) == 1 for line in lines):
            return True
        if any(line.met == Met.PARTLY and line.confidence is None for line in lines):
            return False
        wanted = bool(lines) or (self.argues and self.writing == Writing.ESSAY)
        return wanted and self.parts_known and not self.parts(Part.POSITION)

    # Requirements

    @cached_property
    def aspects(self) -> Mapping[str, Sequence[Aspect]]:
        """What each requirement asks for, by its key."""
        return {
            line.key: aspects_of(line.text, line.kind) if line.kind in ASPECTS else []
            for line in self.marked.requirements
        }

    def asking(self, aspect: Aspect) -> list[Checked]:
        return [line for line in self.marked.requirements if aspect in self.aspects[line.key]]

    def share_of(self, trait: Trait) -> float | None:
        """Return how far up its scale a trait was scored, if it was."""
        return min((one.share for one in self.scores if one.trait == trait), default=None)


def stems(text: str) -> set[str]:
    return set(content_stems(plain_words(text)))


def span_of(annotation: Annotation) -> Span:
    return Span(annotation.start or 0, annotation.end or 0)


def overlap(first: Span, second: Span) -> bool:
    return first.start < second.end and second.start < first.end
