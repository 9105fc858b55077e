"""Prompts as one JSON file, for moving them between schools. docs/prompts.md gives the format."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

import msgspec
from django.db import transaction

from accounts.errors import Refused
from accounts.models import User
from assignments.models import Prompt, PromptVersion
from assignments.pictures import picture_data
from assignments.prompts import PromptSpec, checked, create_prompt, spec_of
from assignments.rubrics.judging import with_proposal
from assignments.rubrics.totals import upgraded_weights
from documents.decoding import decode
from documents.errors import Unreadable
from mlcore.task import Basis

FORMAT, VERSION = "sourcemark-prompts", 1


@dataclass(frozen=True)
class PromptFile:
    format: str
    version: int
    prompts: tuple[PromptSpec, ...]


def export_prompts(versions: Iterable[PromptVersion]) -> bytes:
    prompts = [_portable(spec_of(version)) for version in versions]
    document = {"format": FORMAT, "version": VERSION, "prompts": prompts}
    return msgspec.json.format(msgspec.json.encode(document)) + b"\n"


@transaction.atomic
def import_prompts(*, owner: User, data: bytes) -> list[Prompt]:
    """Adds all of the file's prompts or none, passing over those that the owner already has."""
    added = []
    for spec in read_prompts(data):
        namesakes = owner.prompts.filter(title=spec.title)
        if _portable(spec) not in [_portable(spec_of(prompt.latest)) for prompt in namesakes]:
            added.append(create_prompt(owner=owner, spec=spec))
    return added


def read_prompts(data: bytes) -> list[PromptSpec]:
    document = _document(data)
    try:
        file = msgspec.convert(document, PromptFile, strict=False)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise Refused(f"It does not follow the format: {error}.") from error
    _refuse_unknown_fields(document, msgspec.to_builtins(file), "$")
    if not file.prompts:
        raise Refused("It holds no prompts.")
    specs = []
    for number, (spec, given) in enumerate(zip(file.prompts, document["prompts"], strict=True), 1):
        has_traits = any("trait" in criterion for criterion in given["criteria"])
        try:
            specs.append(checked(spec) if has_traits else _upgraded(checked(spec)))
        except Refused as error:
            raise Refused(f"Prompt {number}: {error}") from error
    return specs


def _upgraded(spec: PromptSpec) -> PromptSpec:
    """A prompt from before traits gets what the migration gave to those in the database."""
    criteria = (
        replace(c if c.basis == Basis.REQUIREMENTS else with_proposal(c, c.basis), weight=weight)
        for c, weight in zip(spec.criteria, upgraded_weights(spec.criteria), strict=True)
    )
    return replace(spec, criteria=tuple(criteria))


def _document(data: bytes) -> dict[str, Any]:
    advice = "Choose a file that was exported from Sourcemark’s prompt library."
    if not data.strip():
        raise Refused(f"It is empty. {advice}")
    try:
        document = json.loads(decode(data), strict=False)
    except Unreadable as error:
        raise Refused(f"It is not text. {advice}") from error
    except (ValueError, RecursionError) as error:
        raise Refused(f"It is not valid JSON ({error}). {advice}") from error
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise Refused(f"It is not a file of prompts. {advice}")
    if document.get("version") not in (VERSION, str(VERSION)):
        raise Refused(
            f"It is not in version {VERSION} of the format, which is what this Sourcemark reads."
        )
    return document


def _refuse_unknown_fields(given: Any, understood: Any, place: str) -> None:
    """Refuses a misspelt field, which msgspec would drop with whatever is in it."""
    if isinstance(given, dict):
        for name, value in given.items():
            if name not in understood:
                raise Refused(f"It has an unknown field, {name!r}, at `{place}`.")
            _refuse_unknown_fields(value, understood[name], f"{place}.{name}")
    elif isinstance(given, list):
        for index, pair in enumerate(zip(given, understood, strict=True)):
            _refuse_unknown_fields(*pair, f"{place}[{index}]")


def _portable(spec: PromptSpec) -> dict[str, Any]:
    """The prompt without its keys, which mean something only to the database that made them."""
    fields: dict[str, Any] = msgspec.to_builtins(spec)
    for part in (*fields["requirements"], *fields["criteria"]):
        del part["key"]
    fields["pictures"] = [
        {"description": picture.description, "data": picture_data(picture)}
        for picture in spec.pictures
    ]
    return fields
