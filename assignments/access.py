"""What a user may see. Pages and the API both find their objects here."""

from django.db.models import Q, QuerySet
from django.shortcuts import get_object_or_404

from accounts.models import Role, Student, User
from assignments.models import Assignment, Prompt, PromptVersion, Submission, WorkingDraft


def prompts_for(teacher: User) -> QuerySet[Prompt]:
    """The prompts a teacher may use: their own, published ones and those set for their classes.

    Admins see the whole library.
    """
    if teacher.is_admin:
        return Prompt.objects.all()
    in_use = assignments_of(teacher).values("version__prompt")
    return Prompt.objects.filter(
        Q(owner=teacher) | Q(status=Prompt.Status.PUBLISHED) | Q(pk__in=in_use)
    )


def versions_shown_to(user: User) -> QuerySet[PromptVersion]:
    """Those of a teacher's prompts, and those set for a student, who may have changed class."""
    students = Student.objects.filter(Q(user=user) | Q(classroom__teachers=user))
    set_for_them = Assignment.objects.filter(
        Q(classroom__in=students.values("classroom"))
        | Q(pk__in=Submission.objects.filter(student__in=students).values("assignment"))
        | Q(pk__in=WorkingDraft.objects.filter(student__in=students).values("assignment"))
    )
    prompts = prompts_for(user) if user.is_teacher else Prompt.objects.none()
    return PromptVersion.objects.filter(
        Q(prompt__in=prompts) | Q(pk__in=set_for_them.values("version"))
    )


def may_edit(teacher: User, prompt: Prompt) -> bool:
    """Whether a teacher may change a prompt. Only admins change what is in the shared library."""
    own = prompt.owner_id == teacher.pk and prompt.status == Prompt.Status.PRIVATE
    return teacher.is_admin or own


def other_admins(teacher: User) -> QuerySet[User]:
    """Those who, besides this teacher, may change what is shared."""
    return User.objects.filter(role=Role.ADMIN).exclude(pk=teacher.pk)


def assignments_of(teacher: User) -> QuerySet[Assignment]:
    return Assignment.objects.filter(classroom__teachers=teacher)


def current_assignments(teacher: User) -> QuerySet[Assignment]:
    """A teacher's assignments in classes that are not archived."""
    return assignments_of(teacher).filter(classroom__archived=False)


def sections_of(teacher: User, assignment: Assignment) -> list[Assignment]:
    """An assignment and those set with it, if the teacher teaches them and they share a version."""
    if assignment.together is None:
        return [assignment]
    found = assignments_of(teacher).filter(together=assignment.together, version=assignment.version)
    sections = list(found.select_related("classroom").order_by("classroom__name", "pk"))
    for section in sections:
        section.version = assignment.version  # which holds its rubric and task once read
    return sections


def submissions_of(teacher: User) -> QuerySet[Submission]:
    return Submission.objects.filter(assignment__classroom__teachers=teacher)


def get_prompt(teacher: User, pk: int) -> Prompt:
    return get_object_or_404(prompts_for(teacher), pk=pk)


def get_assignment(teacher: User, pk: int) -> Assignment:
    found = assignments_of(teacher).select_related("classroom", "version__prompt")
    return get_object_or_404(found, pk=pk)


def get_submission(teacher: User, pk: int) -> Submission:
    found = submissions_of(teacher).select_related(
        "student", "revision", "assignment__classroom", "assignment__version__prompt"
    )
    return get_object_or_404(found, pk=pk)
