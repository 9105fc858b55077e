"""The editor's form, exactly as typed. Nothing is checked until it becomes a `PromptSpec`."""

from contextlib import suppress
from dataclasses import dataclass, field, fields
from functools import cached_property
from itertools import zip_longest
from typing import Any, TypeVar
from uuid import UUID

from django.http import QueryDict

from accounts.errors import Refused
from accounts.versions import check_version, version_of
from assignments.pictures import PictureSpec
from assignments.prompts import ArticleSpec, PromptSpec, RequirementSpec
from assignments.rubrics.criteria import CriterionSpec
from assignments.rubrics.judging import CHOICES, choice_of, with_choice
from documents.cleaning import clean_line, clean_text
from documents.limits import MAX_ARTICLE_CHARACTERS
from documents.packets import Packet, split_packet
from grading.feedback.labels import REQUIREMENT_KINDS
from mlcore.locating.questions import normalise, split_compound
from mlcore.requirements.explaining import how_checked
from mlcore.requirements.kinds import propose_kind
from mlcore.task import Basis, RequirementKind, Task, Writing
from mlcore.traits import propose_trait
from mlcore.writing import propose_writing

Row = TypeVar("Row", "ArticleRow", "PictureRow", "RequirementRow", "CriterionRow", "LevelRow")
WRITINGS: dict[str, str] = {
    Writing.SHORT_ANSWER: "A short answer",
    Writing.PARAGRAPH: "A paragraph or two",
    Writing.ESSAY: "A full essay",
}


@dataclass
class ArticleRow:
    title: str = ""
    text: str = ""
    file: str = ""  # the id of the `ArticleFile` that the text is coming from
    ocr: str = ""
    news: str = field(default="", init=False)  # about that file

    @cached_property
    def packet(self) -> Packet | None:
        """What splitting the text would give, if that is any different."""
        packet = split_packet(self.text) if len(self.text) <= MAX_ARTICLE_CHARACTERS else None
        return packet if packet and (packet.sources[1:] or packet.set_aside) else None


@dataclass
class PictureRow:
    description: str = ""
    key: str = ""

    @property
    def id(self) -> UUID | None:
        with suppress(ValueError):
            return UUID(self.key)
        return None


@dataclass
class RequirementRow:
    text: str = ""
    question: str = ""
    key: str = ""
    kind: str = ""  # empty to follow the wording

    @property
    def chosen(self) -> RequirementKind | None:
        return RequirementKind(self.kind) if self.kind in REQUIREMENT_KINDS else None

    @property
    def normalised(self) -> str:
        return normalise(clean_line(self.text)[:500])

    @property
    def parts(self) -> list[str]:
        """What it could be split into, if it asks for several things."""
        parts = split_compound(clean_line(self.text)[:500])
        return parts if len(parts) > 1 else []


@dataclass(frozen=True)
class Understood:
    """What Sourcemark makes of a requirement."""

    row: RequirementRow
    proposed: str  # the label of the kind that its wording suggests
    kind: RequirementKind  # the one in use
    how: str


@dataclass
class LevelRow:
    score: str = ""
    text: str = ""


@dataclass
class CriterionRow:
    name: str = ""
    minimum: str = "0"
    maximum: str = "4"
    step: str = "1"
    weight: str = "1"
    judges: str = ""  # empty to follow the wording
    teacher_only: str = ""
    key: str = ""
    description: str = ""
    levels: list[LevelRow] = field(default_factory=list, init=False)

    @classmethod
    def of(cls, spec: CriterionSpec) -> "CriterionRow":
        minimum, maximum, step, weight = map(
            typed, (spec.minimum, spec.maximum, spec.step, spec.weight)
        )
        teacher_only = "yes" * spec.teacher_only
        row = cls(spec.name, minimum, maximum, step, weight, "", teacher_only, spec.key)
        row.description = spec.description
        row.levels = [LevelRow(typed(score), text) for score, text in spec.levels]
        if (choice := choice_of(spec.basis, spec.trait)) != row.proposal:
            row.judges = choice
        return row

    @property
    def proposal(self) -> str:
        wording = [self.description, *(level.text for level in self.levels)]
        return propose_trait(self.name, wording) or Basis.OTHER

    @property
    def proposal_label(self) -> str:
        return CHOICES[self.proposal]

    def spec(self) -> CriterionSpec:
        if self.judges and self.judges not in CHOICES:
            raise Refused(f"{self.name}: choose what it judges.")
        spec = CriterionSpec(
            name=self.name,
            minimum=self._number(self.minimum, "the lowest score"),
            maximum=self._number(self.maximum, "the highest score"),
            step=self._number(self.step, "the step"),
            weight=self._number(self.weight, "the weight"),
            teacher_only=bool(self.teacher_only),
            levels=tuple(
                (self._number(level.score, "each level’s score"), level.text)
                for level in self.levels
                if level.text.strip()
            ),
            key=self.key,
            description=self.description,
        )
        return with_choice(spec, self.judges or self.proposal)

    def _number(self, text: str, what: str) -> float:
        try:
            return float(text)
        except ValueError:
            raise Refused(f"{self.name or 'A criterion'}: {what} must be a number.") from None


@dataclass
class Sheet:
    title: str = ""
    grade_level: str = ""
    instructions: str = ""
    writing: str = ""  # empty to follow the wording
    essay: str = ""  # the sample to try it on
    trial: str = ""  # the id of the latest `Trial`
    opened: str = ""  # a digest of the prompt as it was when the page was opened
    rubric_name: str = ""  # to keep the rubric under
    pasted: str = ""  # a rubric to be read
    imported: str = ""  # the `Contents` of a rubric that awaits the teacher's check, as JSON
    picture_news: str = field(default="", init=False)  # why a picture was not added
    pictures: list[PictureRow] = field(default_factory=list, init=False)
    articles: list[ArticleRow] = field(default_factory=list, init=False)
    requirements: list[RequirementRow] = field(default_factory=list, init=False)
    criteria: list[CriterionRow] = field(default_factory=list, init=False)

    @classmethod
    def of(cls, spec: PromptSpec) -> "Sheet":
        sheet = cls(
            spec.title,
            spec.grade_level,
            spec.instructions,
            spec.writing or "",
            opened=version_of(spec),
        )
        sheet.pictures = [PictureRow(p.description, str(p.key)) for p in spec.pictures]
        sheet.articles = [ArticleRow(a.title, a.text) for a in spec.articles]
        sheet.requirements = [
            RequirementRow(r.text, r.question, r.key, r.kind or "") for r in spec.requirements
        ]
        sheet.criteria = [CriterionRow.of(criterion) for criterion in spec.criteria]
        return sheet

    @classmethod
    def posted(cls, data: QueryDict) -> "Sheet":
        sheet = cls(*(data.get(name, "") for name in _inputs(cls)))
        sheet.pictures = _rows(PictureRow, data, "picture")
        sheet.articles = _rows(ArticleRow, data, "article")
        sheet.requirements = _rows(RequirementRow, data, "requirement")
        sheet.criteria = _rows(CriterionRow, data, "criterion")
        for index, criterion in enumerate(sheet.criteria):
            criterion.levels = _rows(LevelRow, data, f"level-{index}")
        return sheet

    @property
    def requirement_kinds(self) -> dict[str, str]:
        return REQUIREMENT_KINDS

    @property
    def proposed_writing(self) -> str:
        return WRITINGS[propose_writing(self.instructions, (r.text for r in self.requirements))]

    @property
    def understood(self) -> list[Understood]:
        articles = (article.text for article in self.articles if article.text.strip())
        task = Task(clean_text(self.instructions[:20_000]), tuple(articles))

        def of(row: RequirementRow) -> Understood:
            text = clean_line(row.text)[:500]
            proposed = propose_kind(text, task.instructions) if text else RequirementKind.CONTENT
            kind = row.chosen or proposed
            return Understood(row, REQUIREMENT_KINDS[proposed], kind, how_checked(text, kind, task))

        return [of(row) for row in self.requirements]

    def check_unchanged(self, stored: PromptSpec) -> None:
        """Refuses once if the prompt was saved elsewhere meanwhile. The next save replaces that."""
        opened, self.opened = self.opened, version_of(stored)
        message = (
            "The prompt has been changed since this page was opened. Look at it in another "
            "tab, then save again to replace those changes with what you have here."
        )
        check_version(opened or None, self.opened, message)

    def rubric(self) -> tuple[CriterionSpec, ...]:
        if self.imported:
            raise Refused("Use the rubric that you imported, or discard it.")
        return tuple(criterion.spec() for criterion in self.criteria)

    def spec(self) -> PromptSpec:
        """The prompt as typed, less any article or requirement that was left blank."""
        if any(article.file for article in self.articles):
            raise Refused("An article’s file is still being read. Try again in a moment.")
        return PromptSpec(
            title=self.title,
            grade_level=self.grade_level,
            instructions=self.instructions,
            articles=tuple(
                ArticleSpec(a.text, a.title) for a in self.articles if (a.text + a.title).strip()
            ),
            requirements=tuple(
                RequirementSpec(r.text, r.question, r.key, r.chosen)
                for r in self.requirements
                if (r.text + r.question).strip()
            ),
            criteria=self.rubric(),
            pictures=tuple(PictureSpec(row.description, row.id) for row in self.pictures),
            writing=Writing(self.writing) if self.writing in WRITINGS else None,
        )


def typed(number: float) -> str:
    return str(number).removesuffix(".0")


def _inputs(kind: Any) -> list[str]:
    return [each.name for each in fields(kind) if each.init]


def _rows(kind: type[Row], data: QueryDict, prefix: str) -> list[Row]:
    """Reads the posted rows. Each sends all its inputs, so the values of each name line up."""
    columns = [data.getlist(f"{prefix}-{name}") for name in _inputs(kind)]
    return [kind(*values) for values in zip_longest(*columns, fillvalue="")]
