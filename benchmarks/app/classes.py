"""A teacher's classes, set ASAP 2.0's task on Venus with seven requirements of mixed kinds."""

import csv
import itertools
import random
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean

from accounts.models import Classroom, Student, User
from assignments.models import Assignment, Prompt
from assignments.prompts import ArticleSpec, PromptSpec, RequirementSpec
from assignments.rubrics.criteria import CriterionSpec
from benchmarks.app.running import Browser, graded, wait_until
from documents.cleaning import clean_text
from grading.setup.assigning import assign
from grading.setup.prompts import add_prompt
from mlcore.task import Trait

REQUIREMENTS = (
    "State a claim about how well the author supports the idea",
    "Use at least two pieces of evidence from the article",
    "Explain why Venus is dangerous to explore",
    "Explain why studying Venus is worthwhile",
    "Describe a way of exploring Venus that the author proposes",
    "End with a conclusion",
    "Write at least three paragraphs",
)
SCALE = (1, 6)
_SYLLABLES = ("ba", "del", "fi", "gor", "ha", "jun", "ko", "lim", "mo", "nat", "pe", "rus")


class Teacher:
    def __init__(self, data: Path) -> None:
        folder = next(data.rglob("venus/essays.csv"), data).parent
        if folder.name != "venus":
            raise SystemExit(f"There is no venus/essays.csv in {data}.")
        self.instructions, self.article = (
            clean_text((folder / name).read_text(encoding="utf-8"))
            for name in ("prompt.txt", "article.txt")
        )
        with (folder / "essays.csv").open(encoding="utf-8", newline="") as file:
            essays = [clean_text(row["essay"]) for row in csv.DictReader(file)]
        self.essays = random.Random(0).sample(essays, len(essays))
        self._unsent = sorted(essays, key=len)
        self.user = User.objects.create_user("teacher", name="Teacher", role="admin")
        self.prompt = self.new_prompt()
        words = fmean(len(essay.split()) for essay in essays)
        print(f"The essays average {words:.0f} words.\n")

    def new_prompt(
        self, requirements: Sequence[str] = REQUIREMENTS, criteria: int = 1, article: str = ""
    ) -> Prompt:
        traits = zip(range(criteria), itertools.cycle(Trait))
        spec = PromptSpec(
            title="Exploring Venus",
            instructions=self.instructions,
            articles=(ArticleSpec(article or self.article),),
            requirements=tuple(map(RequirementSpec, requirements)),
            criteria=tuple(
                # Named apart, or the scores on one prompt would carry over to the next.
                CriterionSpec(f"{trait.title()} {number + 1} of {criteria}", *SCALE, trait=trait)
                for number, trait in traits
            ),
        )
        return add_prompt(owner=self.user, spec=spec)

    def new_assignment(self, size: int, prompt: Prompt | None = None) -> Assignment:
        classroom = new_class(self.user, size)
        return assign(classroom=classroom, prompt=prompt or self.prompt, by=self.user)

    def usual_essay(self) -> str:
        """A new essay of about 430 words."""
        self._unsent.remove(essay := min(self._unsent, key=lambda e: abs(len(e.split()) - 430)))
        return essay

    def files(self, size: int) -> dict[str, str]:
        """An essay for each student of a new class, with the same spread of lengths each time.

        They are new essays, since a worker keeps some of what it has read.
        """
        if len(self._unsent) < size:
            self._unsent = sorted(self.essays, key=len)
        places = [(2 * n + 1) * len(self._unsent) // (2 * size) for n in range(size)]
        essays = random.Random(0).sample([self._unsent.pop(at) for at in reversed(places)], size)
        return {f"{name}.txt": essay for name, essay in zip(names(size), essays, strict=True)}

    def graded_assignment(self, url: str, size: int) -> Assignment:
        """Uploads a class's essays and waits for them. It also warms the workers."""
        assignment = self.new_assignment(size)
        Browser(url, self.user).upload(assignment, self.files(size))
        wait_until(lambda: graded(assignment))
        check_all_graded(assignment, size)
        assignment.refresh_from_db()  # for its main points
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
