"""Sets up the sample class. Its essays go through the real upload and workers."""

import secrets
from pathlib import Path

from django.db import transaction

from accounts.classes import create_class
from accounts.codes import issue_code
from accounts.models import Role, Student, User
from assignments.models import Prompt
from assignments.prompts import ArticleSpec, PromptSpec, RequirementSpec, create_prompt
from assignments.rubrics.shipped import RUBRICS
from documents.tables.rosters import RosterEntry
from grading.intake.uploads import accept_upload
from grading.setup.assigning import assign

FOLDER = Path(__file__).parent
ESSAYS = sorted((FOLDER / "school-field-essays").glob("*.txt"))


def _source(file: Path) -> ArticleSpec:
    title, _, text = file.read_text(encoding="utf-8").partition("\n\n")
    return ArticleSpec(text, f"Source {file.stem}: {title} (sample)")


SCHOOL_FIELD = PromptSpec(
    title="Grass or artificial turf? (sample)",
    grade_level="Ages 14–16",
    instructions=(
        "Should Alder Vale School replace its grass field with artificial turf? Read the three "
        "sources, then write an argumentative essay for the school’s governors. Support your "
        "position with evidence from the sources, and answer the other side."
    ),
    articles=tuple(map(_source, sorted((FOLDER / "school-field-sources").glob("*.txt")))),
    requirements=(
        RequirementSpec("State a clear thesis"),
        RequirementSpec("Use at least three details from at least two sources"),
        RequirementSpec("Cite your sources"),
        RequirementSpec("Explain how your evidence supports your thesis"),
        RequirementSpec("Address a counterclaim"),
        RequirementSpec("End with a conclusion"),
        RequirementSpec("Write 300 to 800 words"),
    ),
    criteria=RUBRICS["argument"].criteria,
)
MISSED_PARTY = PromptSpec(
    title="An email after a missed party (sample)",
    grade_level="English A2",
    instructions="You missed your friend Robin’s birthday party. Write Robin a short email.",
    requirements=(
        RequirementSpec("Apologise for missing the party"),
        RequirementSpec("Explain why you could not come"),
        RequirementSpec("Suggest something to do together"),
    ),
    criteria=RUBRICS["requirements"].criteria,
)


@transaction.atomic
def prepare(url: str) -> list[str]:
    """Creates the sample class if there is none, and returns new sign-ins as lines to print."""
    password = secrets.token_hex(6)
    _staff("admin", Role.ADMIN, password)
    teacher = _staff("teacher", Role.TEACHER, password)
    if not teacher.classrooms.exists():
        _create_class(teacher)
    lines = [
        "",
        f"  Teacher  username teacher  password {password}",
        f"  Admin    username admin    password {password}",
    ]
    if student := Student.objects.filter(classroom__teachers=teacher).order_by("pk").first():
        lines.append(f"  Student  code {issue_code(student=student)}  ({student})")
    return [*lines, "", "The class and its essays are model-written samples."]


def _staff(username: str, role: Role, password: str) -> User:
    admin = role == Role.ADMIN
    user, _ = User.objects.get_or_create(
        username=username,
        defaults={"name": f"Demo {role}", "role": role, "is_staff": admin, "is_superuser": admin},
    )
    user.is_active = True
    user.set_password(password)
    user.save()
    return user


def _create_class(teacher: User) -> None:
    roster = [RosterEntry(essay.stem) for essay in ESSAYS]
    classroom = create_class(teacher=teacher, name="Sample class", roster=roster)
    emails = [FOLDER / "missed-party-essays.csv"]
    for spec, files in ((SCHOOL_FIELD, ESSAYS), (MISSED_PARTY, emails)):
        prompt = create_prompt(owner=teacher, spec=spec)
        Prompt.objects.filter(pk=prompt.pk).update(status=Prompt.Status.PUBLISHED)
        assignment = assign(classroom=classroom, prompt=prompt, by=teacher, student_drafts=3)
        uploads = ((file.name, file.read_bytes()) for file in files)
        accept_upload(assignment=assignment, by=teacher, files=uploads)
