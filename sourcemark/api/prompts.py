from dataclasses import asdict, replace
from typing import Any, TypeVar

import msgspec
from django.db import transaction
from django.db.models import Prefetch
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import exceptions, serializers, status
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.models import User
from accounts.versions import check_version, version_of
from assignments import library
from assignments.access import get_prompt, may_edit, other_admins, prompts_for
from assignments.locks import lock_prompt
from assignments.models import Prompt, PromptVersion
from assignments.prompts import PromptSpec, spec_of
from assignments.rubrics.criteria import CriterionSpec
from assignments.rubrics.judging import with_proposal
from documents.cleaning import clean_line
from grading.setup.prompts import add_prompt, revise_prompt
from mlcore.requirements.kinds import with_kinds
from mlcore.task import Basis, Task, Trait, Writing
from mlcore.writing import writing_of
from sourcemark.api.base import Endpoint, Fields, Number, Pages
from sourcemark.api.spans import REQUIREMENT_KINDS

Spec = TypeVar("Spec")


class ArticleSerializer(Fields):
    title = serializers.CharField(required=False, allow_blank=True)
    text = serializers.CharField()


class PictureSerializer(Fields):
    description = serializers.CharField(help_text="For a student who cannot see it.")
    key = serializers.CharField(required=False, help_text="Send it back to keep the picture.")
    data = serializers.CharField(  # type: ignore[assignment]
        required=False, write_only=True, help_text="A new picture's file, in Base64."
    )


class RequirementSerializer(Fields):
    key = serializers.CharField(required=False, help_text="Send it back to keep reviews' verdicts.")
    text = serializers.CharField()
    question = serializers.CharField(required=False, allow_blank=True)
    kind = serializers.ChoiceField(
        REQUIREMENT_KINDS,
        required=False,
        allow_null=True,
        help_text="How it is checked. Proposed from the wording if it is not sent.",
    )


class CriterionSerializer(Fields):
    key = serializers.CharField(required=False, help_text="Scores are given by this key.")
    name = serializers.CharField()
    minimum = Number()
    maximum = Number()
    step = Number(required=False)
    weight = Number(required=False)
    trait = serializers.ChoiceField(
        [trait.value for trait in Trait],
        required=False,
        allow_null=True,
        help_text="Proposed from the wording if neither this nor `basis` is sent.",
    )
    basis = serializers.ChoiceField(
        [basis.value for basis in Basis],
        required=False,
        help_text="With no trait: overall quality, the share of requirements met, or `other`, "
        "which waits for scores.",
    )
    description = serializers.CharField(required=False, allow_blank=True)
    teacher_only = serializers.BooleanField(required=False)
    levels = serializers.ListField(required=False, help_text="[score, description] pairs.")

    def to_representation(self, instance: Any) -> dict[str, Any]:
        shown = super().to_representation(instance)
        return shown | {"trait": shown["trait"] or None}  # the database has "" for none


class PromptSerializer(Fields):
    id = serializers.IntegerField(read_only=True)
    status = serializers.CharField(read_only=True)
    version = serializers.IntegerField(required=False, help_text="Send it back with a change.")
    fingerprint = serializers.CharField(
        required=False, help_text="Changes with every edit. Send it back with a change."
    )
    replaces = serializers.CharField(
        required=False, write_only=True, help_text="The `fingerprint` that you read."
    )
    title = serializers.CharField()
    grade_level = serializers.CharField(required=False, allow_blank=True)
    instructions = serializers.CharField()
    pictures = PictureSerializer(many=True, required=False, help_text="Kept if not sent.")
    articles = ArticleSerializer(many=True, required=False)
    requirements = RequirementSerializer(many=True, required=False)
    criteria = CriterionSerializer(many=True)
    writing = serializers.ChoiceField(
        [kind.value for kind in Writing],
        required=False,
        allow_null=True,
        help_text="How much writing is expected. Null to go by the wording.",
    )
    expected_writing = serializers.CharField(read_only=True, help_text="The kind that is in use.")


def criteria_from(given: list[dict[str, Any]]) -> tuple[CriterionSpec, ...]:
    """Reads a rubric. A lone criterion is the overall score, unless its wording says otherwise."""
    otherwise = Basis.CONTENT if len(given) == 1 else Basis.OTHER
    return tuple(
        spec if fields.keys() & {"trait", "basis"} else with_proposal(spec, otherwise)
        for fields, spec in zip(given, _converted(given, list[CriterionSpec]), strict=True)
    )


def _converted(given: Any, kind: type[Spec]) -> Spec:
    try:
        return msgspec.convert(given, kind)
    except msgspec.ValidationError as error:
        raise exceptions.ParseError(str(error)) from error


def described(version: PromptVersion) -> dict[str, Any]:
    prompt = version.prompt
    about = {"id": prompt.pk, "status": prompt.status, "version": version.number}
    used = {"expected_writing": writing_of(version.task), "requirements": requirements_of(version)}
    spec = spec_of(version)
    return about | asdict(spec) | used | {"fingerprint": version_of(spec)}


def requirements_of(version: PromptVersion) -> list[dict[str, Any]]:
    """Return what `RequirementSerializer` shows, each with the kind that is in use."""
    stored = version.requirement_list
    task = with_kinds(Task(version.instructions, (), tuple(one.for_checking for one in stored)))
    return [
        asdict(one) | {"key": row.key} for row, one in zip(stored, task.requirements, strict=True)
    ]


def _spec_from(given: dict[str, Any]) -> PromptSpec:
    return replace(_converted(given, PromptSpec), criteria=criteria_from(given["criteria"]))


def _is_sole_owner(teacher: User, prompt: Prompt) -> bool:
    if prompt.status == Prompt.Status.PRIVATE:
        return prompt.owner_id == teacher.pk
    return not other_admins(teacher).exists()


class Prompts(Endpoint):
    pagination_class = Pages

    @extend_schema(responses=PromptSerializer(many=True), parameters=[OpenApiParameter("search")])
    def get(self, request: Request) -> Response:
        """Your own prompts and the published ones."""
        search = clean_line(request.query_params.get("search", ""))
        versions = PromptVersion.objects.prefetch_related(
            "pictures", "articles", "requirements", "criteria"
        )
        found = library.search(prompts_for(self.teacher), search, within=["title"])

        def latest(prompts: list[Prompt]) -> list[dict[str, Any]]:
            return [described(list(prompt.versions.all())[-1]) for prompt in prompts]

        return self.page(
            found.prefetch_related(Prefetch("versions", versions)), PromptSerializer, latest
        )

    @extend_schema(request=PromptSerializer, responses={201: PromptSerializer})
    def post(self, request: Request) -> Response:
        """Creates a prompt of your own."""
        prompt = add_prompt(owner=self.teacher, spec=_spec_from(self.read(PromptSerializer)))
        return Response(PromptSerializer(described(prompt.latest)).data, status.HTTP_201_CREATED)


class OnePrompt(Endpoint):
    @extend_schema(responses=PromptSerializer)
    def get(self, request: Request, prompt_id: int) -> Response:
        """The prompt's newest version."""
        return Response(
            PromptSerializer(described(get_prompt(self.teacher, prompt_id).latest)).data
        )

    @extend_schema(request=PromptSerializer, responses=PromptSerializer)
    def put(self, request: Request, prompt_id: int) -> Response:
        """Edits the prompt. Once it is drafted on, or set by someone else, this makes a version."""
        prompt = get_prompt(self.teacher, prompt_id)
        if not may_edit(self.teacher, prompt):
            raise exceptions.PermissionDenied("Only an admin can change a prompt in the library.")
        given = self.read(PromptSerializer)
        spec = _spec_from(given)
        with transaction.atomic():
            prompt = lock_prompt(prompt.pk)
            present = prompt.latest
            stored = spec_of(present)
            message = "The prompt has been changed since you read it."
            check_version(given.get("replaces"), version_of(stored), message)
            if not _is_sole_owner(self.teacher, prompt):  # who may send one reading many times
                check_version(given.get("version"), present.number, message)
            if prompt.edited_by_id not in (None, self.teacher.pk):
                # The number is no proof, since an edit to an unused prompt keeps it.
                seen = given.get("replaces", given.get("fingerprint", ""))
                message = "A colleague edited this prompt last. Read it, and send its fingerprint."
                check_version(seen, version_of(stored), message)
            if "pictures" not in request.data:
                spec = replace(spec, pictures=stored.pictures)
            version = revise_prompt(prompt=prompt, spec=spec, by=self.teacher)
        return Response(PromptSerializer(described(version)).data)
