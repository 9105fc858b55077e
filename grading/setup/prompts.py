"""Saving a prompt, and asking the workers for what follows from its articles."""

from django.db import transaction

from accounts.models import User
from assignments.models import Prompt, PromptVersion
from assignments.prompts import PromptSpec, create_prompt, edit_prompt
from grading.queue import claiming
from grading.scorers.learners import request_refresh
from grading.submissions.services import grading_size


@transaction.atomic
def add_prompt(*, owner: User, spec: PromptSpec) -> Prompt:
    prompt = create_prompt(owner=owner, spec=spec)
    _request_index(prompt.latest)
    return prompt


@transaction.atomic
def revise_prompt(*, prompt: Prompt, spec: PromptSpec, by: User) -> PromptVersion:
    """Edits a prompt, and asks for new main points where that changed an assignment's articles."""
    version = edit_prompt(prompt=prompt, spec=spec, by=by)
    for assignment in version.assignments.filter(main_points__isnull=True):
        request_refresh(assignment)
    _request_index(version)
    return version


def _request_index(version: PromptVersion) -> None:
    """It waits behind essays, since one that needs the index sooner has it made."""
    size = grading_size(sum(len(article.text) for article in version.article_list), 0)
    claiming.enqueue("index", version.prompt_id, priority=claiming.LAST, size=size)
