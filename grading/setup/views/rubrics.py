"""The library of rubrics, and the editor for one that belongs to no prompt."""

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.http import require_POST

from accounts.access import SignedIn, for_teachers
from accounts.errors import Refused
from accounts.versions import Conflict
from assignments.models import SavedRubric
from assignments.rubrics.outline import outline
from assignments.rubrics.saved import (
    change_rubric,
    criteria_of,
    delete_rubric,
    get_rubric,
    may_change,
    rubrics_for,
    save_rubric,
)
from assignments.rubrics.shipped import RUBRICS, Rubric
from grading.setup.prompt_editor.form import CriterionRow, Sheet
from grading.setup.prompt_editor.form_actions import press
from grading.setup.prompt_editor.rubric_actions import attend_to_rubric

PAGE_SIZE = 30


@for_teachers
def library(request: SignedIn) -> HttpResponse:
    page = Paginator(rubrics_for(request.user), PAGE_SIZE).get_page(request.GET.get("page"))
    context = {
        "page": page,
        "saved": [(one, outline(criteria_of(one)), may_change(request.user, one)) for one in page],
        "shipped": [(key, one.name, outline(one.criteria)) for key, one in RUBRICS.items()],
    }
    return render(request, "library/rubrics.html", context)


@for_teachers
def new(request: SignedIn) -> HttpResponse:
    return _editor(request, None, Sheet())


@for_teachers
def edit(request: SignedIn, rubric_id: int) -> HttpResponse:
    saved = _changeable(request, rubric_id)
    sheet = Sheet(rubric_name=saved.name, opened=str(saved.version))
    sheet.criteria = [CriterionRow.of(criterion) for criterion in criteria_of(saved)]
    return _editor(request, saved, sheet)


@for_teachers
@require_POST
def delete(request: SignedIn, rubric_id: int) -> HttpResponse:
    saved = _changeable(request, rubric_id)
    try:
        delete_rubric(saved=saved, by=request.user, version=request.POST.get("version", ""))
    except Conflict:
        messages.error(request, f"“{saved}” was not deleted: it has changed since you saw it.")
        return redirect("rubrics")
    messages.success(request, f"“{saved}” is deleted. Prompts that were made from it keep theirs.")
    return redirect("rubrics")


def _changeable(request: SignedIn, rubric_id: int) -> SavedRubric:
    saved = get_rubric(request.user, rubric_id)
    if not may_change(request.user, saved):
        raise PermissionDenied
    return saved


def _editor(request: SignedIn, saved: SavedRubric | None, sheet: Sheet) -> HttpResponse:
    button, focus, problem, shared = "", "", "", bool(saved and saved.shared)
    if request.method == "POST":
        sheet, shared = Sheet.posted(request.POST), "shared" in request.POST
        button = request.POST.get("button", "save")
    panel = attend_to_rubric(request, sheet, button)
    try:
        if button == "save":
            _save(request, saved, sheet, shared)
            messages.success(request, "Saved. You can now start a prompt from it.")
            return redirect("rubrics")
        focus = press(sheet, button)
    except Refused as error:
        problem = str(error)
    context = {"saved": saved, "sheet": sheet, "panel": panel, "shared": shared}
    return render(
        request, "editor/rubric_editor.html", context | {"focus": focus, "problem": problem}
    )


def _save(request: SignedIn, saved: SavedRubric | None, sheet: Sheet, shared: bool) -> None:
    rubric = Rubric(sheet.rubric_name, sheet.rubric())
    if saved is None:
        save_rubric(owner=request.user, rubric=rubric, shared=shared)
        return
    try:
        change_rubric(
            saved=saved, rubric=rubric, shared=shared, by=request.user, version=sheet.opened
        )
    except Conflict as conflict:
        sheet.opened = str(conflict.version)
        raise Refused(f"{conflict} Save again to replace it.") from conflict


urlpatterns = [
    path("rubrics/", library, name="rubrics"),
    path("rubrics/new/", new, name="rubric-new"),
    path("rubrics/<int:rubric_id>/edit/", edit, name="rubric-edit"),
    path("rubrics/<int:rubric_id>/delete/", delete, name="rubric-delete"),
]
