"""Finding, sharing, copying and deleting prompts."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from django.db import transaction
from django.db.models import QuerySet

from accounts.errors import Refused
from accounts.models import User
from accounts.search import matcher
from assignments.models import Assignment, Prompt, PromptVersion
from assignments.prompts import create_prompt, spec_of

_SEARCHED = (
    "title",
    "versions__instructions",
    "versions__articles__title",
    "versions__requirements__text",
)


def search(
    prompts: QuerySet[Prompt], query: str, within: Sequence[str] = _SEARCHED
) -> QuerySet[Prompt]:
    """The prompts with each word in their title, instructions, requirements or article titles."""
    if not query:
        return prompts
    texts = defaultdict(set)
    for part in within:
        for pk, text in prompts.values_list("pk", part):
            texts[pk].add(text or "")
    matches = matcher(query)
    return prompts.filter(pk__in=[pk for pk, parts in texts.items() if matches(*parts)])


def publish(*, prompt: Prompt) -> None:
    prompt.status = Prompt.Status.PUBLISHED
    prompt.save(update_fields=["status"])


def retire(*, prompt: Prompt) -> None:
    """Stops a prompt from being set again. Assignments that use it carry on."""
    prompt.status = Prompt.Status.RETIRED
    prompt.save(update_fields=["status"])


def copy_prompt(*, version: PromptVersion, owner: User) -> Prompt:
    spec = spec_of(version)
    return create_prompt(owner=owner, spec=replace(spec, title=f"{spec.title[:190]} (copy)"))


def is_assigned(prompt: Prompt) -> bool:
    return Assignment.objects.filter(version__prompt=prompt).exists()


@transaction.atomic
def delete_prompt(*, prompt: Prompt) -> None:
    if is_assigned(prompt):
        raise Refused(f"“{prompt}” is set for a class, so it cannot be deleted.")
    prompt.delete()
