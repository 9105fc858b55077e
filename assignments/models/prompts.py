import uuid
from functools import cached_property

from django.db import models

from accounts.models import User
from assignments.models.files import StoredFile
from assignments.rubrics.criteria import level_reached
from mlcore import task
from mlcore.sources import with_sources


def new_key() -> str:
    return uuid.uuid4().hex[:12]


class Prompt(models.Model):
    """A writing task in the library. What it asks is held by its versions."""

    class Status(models.TextChoices):
        PRIVATE = "private"
        PUBLISHED = "published"
        RETIRED = "retired"

    owner = models.ForeignKey(User, models.PROTECT, related_name="prompts")
    edited_by = models.ForeignKey(User, models.SET_NULL, null=True, blank=True, related_name="+")
    title = models.CharField(max_length=200)
    grade_level = models.CharField(max_length=40, blank=True)
    status = models.CharField(max_length=10, choices=Status, default=Status.PRIVATE)
    pooled = models.BooleanField(default=False, help_text="Learn from every teacher's scores.")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["title", "id"]

    def __str__(self) -> str:
        return self.title

    @property
    def latest(self) -> "PromptVersion":
        return self.versions.latest("number")


class PromptVersion(models.Model):
    """What a prompt asks. Never changed, because assessments hold offsets into its articles."""

    prompt = models.ForeignKey(Prompt, models.CASCADE, related_name="versions")
    number = models.PositiveIntegerField()
    instructions = models.TextField()
    # Empty to go by the wording.
    writing = models.CharField(
        max_length=20, choices=[(w.value, w.value) for w in task.Writing], blank=True
    )
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint("prompt", "number", name="one_version_a_number")]

    def __str__(self) -> str:
        return f"Version {self.number}"

    @cached_property
    def article_list(self) -> list["Article"]:
        return list(self.articles.all())

    @cached_property
    def picture_list(self) -> list["PromptPicture"]:
        return list(self.pictures.all())

    @cached_property
    def requirement_list(self) -> list["Requirement"]:
        return list(self.requirements.all())

    @cached_property
    def rubric(self) -> list["Criterion"]:
        return list(self.criteria.all())

    @cached_property
    def task(self) -> task.Task:
        as_written = task.Task(
            self.instructions,
            tuple(article.text for article in self.article_list),
            tuple(r.for_checking for r in self.requirement_list),
            task.Writing(self.writing) if self.writing else None,
        )
        return with_sources(as_written, [article.title for article in self.article_list])


class Article(models.Model):
    version = models.ForeignKey(PromptVersion, models.CASCADE, related_name="articles")
    position = models.PositiveSmallIntegerField()
    title = models.CharField(max_length=200, blank=True)
    text = models.TextField()

    class Meta:
        ordering = ["position"]

    def __str__(self) -> str:
        return self.title or f"Article {self.position + 1}"


class PromptPicture(models.Model):
    """A picture that students see with the instructions. No model looks at it."""

    version = models.ForeignKey(PromptVersion, models.CASCADE, related_name="pictures")
    position = models.PositiveSmallIntegerField()
    file = models.ForeignKey(StoredFile, models.PROTECT, related_name="+")
    key = models.UUIDField(db_index=True)  # names it in pages, in every version that has it
    description = models.TextField()  # for a student who cannot see it

    class Meta:
        ordering = ["position"]

    def __str__(self) -> str:
        return f"Picture {self.position + 1}"


class Requirement(models.Model):
    version = models.ForeignKey(PromptVersion, models.CASCADE, related_name="requirements")
    position = models.PositiveSmallIntegerField()
    # The same in every version, so that reviews and waivers follow an assignment to a new one.
    key = models.CharField(max_length=12, default=new_key)
    text = models.TextField()
    question = models.TextField(blank=True, help_text="The author's own normalised form.")
    # Empty to go by the wording.
    kind = models.CharField(
        max_length=20, choices=[(k.value, k.value) for k in task.RequirementKind], blank=True
    )

    class Meta:
        ordering = ["position"]
        constraints = [models.UniqueConstraint("version", "key", name="one_requirement_a_key")]

    def __str__(self) -> str:
        return self.text

    @property
    def for_checking(self) -> task.Requirement:
        kind = task.RequirementKind(self.kind) if self.kind else None
        return task.Requirement(self.text, self.question, kind)


class Criterion(models.Model):
    version = models.ForeignKey(PromptVersion, models.CASCADE, related_name="criteria")
    position = models.PositiveSmallIntegerField()
    # The same in every version that keeps the scale: a 3 of 4 is not a 3 of 10.
    key = models.CharField(max_length=12, default=new_key)
    name = models.CharField(max_length=200)
    minimum = models.FloatField()
    maximum = models.FloatField()
    step = models.FloatField(default=1)
    weight = models.FloatField(default=1)
    basis = models.CharField(
        max_length=20, choices=[(b.value, b.value) for b in task.Basis], default="content"
    )
    trait = models.CharField(
        max_length=20, choices=[(t.value, t.value) for t in task.Trait], blank=True
    )
    description = models.TextField(blank=True)
    teacher_only = models.BooleanField(default=False)
    levels = models.JSONField(default=list, blank=True)  # [score, description] pairs

    class Meta:
        ordering = ["position"]
        constraints = [models.UniqueConstraint("version", "key", name="one_criterion_a_key")]

    def __str__(self) -> str:
        return self.name

    @cached_property
    def scale(self) -> task.Scale:
        return task.Scale(self.minimum, self.maximum, self.step)

    @property
    def for_scoring(self) -> task.Criterion:
        trait = task.Trait(self.trait) if self.trait else None
        return task.Criterion(self.scale, task.Basis(self.basis), trait)

    @property
    def waits(self) -> bool:
        """Whether it matches no trait, so that nothing is suggested until essays are scored."""
        return self.basis == task.Basis.OTHER and not self.trait

    def level(self, score: float) -> str:
        return level_reached(self.levels, score)
