"""Finding, sharing, copying and deleting prompts."""

from dataclasses import replace

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet

from accounts.errors import Refused
from accounts.models import User
from assignments.models import Assignment, Prompt, PromptVersion
from assignments.prompts import create_prompt, spec_of


def search(prompts: QuerySet[Prompt], query: str) -> QuerySet[Prompt]:
    """Those with each of the words in their title, instructions, requirements or article titles."""
    for word in query.split()[:10]:
        versions = PromptVersion.objects.filter(
            Q(instructions__icontains=word)
            | Q(articles__title__icontains=word)
            | Q(requirements__text__icontains=word),
            prompt=OuterRef("pk"),
        )
        prompts = prompts.filter(Q(title__icontains=word) | Exists(versions))
    return prompts


def publish(*, prompt: Prompt) -> None:
    prompt.status = Prompt.Status.PUBLISHED
    prompt.save(update_fields=["status"])


def retire(*, prompt: Prompt) -> None:
    """Assignments that use it carry on, and nobody can set it afresh."""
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
