"""A teacher's classes, set the ASAP prompt 5 task with three requirements."""

import itertools
import random
from pathlib import Path

from accounts.models import Classroom, Student, User
from assignments.models import Assignment, Prompt
from assignments.prompts import ArticleSpec, PromptSpec, RequirementSpec, create_prompt
from assignments.rubrics.criteria import CriterionSpec
from benchmarks.app.running import Browser, graded, wait_until
from benchmarks.corpus import load_prompts
from grading.setup.assigning import assign

PROMPT = "asap-5"
REQUIREMENTS = (
    "Describe the mood of the memoir",
    "Give a detail from the memoir that creates the mood",
    "Explain how the author feels about his parents",
)
_SYLLABLES = ("ba", "del", "fi", "gor", "ha", "jun", "ko", "lim", "mo", "nat", "pe", "rus")


class Teacher:
    def __init__(self, data: Path) -> None:
        source = load_prompts(data)[PROMPT]
        self.task, self.scale = source.task, source.scale
        self.essays = random.Random(0).sample(source.essays, len(source.essays))
        self.user = User.objects.create_user("teacher", name="Teacher", role="admin")
        spec = PromptSpec(
            title="Narciso Rodriguez",
            instructions=self.task.instructions,
            articles=tuple(map(ArticleSpec, self.task.articles)),
            requirements=tuple(map(RequirementSpec, REQUIREMENTS)),
            criteria=(CriterionSpec("Use of evidence", self.scale.minimum, self.scale.maximum),),
        )
        self.prompt: Prompt = create_prompt(owner=self.user, spec=spec)

    def new_assignment(self, size: int) -> Assignment:
        return assign(classroom=new_class(self.user, size), prompt=self.prompt, by=self.user)

    def files(self, size: int) -> dict[str, str]:
        """The same essays each time, one for each student of a new class."""
        return dict(zip((f"{name}.txt" for name in names(size)), self.essays, strict=False))

    def graded_assignment(self, url: str, size: int) -> Assignment:
        """Uploads a class's essays and waits for them. It also warms the workers."""
        assignment = self.new_assignment(size)
        Browser(url, self.user).upload(assignment, self.files(size))
        wait_until(lambda: graded(assignment))
        check_all_graded(assignment, size)
        return assignment


def check_all_graded(assignment: Assignment, size: int) -> None:
    if (count := assignment.submissions.filter(assessment__isnull=False).count()) != size:
        raise SystemExit(f"{count} of {size} essays were graded.")


def new_class(teacher: User, size: int) -> Classroom:
    classroom = Classroom.objects.create(name=f"Class {teacher.classrooms.count() + 1}")
    classroom.teachers.add(teacher)
    Student.objects.bulk_create(Student(classroom=classroom, name=name) for name in names(size))
    return classroom


def names(count: int) -> list[str]:
    words = ["".join(parts).title() for parts in itertools.permutations(_SYLLABLES, 4)]
    chosen = random.Random(0).sample(words, 2 * count)
    return [f"{first} {last}" for first, last in zip(chosen[::2], chosen[1::2], strict=True)]
