"""The buttons that fill the editor's rubric from a file, a paste or the library, or keep it."""

from dataclasses import dataclass

import msgspec
from django.utils.datastructures import MultiValueDict

from accounts.access import SignedIn
from accounts.errors import Refused
from assignments.rubrics import importing
from assignments.rubrics.judging import CHOICES
from assignments.rubrics.outline import Outline, outline
from assignments.rubrics.saved import find_rubric, rubrics_for, save_rubric
from assignments.rubrics.shipped import RUBRICS, Rubric
from documents.limits import MAX_FILE_BYTES
from documents.tables.rubrics.parts import Contents
from grading.setup.prompt_editor.form import CriterionRow, Sheet


@dataclass
class RubricPanel:
    """What `editor/rubric.html` shows besides the sheet."""

    starts: dict[str, dict[str, str]]  # the rubrics to start from, under headings
    preview: importing.Preview | None = None
    problem: str = ""
    news: str = ""
    choices = CHOICES

    @property
    def outline(self) -> Outline | None:
        return outline(self.preview.criteria) if self.preview else None


def attend_to_rubric(request: SignedIn, sheet: Sheet, button: str) -> RubricPanel:
    """Changes the sheet if the button is one of the rubric's, or a file came with it."""
    panel = RubricPanel({})
    try:
        _read(request, sheet, button)
        if sheet.imported:
            contents, sheet.imported = sheet.imported, ""  # dropped if it holds no rubric
            panel.preview = importing.preview(_decoded(contents), _answers(request.POST))
            sheet.imported = contents
        _press(request, sheet, button, panel)
    except Refused as error:
        panel.problem = str(error)
    saved = list(rubrics_for(request.user).defer("criteria"))
    panel.starts = {
        "Yours": {str(r.pk): r.name for r in saved if r.owner == request.user},
        "Shared": {str(r.pk): f"{r.name} ({r.owner})" for r in saved if r.owner != request.user},
        "Sourcemark’s": {key: rubric.name for key, rubric in RUBRICS.items()},
    }
    return panel


def _read(request: SignedIn, sheet: Sheet, button: str) -> None:
    if file := request.FILES.get("rubric-upload"):
        contents = importing.file_contents(str(file), file.read(MAX_FILE_BYTES + 1))
    elif button == "read rubric":
        contents = importing.pasted_contents(sheet.pasted)
    else:
        return
    sheet.imported = msgspec.json.encode(contents).decode()


def _press(request: SignedIn, sheet: Sheet, button: str, panel: RubricPanel) -> None:
    if button == "start rubric":
        _fill(sheet, find_rubric(request.user, request.POST.get("start", "")))
    elif button == "keep rubric":
        saved = save_rubric(owner=request.user, rubric=Rubric(sheet.rubric_name, sheet.rubric()))
        panel.news = f"“{saved}” is now among your rubrics."
    elif button in ("use rubric", "discard rubric") and panel.preview:
        if button == "use rubric":
            if unanswered := panel.preview.reading.unanswered:
                raise Refused(f"Answer this first: {unanswered[0].text}")
            _fill(sheet, Rubric(panel.preview.reading.title, panel.preview.criteria))
        sheet.imported, sheet.pasted, panel.preview = "", "", None


def _fill(sheet: Sheet, rubric: Rubric) -> None:
    sheet.criteria = [CriterionRow.of(spec) for spec in rubric.criteria]
    sheet.rubric_name = sheet.rubric_name or rubric.name[:200]


def _decoded(contents: str) -> Contents:
    try:
        return msgspec.json.decode(contents, type=Contents)
    except msgspec.DecodeError as error:
        raise Refused("Choose the rubric’s file again.") from error


def _answers(posted: MultiValueDict[str, str]) -> dict[str, str]:
    names = (name for name in posted if name.startswith("answer-"))
    return {name.removeprefix("answer-"): posted.getlist(name)[-1] for name in names}
