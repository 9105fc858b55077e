"""Setting a prompt for a class, and an assignment's Settings tab."""

from datetime import UTC, datetime
from typing import Any

from django import forms
from django.contrib import messages
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db.models import QuerySet
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.utils.text import get_text_list
from django.views.decorators.http import require_POST

from accounts.access import SignedIn, classrooms_of, for_teachers, get_classroom
from accounts.errors import Refused
from accounts.models import Classroom
from accounts.versions import Conflict
from assignments.access import get_assignment, prompts_for
from assignments.changes import changes
from assignments.models import Assignment, Prompt, PromptVersion
from grading.feedback.articles import overlaps, sentences_of
from grading.intake.matching import unsettled
from grading.models import Review
from grading.setup import assigning

_YEAR = "Check the year."


class SettingsForm(forms.Form):
    title = forms.CharField(
        max_length=200, required=False, help_text="Leave it empty to use the prompt’s title."
    )
    due_at = forms.DateTimeField(
        label="Due",
        required=False,
        widget=forms.DateTimeInput({"type": "datetime-local"}, format="%Y-%m-%dT%H:%M"),
        validators=[
            MinValueValidator(datetime(2000, 1, 1, tzinfo=UTC), _YEAR),
            MaxValueValidator(datetime(2200, 1, 1, tzinfo=UTC), _YEAR),
        ],
        help_text="Optional. Students can still hand in afterwards, and are marked late.",
    )
    student_drafts = forms.IntegerField(
        label="Drafts each student may hand in",
        min_value=0,
        max_value=assigning.MAX_STUDENT_DRAFTS,
        initial=0,
        help_text="Students get automatic feedback on each draft, but no score until you release "
        "it. With 0, only you upload essays.",
    )


class PromptField(forms.ModelChoiceField):  # type: ignore[type-arg]
    def label_from_instance(self, obj: Any) -> str:
        return " · ".join(filter(None, (obj.title, obj.grade_level, str(obj.owner))))


class AssignForm(SettingsForm):
    field_order = ["prompt", "also_for"]
    prompt = PromptField(Prompt.objects.none(), empty_label="Choose a prompt")
    also_for = forms.ModelMultipleChoiceField(
        Classroom.objects.none(),
        label="Set it for these classes too",
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text="You can then mark them, see their Insights and export them together.",
    )

    def __init__(
        self, prompts: QuerySet[Prompt], others: QuerySet[Classroom], *args: Any, **kwargs: Any
    ) -> None:
        super().__init__(*args, **kwargs)
        self.fields["prompt"].queryset = prompts  # type: ignore[attr-defined]
        self.fields["also_for"].queryset = others  # type: ignore[attr-defined]
        if not others:
            del self.fields["also_for"]


@for_teachers
def assign(request: SignedIn, classroom_id: int) -> HttpResponse:
    classroom = get_classroom(request.user, classroom_id)
    prompts = prompts_for(request.user).exclude(status=Prompt.Status.RETIRED)
    chosen = {"prompt": request.GET.get("prompt")}
    if version := _version_asked_for(request, prompts):
        prompts = prompts.filter(pk=version.prompt_id)
    others = _other_classes(request, classroom)
    form = AssignForm(prompts.select_related("owner"), others, request.POST or None, initial=chosen)
    if form.is_valid():
        assignment = assigning.assign(
            classroom=classroom, by=request.user, version=version, **form.cleaned_data
        )
        classrooms = [classroom, *form.cleaned_data.get("also_for", ())]
        classes = get_text_list([str(one) for one in classrooms], "and")
        messages.success(request, f"“{assignment}” is set for {classes}.")
        return redirect("assignment", assignment.pk)
    context = {"classroom": classroom, "form": form, "any": prompts.exists(), "version": version}
    return render(request, "assigning/assign.html", context)


def _version_asked_for(request: SignedIn, prompts: QuerySet[Prompt]) -> PromptVersion | None:
    """The version whose page the teacher came from, where that was not the newest."""
    if "version" not in request.GET:
        return None
    try:
        versions = PromptVersion.objects.filter(prompt__in=prompts)
        return versions.get(
            prompt=int(request.GET.get("prompt", "")), number=int(request.GET["version"])
        )
    except (ValueError, OverflowError, PromptVersion.DoesNotExist) as error:
        raise Http404 from error


@for_teachers
def settings(request: SignedIn, assignment_id: int) -> HttpResponse:
    assignment = get_assignment(request.user, assignment_id)
    present = {name: getattr(assignment, name) for name in SettingsForm.base_fields}
    form = SettingsForm(request.POST or None, initial=present)
    if form.is_valid():
        try:
            seen = request.POST.get("version", "")
            assigning.change_settings(
                assignment=assignment, by=request.user, version=seen, **form.cleaned_data
            )
        except Conflict as conflict:
            return _refuse(request, assignment, f"Not saved. {conflict} Make your change again.")
        return _back(request, assignment, "Saved.")
    version, points = assignment.version, assignment.points
    latest = version.prompt.latest
    context = {
        "assignment": assignment,
        "form": form,
        "articles": [
            (article, [(s, text, any(overlaps(s, p) for p in points)) for s, text in sentences])
            for article in version.article_list
            for sentences in [sentences_of(article).items()]
        ],
        "classrooms": _other_classes(request, assignment.classroom),
        "essays": assignment.submissions.count(),
        "unsent": assigning.unsent_drafts(assignment).count(),
        "unplaced": unsettled(assignment).count(),
        "versions": {
            "settings": request.POST.get("version", assigning.settings_version(assignment)),
            "points": assigning.points_version(assignment),
            "work": assigning.work_version(assignment),
        },
    }
    if latest != version:
        confirmed = Review.objects.filter(submission__assignment=assignment).exclude(
            confirmed_at=None
        )
        new_criteria = {c.key for c in latest.rubric} - {c.key for c in version.rubric}
        reopened = confirmed.count() if new_criteria else 0
        context |= {"latest": latest, "changes": [*changes(version, latest)], "reopened": reopened}
    return render(request, "assigning/settings.html", context)


@for_teachers
@require_POST
def main_points(request: SignedIn, assignment_id: int) -> HttpResponse:
    assignment = get_assignment(request.user, assignment_id)
    ticked, derive = set(request.POST.getlist("point")), "derive" in request.POST
    sentences = (s for article in assignment.version.article_list for s in sentences_of(article))
    points = None if derive else [s for s in sentences if f"{s.article}-{s.start}" in ticked]
    try:
        seen = request.POST.get("version", "")
        assigning.set_main_points(assignment=assignment, points=points, version=seen)
    except Conflict as conflict:
        return _refuse(request, assignment, str(conflict))
    if derive:
        return _back(request, assignment, "Sourcemark is choosing the main points again.")
    return _back(request, assignment, "The main points are saved.")


@for_teachers
@require_POST
def move(request: SignedIn, assignment_id: int) -> HttpResponse:
    assignment = get_assignment(request.user, assignment_id)
    assigning.move_to_latest_version(assignment=assignment, by=request.user)
    return _back(request, assignment, "Moved to the newest version. Essays are being read again.")


@for_teachers
@require_POST
def reuse(request: SignedIn, assignment_id: int) -> HttpResponse:
    assignment = get_assignment(request.user, assignment_id)
    classrooms = {str(c.pk): c for c in _other_classes(request, assignment.classroom)}
    classroom = classrooms.get(request.POST.get("classroom", ""))
    if classroom is None:
        return _refuse(request, assignment, "Choose another of your classes.")
    try:
        copy = assigning.reuse(
            assignment=assignment,
            classroom=classroom,
            by=request.user,
            together="together" in request.POST,
        )
    except Refused as error:
        return _refuse(request, assignment, str(error))
    return _back(request, copy, f"Set for {classroom}. Check its due date.")


@for_teachers
@require_POST
def delete(request: SignedIn, assignment_id: int) -> HttpResponse:
    assignment = get_assignment(request.user, assignment_id)
    if not request.POST.get("sure"):
        return _refuse(request, assignment, "Nothing was deleted. Tick the box to confirm.")
    try:
        assigning.delete_assignment(assignment=assignment, version=request.POST.get("version", ""))
    except Conflict as conflict:
        return _refuse(request, assignment, str(conflict))
    messages.success(request, f"“{assignment}” is deleted.")
    return redirect("class", assignment.classroom_id)


def _other_classes(request: SignedIn, classroom: Classroom) -> QuerySet[Classroom]:
    return classrooms_of(request.user).filter(archived=False).exclude(pk=classroom.pk)


def _back(request: SignedIn, assignment: Assignment, news: str) -> HttpResponse:
    messages.success(request, news)
    return redirect("assignment-settings", assignment.pk)


def _refuse(request: SignedIn, assignment: Assignment, reason: str) -> HttpResponse:
    messages.error(request, reason)
    return redirect("assignment-settings", assignment.pk)


_AT = "assignments/<int:assignment_id>/"
urlpatterns = [
    path("classes/<int:classroom_id>/assign/", assign, name="assign"),
    path(_AT + "settings/", settings, name="assignment-settings"),
    path(_AT + "main-points/", main_points, name="assignment-main-points"),
    path(_AT + "move/", move, name="assignment-move"),
    path(_AT + "reuse/", reuse, name="assignment-reuse"),
    path(_AT + "delete/", delete, name="assignment-delete"),
]
