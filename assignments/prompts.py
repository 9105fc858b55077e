"""Creating and editing prompts. The editor, the API and import files all speak `PromptSpec`."""

from dataclasses import dataclass, replace

from django.db import transaction
from django.db.models import Q

from accounts.errors import Refused
from accounts.models import User
from assignments.locks import lock_assignments, lock_prompt
from assignments.models import Article, Criterion, Prompt, PromptVersion, Requirement
from assignments.models.prompts import new_key
from assignments.pictures import PictureSpec, add_pictures, checked_pictures
from assignments.rubrics.criteria import MAX_PARTS, CriterionSpec, checked_rubric
from assignments.wording import checked_line, checked_text
from documents.limits import MAX_ARTICLE_CHARACTERS
from mlcore.task import Basis, RequirementKind, Writing


@dataclass(frozen=True)
class ArticleSpec:
    text: str
    title: str = ""


@dataclass(frozen=True)
class RequirementSpec:
    text: str
    question: str = ""
    key: str = ""  # of the requirement that this one continues; found by its text when empty
    kind: RequirementKind | None = None  # None to go by the wording


@dataclass(frozen=True)
class PromptSpec:
    title: str
    instructions: str
    criteria: tuple[CriterionSpec, ...]
    articles: tuple[ArticleSpec, ...] = ()
    requirements: tuple[RequirementSpec, ...] = ()
    grade_level: str = ""
    writing: Writing | None = None  # None to go by the wording
    pictures: tuple[PictureSpec, ...] = ()


@transaction.atomic
def create_prompt(*, owner: User, spec: PromptSpec) -> Prompt:
    spec = _with_keys(checked(spec), None)
    prompt = Prompt.objects.create(owner=owner, title=spec.title, grade_level=spec.grade_level)
    _add_version(prompt, 1, spec, owner)
    return prompt


@transaction.atomic
def edit_prompt(*, prompt: Prompt, spec: PromptSpec, by: User | None = None) -> PromptVersion:
    """Makes a new version if the present one `is_in_use`, and otherwise replaces it.

    `by` is the prompt's owner unless it is given.
    """
    lock_prompt(prompt.pk)
    present, by = prompt.latest, by or prompt.owner
    spec = _with_keys(checked(spec), present)
    if spec != spec_of(present):
        prompt.title, prompt.grade_level, prompt.edited_by = spec.title, spec.grade_level, by
        prompt.save(update_fields=["title", "grade_level", "edited_by"])
    if spec == spec_of(present):  # as it is when only the title or the grade level changed
        return present
    version = _add_version(prompt, present.number + 1, spec, by)
    # The lock keeps an essay or a saved draft from arriving between the check and the move.
    lock_assignments(present.assignments.all())
    if not is_in_use(present, by):
        if present.task.articles != version.task.articles:
            present.assignments.update(main_points=None)
        present.assignments.update(version=version)
        version.number = present.number
        present.delete()
        version.save(update_fields=["number"])
    return version


def is_in_use(version: PromptVersion, editor: User | None) -> bool:
    """Whether anyone but its editor relies on a version: by setting it, or by writing for it."""
    drafted = Q(submissions__isnull=False) | Q(working_drafts__text__gt="")
    return version.assignments.filter(drafted | ~Q(teacher=editor)).exists()


def spec_of(version: PromptVersion) -> PromptSpec:
    return PromptSpec(
        title=version.prompt.title,
        grade_level=version.prompt.grade_level,
        instructions=version.instructions,
        writing=version.task.writing,
        pictures=tuple(PictureSpec(p.description, p.key) for p in version.picture_list),
        articles=tuple(ArticleSpec(a.text, a.title) for a in version.article_list),
        requirements=tuple(
            RequirementSpec(r.text, r.question, r.key, r.for_checking.kind)
            for r in version.requirement_list
        ),
        criteria=tuple(
            CriterionSpec(
                *(c.name, c.minimum, c.maximum, c.step, c.weight, Basis(c.basis), c.teacher_only),
                levels=tuple((score, text) for score, text in c.levels),
                key=c.key,
                trait=c.for_scoring.trait,
                description=c.description,
            )
            for c in version.rubric
        ),
    )


def checked(spec: PromptSpec) -> PromptSpec:
    """The spec with its text normalised, or `Refused` with what is wrong."""
    if max(len(spec.articles), len(spec.requirements), len(spec.criteria)) > MAX_PARTS:
        raise Refused(f"A prompt can have at most {MAX_PARTS} articles, requirements or criteria.")
    criteria = checked_rubric(spec.criteria)
    for criterion in criteria:
        if criterion.basis == Basis.REQUIREMENTS and not spec.requirements:
            raise Refused(f"{criterion.name} is the share of requirements met, and there are none.")
    return PromptSpec(
        title=checked_line(spec.title, "The title", 200),
        grade_level=checked_line(spec.grade_level, "The grade level", 40, required=False),
        instructions=checked_text(spec.instructions, "The instructions", 20_000),
        articles=tuple(
            ArticleSpec(
                checked_text(a.text, "An article", MAX_ARTICLE_CHARACTERS),
                checked_line(a.title, "An article's title", 200, required=False),
            )
            for a in spec.articles
        ),
        requirements=tuple(
            replace(
                r,
                text=checked_line(r.text, "A requirement", 500),
                question=checked_line(r.question, "A requirement's question", 500, required=False),
            )
            for r in spec.requirements
        ),
        criteria=criteria,
        writing=spec.writing,
        pictures=checked_pictures(spec.pictures),
    )


def _with_keys(spec: PromptSpec, previous: PromptVersion | None) -> PromptSpec:
    """Gives each requirement and criterion the key of the one it continues, or a new key."""
    old_requirements = previous.requirement_list if previous else []
    old_criteria = previous.rubric if previous else []
    taken: set[str] = set()

    def key(wanted: str, label: str, labels: dict[str, str]) -> str:
        same = [wanted] if wanted in labels else [k for k in labels if labels[k] == label]
        chosen = next((k for k in same if k not in taken), None) or new_key()
        taken.add(chosen)
        return chosen

    def on_same_scale(c: CriterionSpec) -> dict[str, str]:
        return {old.key: old.name for old in old_criteria if old.scale == c.scale}

    def continued(c: CriterionSpec) -> CriterionSpec:
        """The criterion with its old key, and its old spelling of an unchanged choice."""
        c = replace(c, key=key(c.key, c.name, on_same_scale(c)))
        old = next((old.for_scoring for old in old_criteria if old.key == c.key), None)
        same = old and old.judged and old.judged == c.for_scoring.judged
        return replace(c, basis=old.basis, trait=old.trait) if old and same else c

    texts = {old.key: old.text for old in old_requirements}
    return replace(
        spec,
        requirements=tuple(replace(r, key=key(r.key, r.text, texts)) for r in spec.requirements),
        criteria=tuple(map(continued, spec.criteria)),
    )


def _add_version(prompt: Prompt, number: int, spec: PromptSpec, by: User) -> PromptVersion:
    version = prompt.versions.create(
        number=number, instructions=spec.instructions, writing=spec.writing or ""
    )
    add_pictures(version, spec.pictures, by)
    for model, parts in (
        (Article, spec.articles),
        (Requirement, spec.requirements),
        (Criterion, spec.criteria),
    ):
        for position, part in enumerate(parts):
            given = {name: value for name, value in vars(part).items() if value is not None}
            model.objects.create(version=version, position=position, **given)
    return version
