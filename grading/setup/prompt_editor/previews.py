"""Work that the editor hands to a worker: reading an article's file, and trying the prompt."""

from dataclasses import dataclass, replace
from datetime import timedelta

import msgspec
from django.db import transaction
from django.utils import timezone

from accounts.errors import Refused
from accounts.models import User
from assignments.prompts import PromptSpec, checked
from documents import limits
from grading.feedback.content import Feedback
from grading.models import ArticleFile, Job, Lane, Suggestion, Trial
from grading.queue import claiming, delays
from grading.setup.prompt_editor.form import ArticleRow, Sheet
from grading.submissions.services import checked_text
from mlcore import findings

LIFETIME = timedelta(hours=1)


@dataclass(frozen=True)
class TrialScore:
    criterion: str
    scale: str
    suggestion: findings.Suggestion | None
    teacher_only: bool

    @property
    def scorer(self) -> str:
        return Suggestion.MODELS[self.suggestion.model] if self.suggestion else ""


@dataclass(frozen=True)
class TrialResult:
    feedback: Feedback
    scores: tuple[TrialScore, ...]
    flags: tuple[findings.Flag, ...]


@dataclass(frozen=True)
class TrialState:
    result: TrialResult | None = None
    pending: bool = False
    news: str = ""
    outdated: bool = False  # the prompt or the essay has changed since


@transaction.atomic
def start_reading(*, row: ArticleRow, owner: User, name: str, data: bytes) -> None:
    if len(data) > limits.MAX_FILE_BYTES:
        row.news = f"{name} is larger than the limit of {limits.megabytes(limits.MAX_FILE_BYTES)}."
        return
    file = ArticleFile.objects.create(owner=owner, name=name, data=data)
    claiming.enqueue("article", file.pk, lane=Lane.READING, priority=claiming.URGENT)
    row.file = str(file.pk)


def collect_article(row: ArticleRow, owner: User) -> None:
    """Puts the file's text in the row if it has been read, and otherwise says how things stand."""
    # The job first: it goes in the transaction that stores the text.
    job = Job.objects.filter(kind="article", subject=_id(row.file)).first()
    file = ArticleFile.objects.filter(owner=owner, pk=_id(row.file)).defer("data").first()
    if file is None:
        row.file, row.news = "", "That file is no longer here. Choose it again."
    elif job and job.state != claiming.FAILED:
        row.news = f"Reading {file.name}… {_delay(job)}"
    elif job or file.error:
        row.file, row.news = "", f"{file.name}: {job.message if job else file.error}"
    else:
        row.file, row.ocr = "", row.ocr or "yes" * file.ocr
        row.text = f"{row.text.rstrip()}\n\n{file.text}".lstrip()  # a second page follows the first
        row.title = row.title or file.name.rsplit(".", 1)[0].replace("_", " ")[:200]


@transaction.atomic
def start_trial(*, owner: User, spec: PromptSpec, essay: str) -> Trial:
    trial = Trial.objects.create(
        owner=owner, spec=msgspec.to_builtins(_to_try(spec)), essay=checked_text(essay)
    )
    claiming.enqueue("trial", trial.pk, lane=Lane.DRAFTS)  # behind students' drafts
    return trial


def trial_state(sheet: Sheet, owner: User) -> TrialState:
    job = Job.objects.filter(kind="trial", subject=_id(sheet.trial)).first()
    trial = Trial.objects.filter(owner=owner, pk=_id(sheet.trial)).first()
    if trial and not _is_of(trial, sheet):
        return TrialState(outdated=True)
    if trial and trial.result:
        return TrialState(msgspec.convert(trial.result, TrialResult))
    if trial and job:
        return TrialState(pending=job.state != claiming.FAILED, news=_delay(job))
    return TrialState()


def discard_old_previews() -> None:
    for kind, model in (("article", ArticleFile), ("trial", Trial)):
        old = model.objects.filter(created_at__lt=timezone.now() - LIFETIME)
        if ids := list(old.values_list("pk", flat=True)):
            claiming.cancel(kind, ids)
            old.delete()


def _to_try(spec: PromptSpec) -> PromptSpec:
    return checked(replace(spec, title="Trial", pictures=()))  # it need not have a title yet


def _is_of(trial: Trial, sheet: Sheet) -> bool:
    try:
        typed = _to_try(sheet.spec()), checked_text(sheet.essay)
    except Refused:
        return False
    return typed == (msgspec.convert(trial.spec, PromptSpec), trial.essay)


def _delay(job: Job) -> str:
    return " ".join(delays.reasons([job]))


def _id(text: str) -> int:
    return int(text) if text.isdecimal() and len(text) < 19 else 0
