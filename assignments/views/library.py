"""The prompt library, and each prompt's own page."""

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.db.models import Max, Q, QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from django.views.decorators.http import require_POST

from accounts.access import SignedIn, classrooms_of, for_admins, for_teachers
from accounts.errors import Refused
from assignments import library
from assignments.access import assignments_of, get_prompt, may_edit, prompts_for
from assignments.models import Prompt, PromptVersion
from assignments.prompt_files import export_prompts, import_prompts
from assignments.prompts import spec_of
from assignments.rubrics.outline import outline
from documents import limits
from documents.cleaning import clean_line

PAGE_SIZE = 30
SHELVES = {"": "All in use", "mine": "Mine", "published": "Published", "retired": "Retired"}


@for_teachers
def prompts(request: SignedIn) -> HttpResponse:
    visible = prompts_for(request.user)
    found = _filtered(request).select_related("owner").annotate(newest=Max("versions__number"))
    grades = set(visible.exclude(grade_level="").values_list("grade_level", flat=True))
    context = {
        "page": Paginator(found.order_by("title", "id"), PAGE_SIZE).get_page(
            request.GET.get("page")
        ),
        "any": visible.exists(),
        "grades": sorted(grades, key=lambda grade: (len(grade), grade)),  # Year 9, then Year 10
        "shelves": SHELVES,
    }
    return render(request, "library/prompts.html", context)


@for_teachers
def detail(request: SignedIn, prompt_id: int) -> HttpResponse:
    prompt = get_prompt(request.user, prompt_id)
    version = _version(request, prompt)
    uses = assignments_of(request.user).filter(version__prompt=prompt)
    context = {
        "prompt": prompt,
        "version": version,
        "versions": list(prompt.versions.order_by("-number")),
        "rubric": outline(spec_of(version).criteria),
        "uses": uses.select_related("classroom", "version"),
        "classrooms": classrooms_of(request.user).filter(archived=False),
        "may_edit": may_edit(request.user, prompt),
        "assigned": library.is_assigned(prompt),
    }
    return render(request, "library/prompt.html", context)


@for_teachers
@require_POST
def copy(request: SignedIn, prompt_id: int) -> HttpResponse:
    version = _version(request, get_prompt(request.user, prompt_id))
    made = library.copy_prompt(version=version, owner=request.user)
    messages.success(request, "This copy is yours to change.")
    return redirect("prompt-edit", made.pk)


@for_teachers
@require_POST
def delete(request: SignedIn, prompt_id: int) -> HttpResponse:
    prompt = get_prompt(request.user, prompt_id)
    if not may_edit(request.user, prompt):
        raise PermissionDenied
    try:
        library.delete_prompt(prompt=prompt)
    except Refused as error:
        messages.error(request, str(error))
        return redirect("prompt", prompt_id)
    messages.success(request, f"“{prompt}” is deleted.")
    return redirect("prompts")


@for_admins
@require_POST
def publish(request: SignedIn, prompt_id: int) -> HttpResponse:
    library.publish(prompt=get_prompt(request.user, prompt_id))
    messages.success(request, "Published. Every teacher can now use this prompt.")
    return redirect("prompt", prompt_id)


@for_admins
@require_POST
def retire(request: SignedIn, prompt_id: int) -> HttpResponse:
    library.retire(prompt=get_prompt(request.user, prompt_id))
    messages.success(request, "Retired. Assignments that already use it carry on.")
    return redirect("prompt", prompt_id)


@for_teachers
def export_one(request: SignedIn, prompt_id: int) -> HttpResponse:
    prompt = get_prompt(request.user, prompt_id)
    return _download([_version(request, prompt)], slugify(prompt.title) or "prompt")


@for_teachers
def export_found(request: SignedIn) -> HttpResponse:
    return _download([prompt.latest for prompt in _filtered(request)], "prompts")


@for_teachers
@require_POST
def import_file(request: SignedIn) -> HttpResponse:
    file = request.FILES.get("file")
    try:
        if file is None:
            raise Refused("Choose a file first.")
        if (file.size or 0) > limits.MAX_FILE_BYTES:
            raise Refused(f"It is larger than {limits.megabytes(limits.MAX_FILE_BYTES)}.")
        added = len(import_prompts(owner=request.user, data=file.read()))
    except Refused as error:
        messages.error(request, f"Nothing was imported from {file or 'a file'}. {error}")
    else:
        news = f"Imported {added} new prompt{'s' * (added != 1)}."
        messages.success(request, news if added else "You already have every prompt in that file.")
    return redirect("prompts")


def _filtered(request: SignedIn) -> QuerySet[Prompt]:
    shelves = {
        "mine": Q(owner=request.user),
        "published": Q(status=Prompt.Status.PUBLISHED),
        "retired": Q(status=Prompt.Status.RETIRED),
    }
    shelf = shelves.get(request.GET.get("show", ""), ~shelves["retired"])
    found = prompts_for(request.user).filter(shelf)
    if grade := clean_line(request.GET.get("grade", "")):
        found = found.filter(grade_level=grade)
    return library.search(found, clean_line(request.GET.get("q", "")))


def _version(request: SignedIn, prompt: Prompt) -> PromptVersion:
    number = request.GET.get("version", "")[:9]
    if number.isdecimal():
        return get_object_or_404(prompt.versions, number=int(number))
    return prompt.latest


def _download(versions: list[PromptVersion], name: str) -> HttpResponse:
    response = HttpResponse(export_prompts(versions), content_type="application/json")
    response["Content-Disposition"] = content_disposition_header(True, f"{name}.json") or ""
    return response


urlpatterns = [
    path("prompts/", prompts, name="prompts"),
    path("prompts/export/", export_found, name="prompts-export"),
    path("prompts/import/", import_file, name="prompts-import"),
    path("prompts/<int:prompt_id>/", detail, name="prompt"),
    path("prompts/<int:prompt_id>/copy/", copy, name="prompt-copy"),
    path("prompts/<int:prompt_id>/delete/", delete, name="prompt-delete"),
    path("prompts/<int:prompt_id>/export/", export_one, name="prompt-export"),
    path("prompts/<int:prompt_id>/publish/", publish, name="prompt-publish"),
    path("prompts/<int:prompt_id>/retire/", retire, name="prompt-retire"),
]
