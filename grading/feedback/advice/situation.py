"""One essay as advice sees it: what was found, after the teacher's corrections."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import takewhile

from grading.feedback.advice import cues
from grading.feedback.advice.demands import Demands, demands_of
from grading.feedback.advice.quoting import SENTENCE_CHARACTERS, Quoting, overlap
from grading.feedback.advice.wording import Voice, quoted, say
from grading.feedback.annotations import ELEMENT, LANGUAGE, Annotation, Tag, of_kind, sound, sure
from grading.feedback.content import Checked, Feedback, Met
from mlcore.findings import Findings, Part, Use
from mlcore.requirements.classifier import ASPECTS, Aspect
from mlcore.requirements.counts import prose
from mlcore.requirements.kinds import aspects_of
from mlcore.task import Basis, Criterion, Passage, Scale, Task, Trait, Writing
from mlcore.text import Doc, Span, word_count
from mlcore.text.reporting import credits_a_source
from mlcore.text.terms import content_stems, plain_words
from mlcore.writing import writing_of

LOW = 0.4  # of a scale: 2 of 1 to 4 is low, and 3 of 1 to 6 is not
STRONG = 0.65
ENOUGH_DETAILS = {Writing.SHORT_ANSWER: 1, Writing.PARAGRAPH: 2, Writing.ESSAY: 3}
_SURE_PART = 0.55  # advice names a part of the argument only above this
_OPENING_SENTENCES = 5  # of an essay in one block
_BARE_TASK = 5  # content words
_IN_COMMON, _CLOSE = 3, 0.3  # a detail's content words that its source has, and their share
_A_LINE = 25  # words
_KEY_WORDS = 12  # of the articles' commonest
_MUCH_COPIED = 0.25  # of the essay's characters
_UNREADABLE = frozenset({"not_english", "shuffled", "keyword_list"})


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
        words = self.doc[at] if at else ""
        whole = quoted(words, SENTENCE_CHARACTERS)
        role = bool(self.demands.speaker)
        return say(self.voice, phrase, in_role=role, words=quoted(words), sentence=whole, **blanks)

    @cached_property
    def doc(self) -> Doc:
        return Doc(self.marked.text)

    @cached_property
    def paragraphs(self) -> list[Span]:
        return prose(self.doc)

    @cached_property
    def middle(self) -> list[Span]:
        """The paragraphs between the opening and the conclusion."""
        frame = self.parts(Part.CONCLUSION)
        inner = self.paragraphs[1 : -1 if frame or not self.parts_known else None]
        return [one for one in inner if not any(at.start == one.start for at in frame)]

    def sentences(self, within: Span | None) -> list[Span]:
        """Return the sentences in a span, leaving out fragments too short to be worth quoting."""
        found = self.doc.sentences[self.doc.sentences_in(within)] if within else []
        return [one for one in found if word_count(self.doc[one]) > 3] or found

    @cached_property
    def body(self) -> list[Span]:
        """The sentences, without a title or a signature."""
        return [one for paragraph in self.paragraphs for one in self.sentences(paragraph)]

    @cached_property
    def opening(self) -> list[Span]:
        """The first paragraph's sentences, or the first few if that is all or only a line."""
        first = self.sentences(self.paragraphs[0]) if self.paragraphs[1:] else []
        return first if first[1:] else self.body[:_OPENING_SENTENCES]

    @cached_property
    def quoting(self) -> Quoting:
        return Quoting(self.doc, self.paragraphs, [*map(span_of, self.marked.of(LANGUAGE))])

    @cached_property
    def writing(self) -> Writing:
        return writing_of(self.task)

    @property
    def demands(self) -> Demands:
        return demands_of(self.task.instructions)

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
        flagged = self.flags & {"off_topic", "copied_prompt", "copied_source", *_UNREADABLE}
        return bool(flagged) or (self.much_copied and not self.position)

    # Evidence

    @cached_property
    def mismatches(self) -> list[Annotation]:
        return [one for one in self.marked.evidence if Tag.MISMATCH in one.tags]

    @property
    def misread(self) -> bool:
        """A lone mismatch with next to nothing of its source may be a fact from somewhere else."""
        if len(self.mismatches) != 1 or "misreads_source" in self.flags:
            return bool(self.mismatches)
        [one] = self.mismatches
        return not one.source or (
            self.shared(one) > 1 and not {Tag.LOOSE, Tag.VAGUE} <= {*one.tags}
        )

    @cached_property
    def copied(self) -> list[Annotation]:
        return [one for one in sound(self.marked.evidence) if one.code == Use.COPIED]

    @cached_property
    def plainly_copied(self) -> list[Annotation]:
        """The copied sentences that cannot be quotations with a stray mark, the closest first."""
        bare = (one for one in self.copied if not cues.QUOTE_MARK.search(self.marked.words(one)))
        plain = (one for one in bare if not self.quoting.badly_quoted(span_of(one)))
        return sorted(plain, key=lambda one: -self.shared(one))

    @cached_property
    def much_copied(self) -> bool:
        taken = sum(len(self.marked.words(one)) for one in self.plainly_copied)
        found = len(self.plainly_copied) > 1 and taken >= _MUCH_COPIED * len(self.doc.text)
        return "copied_source" in self.flags or (found and "copied_source" not in self.overruled)

    @cached_property
    def details(self) -> list[Annotation]:
        """The evidence that is specific, accurate, not copied and sure. The closest comes first."""
        own = (one for one in sure(self.marked.evidence) if one.code != Use.COPIED)
        return sorted(own, key=lambda one: -self.shared(one))

    @cached_property
    def needs_details(self) -> bool:
        """Whether it has too few, by a requirement's verdict. A low score settles a doubt."""
        if lines := self.asking(Aspect.DETAILS):
            doubted = self.is_low(Trait.EVIDENCE) and any(one.met == Met.UNSURE for one in lines)
            return doubted or any(line.met in (Met.NO, Met.PARTLY) for line in lines)
        return self.detail_count < ENOUGH_DETAILS[self.writing]

    def shared(self, evidence: Annotation) -> int:
        """Return how many content words a piece of evidence has in common with its source."""
        return len(stems(self.marked.words(evidence)) & stems(evidence.quote))

    @cached_property
    def plain_details(self) -> list[Annotation]:
        """The details that are more than the student's own idea in some of the article's words."""
        return list(filter(self._is_plainly_the_readings, self.details))

    @cached_property
    def best_details(self) -> list[Annotation]:
        """The details fit to show: clean, and in the body. The nearest to the answer is first."""
        frame = self.parts(Part.LEAD, Part.POSITION, Part.COUNTERCLAIM, Part.CONCLUSION)
        answer = stems(f"{self.demands.command} {self.doc[self.position or (0, 0)]}")

        def is_fit(detail: Annotation) -> bool:
            at, words = span_of(detail), self.marked.words(detail)
            dropped_in = cues.QUOTE_MARK.match(words) and not credits_a_source(words)
            aside = any(overlap(at, one) for one in frame)
            # A quotation that has little of its source is a title or a name.
            near = not detail.source or self.shared(detail) >= _IN_COMMON
            return near and not (dropped_in or aside) and self.quoting.reads_well(self.gist(detail))

        def merit(detail: Annotation) -> tuple[bool, bool, bool, int]:
            shown = self.doc[self.gist(detail)]
            words, explained = stems(shown), Tag.UNEXPLAINED not in detail.tags
            a_fact = 2 * len(words & stems(detail.quote)) >= len(words)  # rather than an opinion
            fragment = shown.lstrip(' "“¨.')[:1].islower()
            return explained, a_fact, not fragment, len(words & answer)

        return sorted(filter(is_fit, self.plain_details), key=merit, reverse=True)

    @cached_property
    def backing(self) -> list[Annotation]:
        """The best details that can be said to back up a point."""
        if not self.has_a_point or self.is_low(Trait.EVIDENCE):
            return []
        return [one for one in self.best_details if Tag.UNEXPLAINED not in one.tags]

    def _is_plainly_the_readings(self, detail: Annotation) -> bool:
        words = self.marked.words(detail)
        if not detail.source or detail.code == Use.QUOTATION or credits_a_source(words):
            return True
        return self.shared(detail) >= max(_IN_COMMON, _CLOSE * len(stems(words)))

    def gist(self, evidence: Annotation) -> Span:
        """Return the words to find a detail by: its longest quotation, or else its sentence."""
        at = span_of(evidence)
        inside = (q for q in self.doc.quotations if at.start <= q.start < at.end)
        full = (q for q in inside if len(stems(self.doc[q]) & stems(evidence.quote)) > 3)
        found = max(full, key=lambda span: span.end - span.start, default=at)
        return Span(found.start, min(found.end, at.end))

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

    def sure_parts(self, kind: Part, least: float = _SURE_PART) -> list[Span]:
        """Return the parts of a kind that may be named to the student, the surest first."""
        found = sorted(self.findings.elements if self.findings else (), key=lambda e: -e.confidence)
        sure = (Span(one.start, one.end) for one in found if one.confidence >= least)
        return [span for span in sure if span in self.parts(kind) and self.is_own(span)]

    @cached_property
    def position(self) -> Span | None:
        """Where the writer surely takes a side. The teacher's word comes first."""
        if self.lacks_position:
            return None
        judged = [line for line in self.asking(Aspect.POSITION) if line.confidence is None]
        marked = [span_of(one) for line in judged for one in self.marked.answers(line.key)]

        def found(least: float) -> list[Span]:
            parts = self.sure_parts(Part.POSITION, least)
            return [s for at in parts for s in self.sentences(at) if self.is_a_view(s)]

        # The model often takes a topic sentence for the position. So two of the model, the words
        # and the place must agree. Only the words can show a verdict on an author.
        early = [one for one in found(0) if one in self.opening and self._answers_the_task(one)]
        sure = [one for one in (*found(_SURE_PART), *early) if self.takes_a_side(one)]
        if not self.demands.judge_the_author:
            sure += [one for one in found(_SURE_PART) if one in early]
        sure.sort(key=lambda one: (one not in self.opening, not cues.VERDICT.search(self.doc[one])))
        return next(iter([*marked, *sure]), None)

    @property
    def has_a_point(self) -> bool:
        """Whether there surely is a position, though its sentence may be in doubt."""
        strong = (self.share_of(Trait.CLAIM) or 0) >= STRONG and self.parts(Part.POSITION)
        return bool(
            self.position or (strong and not (self.judges_no_author or self.lacks_position))
        )

    def is_a_view(self, sentence: Span) -> bool:
        """Whether it is on the task, and does more than ask, announce or report the author."""
        text = self.doc[sentence]
        judges = self.demands.judge_the_author and cues.JUDGES_THE_AUTHOR.search(text)
        reports = cues.REPORTS_THE_AUTHOR.search(text) and not judges
        aside = self._task_words and self._task_words.isdisjoint(stems(text))
        return not ("?" in text or reports or aside or cues.ANNOUNCES.search(text))

    @cached_property
    def _task_words(self) -> set[str]:
        """The words that name the subject. A bare "Give your view" has none."""
        words = stems(self.task.instructions)
        return words if len(words) > _BARE_TASK else set()

    def takes_a_side(self, sentence: Span) -> bool:
        cue = cues.JUDGES_THE_AUTHOR if self.demands.judge_the_author else cues.STANCE
        return bool(cue.search(self.doc[sentence]))

    @cached_property
    def judges_no_author(self) -> bool:
        """Whether the task is to judge an author's work, and no sentence does."""
        settled = any(line.confidence is None for line in self.asking(Aspect.POSITION))
        asked = self.demands.judge_the_author and not settled
        return asked and not any(map(self.takes_a_side, self.doc.sentences))

    def _answers_the_task(self, sentence: Span) -> bool:
        return len(stems(self.doc[sentence]) & stems(self.task.instructions)) > 1

    @cached_property
    def previews_reasons(self) -> bool:
        """Whether the position, or the rest of its paragraph, may already give reasons."""
        if not (at := self.position):
            return False
        own, *later = [one for one in self.doc.paragraphs if one.end > at.start] or [at]
        # The reasons may be on short lines of their own.
        lines = takewhile(lambda one: word_count(self.doc[one]) < _A_LINE, later)
        around = Span(own.start, [own, *lines][-1].end)
        claims = any(overlap(around, one) for one in self.parts(Part.CLAIM))
        full = word_count(self.doc[at]) >= _A_LINE
        return claims or full or bool(cues.GIVES_REASONS.search(self.doc[at.start, around.end]))

    @cached_property
    def lacks_position(self) -> bool:
        lines = self.asking(Aspect.POSITION)
        if any(line.met in (Met.YES, Met.WAIVED, Met.UNSURE) for line in lines):
            return False
        if any(line.met == Met.NO and len(self.aspects[line.key]) == 1 for line in lines):
            return True
        if any(line.met == Met.PARTLY and line.confidence is None for line in lines):
            return False
        wanted = bool(lines) or (self.demands.argue and self.writing == Writing.ESSAY)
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

    def fails(self, aspect: Aspect) -> bool:
        """Whether a requirement that asks for just this is surely not met."""
        lines = (line for line in self.asking(aspect) if len(self.aspects[line.key]) == 1)
        return any(line.met in (Met.NO, Met.PARTLY) for line in lines)

    def share_of(self, trait: Trait) -> float | None:
        """Return how far up its scale a trait was scored, if it was."""
        return min((one.share for one in self.scores if one.trait == trait), default=None)

    def is_low(self, trait: Trait) -> bool:
        return any(one.share < LOW for one in self.scores if one.trait == trait)


def stems(text: str) -> set[str]:
    return set(content_stems(plain_words(text)))


def span_of(annotation: Annotation) -> Span:
    return Span(annotation.start or 0, annotation.end or 0)
