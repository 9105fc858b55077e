"""The prompt editor. Every button posts the whole form and gets it back, so nothing is lost."""

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path

from accounts.access import SignedIn, for_teachers
from accounts.addresses import on_this_site
from accounts.errors import Refused
from assignments.access import get_prompt, may_edit, prompts_for
from assignments.locks import lock_prompt
from assignments.models import Prompt
from assignments.pictures import MAX_PICTURES, keep_picture
from assignments.prompts import PromptSpec, is_in_use, spec_of
from assignments.rubrics.saved import find_rubric
from documents.limits import MAX_FILE_BYTES
from grading.setup.prompt_editor import previews
from grading.setup.prompt_editor.form import WRITINGS, ArticleRow, PictureRow, Sheet
from grading.setup.prompt_editor.form_actions import press
from grading.setup.prompt_editor.rubric_actions import attend_to_rubric
from grading.setup.prompts import add_prompt, revise_prompt


@for_teachers
def new(request: SignedIn) -> HttpResponse:
    try:
        rubric = find_rubric(request.user, request.GET.get("rubric", "evidence"))
    except Refused as error:
        raise Http404 from error
    blank = Sheet.of(PromptSpec("", "", rubric.criteria))
    blank.articles.append(ArticleRow())
    return _editor(request, None, blank)


@for_teachers
def edit(request: SignedIn, prompt_id: int) -> HttpResponse:
    prompt = get_prompt(request.user, prompt_id)
    if not may_edit(request.user, prompt):
        raise PermissionDenied
    return _editor(request, prompt, Sheet.of(spec_of(prompt.latest)))


def _editor(request: SignedIn, prompt: Prompt | None, sheet: Sheet) -> HttpResponse:
    button, focus, problem = request.POST.get("button", "save"), "", ""
    if request.method == "POST":
        sheet = Sheet.posted(request.POST)
        _attend_to_files(request, sheet)
    panel = attend_to_rubric(request, sheet, button)
    if request.method == "POST":
        try:
            if button == "save":
                if panel.problem:
                    raise Refused(panel.problem)
                return _save(request, prompt, sheet)
            if button == "try":
                trial = previews.start_trial(
                    owner=request.user, spec=sheet.spec(), essay=sheet.essay
                )
                sheet.trial = str(trial.pk)
            focus = press(sheet, button)
        except Refused as error:
            problem = str(error)
    grades = prompts_for(request.user).exclude(grade_level="").order_by("grade_level")
    context = {
        "prompt": prompt,
        "sheet": sheet,
        "problems": {button: problem},
        "focus": focus,
        "trial": previews.trial_state(sheet, request.user),
        "makes_version": prompt and is_in_use(prompt.latest, request.user),
        "grades": grades.values_list("grade_level", flat=True).distinct(),
        "panel": panel,
        "writings": WRITINGS,
    }
    return render(request, "editor/editor.html", context)


def _attend_to_files(request: SignedIn, sheet: Sheet) -> None:
    for picture in request.FILES.getlist("picture-upload")[: MAX_PICTURES + 1]:
        try:
            key = keep_picture(picture.read(MAX_FILE_BYTES + 1), request.user)
            sheet.pictures.append(PictureRow(key=str(key)))
        except Refused as error:
            sheet.picture_news = f"{picture} was not added. {error}"
    for index, row in enumerate(sheet.articles):
        if file := request.FILES.get(f"article-upload-{index}"):
            data = file.read(MAX_FILE_BYTES + 1)
            previews.start_reading(row=row, owner=request.user, name=str(file), data=data)
        if row.file:
            previews.collect_article(row, request.user)


def _save(request: SignedIn, prompt: Prompt | None, sheet: Sheet) -> HttpResponse:
    spec = sheet.spec()
    if news := next((row.news for row in sheet.articles if row.news), sheet.picture_news):
        raise Refused(news)
    if prompt is None:
        prompt = add_prompt(owner=request.user, spec=spec)
        messages.success(request, "Saved. You can now set it for a class.")
        if on_this_site(back := request.GET.get("next", "")):  # a page that asked for a prompt
            return redirect(f"{back}?prompt={prompt.pk}")
        return redirect("prompt", prompt.pk)
    with transaction.atomic():
        prompt = lock_prompt(prompt.pk)
        stored = prompt.latest
        sheet.check_unchanged(spec_of(stored))
        before, after = (
            stored.number,
            revise_prompt(prompt=prompt, spec=spec, by=request.user).number,
        )
    news = (
        f"Saved as version {after}, because version {before} is in use. "
        "Each assignment keeps its version until you move it, in its Settings."
    )
    messages.success(request, news if after > before else "Saved.")
    return redirect("prompt", prompt.pk)


urlpatterns = [
    path("prompts/new/", new, name="prompt-new"),
    path("prompts/<int:prompt_id>/edit/", edit, name="prompt-edit"),
]
