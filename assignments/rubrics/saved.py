"""Keeping a rubric for other prompts, and sharing it."""

from dataclasses import replace
from typing import Any

import msgspec
from django.db import transaction
from django.db.models import Q, QuerySet
from django.shortcuts import get_object_or_404

from accounts.errors import Refused
from accounts.models import User
from accounts.versions import Conflict, Gone, Version, check_version
from assignments.access import other_admins
from assignments.models import SavedRubric
from assignments.rubrics.criteria import CriterionSpec, checked_rubric
from assignments.rubrics.shipped import RUBRICS, Rubric
from documents.cleaning import clean_line


def rubrics_for(teacher: User) -> QuerySet[SavedRubric]:
    return SavedRubric.objects.filter(Q(owner=teacher) | Q(shared=True)).select_related("owner")


def get_rubric(teacher: User, pk: int) -> SavedRubric:
    return get_object_or_404(rubrics_for(teacher), pk=pk)


def may_change(teacher: User, rubric: SavedRubric) -> bool:
    return rubric.owner_id == teacher.pk or teacher.is_admin


def criteria_of(rubric: SavedRubric) -> tuple[CriterionSpec, ...]:
    return msgspec.convert(rubric.criteria, tuple[CriterionSpec, ...])


def find_rubric(teacher: User, key: str) -> Rubric:
    """By a shipped rubric's key, or a saved one's id."""
    if key in RUBRICS:
        return RUBRICS[key]
    pk = int(key) if key.isdecimal() and len(key) < 10 else 0
    if not (saved := rubrics_for(teacher).filter(pk=pk).first()):
        raise Refused("That rubric has been deleted, or is no longer shared.")
    return Rubric(saved.name, criteria_of(saved))


def save_rubric(*, owner: User, rubric: Rubric, shared: bool = False) -> SavedRubric:
    return SavedRubric.objects.create(owner=owner, shared=shared, **_fields(rubric))


@transaction.atomic
def change_rubric(
    *, saved: SavedRubric, rubric: Rubric, shared: bool, by: User, version: Version | None
) -> None:
    """`version` is the one that the editor saw. Prompts that were made from it keep their copy."""
    present = _locked_as_seen(saved, by, version)
    row = SavedRubric.objects.filter(pk=saved.pk)
    row.update(shared=shared, version=present.version + 1, **_fields(rubric))
    saved.refresh_from_db()


@transaction.atomic
def delete_rubric(*, saved: SavedRubric, by: User, version: Version | None) -> None:
    _locked_as_seen(saved, by, version).delete()


def _locked_as_seen(saved: SavedRubric, by: User, version: Version | None) -> SavedRubric:
    if not (present := SavedRubric.objects.filter(pk=saved.pk).select_for_update().first()):
        raise Gone("This rubric has been deleted.")
    if version is None and not _surely_saved_by(by, present):
        message = "Someone else may have saved this rubric last. Read it, and send its version."
        raise Conflict(message, present.version)
    check_version(version, present.version, "The rubric has been changed since you opened it.")
    return present


def _surely_saved_by(teacher: User, rubric: SavedRubric) -> bool:
    """Who saved it last is not stored, so this goes by who could have."""
    open_to_others = rubric.version > 1 and rubric.shared and other_admins(teacher).exists()
    return rubric.owner_id == teacher.pk and not open_to_others


def _fields(rubric: Rubric) -> dict[str, Any]:
    name = clean_line(rubric.name)
    if not 0 < len(name) <= 200:
        raise Refused("Give the rubric a name of up to 200 characters.")
    criteria = [replace(criterion, key="") for criterion in checked_rubric(rubric.criteria)]
    return {"name": name, "criteria": msgspec.to_builtins(criteria)}
