"""What differs between two versions of a prompt, in a teacher's words."""

from collections.abc import Iterator

from assignments.models import PromptVersion
from assignments.prompts import spec_of


def changes(old: PromptVersion, new: PromptVersion) -> Iterator[str]:
    before, after = spec_of(old), spec_of(new)
    if before.instructions != after.instructions:
        yield "The instructions have changed."
    if before.pictures != after.pictures:
        yield "The pictures have changed."
    if before.writing != after.writing:
        yield "The kind of writing has changed."
    if before.articles != after.articles:
        yield "The articles have changed."

    requirements = {requirement.key: requirement for requirement in before.requirements}
    for requirement in after.requirements:
        if (earlier := requirements.pop(requirement.key, None)) != requirement:
            yield f"{'Reworded' if earlier else 'New'} requirement: {requirement.text}"
    yield from (f"Removed requirement: {gone.text}" for gone in requirements.values())

    criteria = {criterion.key: criterion for criterion in before.criteria}
    for criterion, stored in zip(after.criteria, new.rubric, strict=True):
        if (was := criteria.pop(criterion.key, None)) != criterion:
            yield f"{'Changed' if was else 'New'} criterion: {stored}, {stored.scale}"
    yield from (f"Removed criterion: {c}, {c.scale}" for c in old.rubric if c.key in criteria)
