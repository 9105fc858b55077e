from dataclasses import asdict
from typing import Any

from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import exceptions, parsers, serializers, status
from rest_framework.request import Request
from rest_framework.response import Response

from assignments.models import SavedRubric
from assignments.rubrics import importing
from assignments.rubrics.criteria import CriterionSpec
from assignments.rubrics.outline import outline
from assignments.rubrics.saved import (
    change_rubric,
    criteria_of,
    delete_rubric,
    get_rubric,
    may_change,
    rubrics_for,
    save_rubric,
)
from assignments.rubrics.shipped import RUBRICS, Rubric
from documents.limits import MAX_FILE_BYTES
from sourcemark.api.base import Endpoint, Fields, Pages
from sourcemark.api.prompts import CriterionSerializer, criteria_from


class RubricSerializer(Fields):
    name = serializers.CharField()
    criteria = CriterionSerializer(many=True, help_text="Send them as a prompt's `criteria`.")
    possible = serializers.FloatField(read_only=True, help_text="What the total is out of.")


class SavedRubricSerializer(RubricSerializer):
    id = serializers.IntegerField(read_only=True)
    shared = serializers.BooleanField(required=False)
    version = serializers.IntegerField(required=False, help_text="Send it back with a change.")


class ImportSerializer(Fields):
    file = serializers.FileField(required=False, help_text="Word, Excel, CSV, PDF or text.")
    text = serializers.CharField(required=False, trim_whitespace=False, help_text="If no file.")
    answers = serializers.JSONField(required=False, help_text="A choice for each question's id.")

    def validate(self, fields: dict[str, Any]) -> dict[str, Any]:
        if ("file" in fields) == ("text" in fields):
            raise serializers.ValidationError("Send either a `file` or its `text`.")
        answers = fields.setdefault("answers", {})
        if not (isinstance(answers, dict) and all(isinstance(a, str) for a in answers.values())):
            raise serializers.ValidationError({"answers": "Send an object of strings."})
        return fields


class QuestionSerializer(Fields):
    id = serializers.CharField()
    text = serializers.CharField()
    choices = serializers.DictField(child=serializers.CharField())


class PreviewSerializer(RubricSerializer):
    questions = QuestionSerializer(many=True, help_text="While any is left, this is a guess.")
    notes = serializers.ListField(child=serializers.CharField(), help_text="What was assumed.")
    left_out = serializers.ListField(child=serializers.CharField(), help_text="Text not used.")


def _described(name: str, criteria: tuple[CriterionSpec, ...]) -> dict[str, Any]:
    """A saved rubric's fields, without the keys that a criterion gets in a prompt."""
    fields = [{k: v for k, v in asdict(c).items() if k != "key"} for c in criteria]
    return {"name": name, "criteria": fields, "possible": outline(criteria).possible}


def _saved(rubric: SavedRubric) -> dict[str, Any]:
    about = {"id": rubric.pk, "shared": rubric.shared, "version": rubric.version}
    return about | _described(rubric.name, criteria_of(rubric))


def _given(fields: dict[str, Any]) -> Rubric:
    return Rubric(fields["name"], criteria_from(fields["criteria"]))


class ReadRubric(Endpoint):
    parser_classes = [parsers.MultiPartParser, parsers.JSONParser]

    @extend_schema(request=ImportSerializer, responses=PreviewSerializer)
    def post(self, request: Request) -> Response:
        """Shows what is understood of a rubric's file. Nothing is saved."""
        given = self.read(ImportSerializer)
        if file := given.get("file"):
            contents = importing.file_contents(file.name, file.read(MAX_FILE_BYTES + 1))
        else:
            contents = importing.pasted_contents(given["text"])
        preview = importing.preview(contents, given["answers"])
        read = preview.reading
        doubts = {"questions": read.unanswered, "notes": read.notes, "left_out": read.left_out}
        return Response(PreviewSerializer(_described(read.title, preview.criteria) | doubts).data)


class ShippedRubrics(Endpoint):
    pagination_class = Pages

    @extend_schema(responses=RubricSerializer(many=True))
    def get(self, request: Request) -> Response:
        """The rubrics that come with Sourcemark."""
        return self.page([_described(*rubric) for rubric in RUBRICS.values()], RubricSerializer)


class Rubrics(Endpoint):
    pagination_class = Pages

    @extend_schema(responses=SavedRubricSerializer(many=True))
    def get(self, request: Request) -> Response:
        """Your own rubrics and the shared ones."""
        found = rubrics_for(self.teacher)
        return self.page(found, SavedRubricSerializer, lambda rows: list(map(_saved, rows)))

    @extend_schema(request=SavedRubricSerializer, responses={201: SavedRubricSerializer})
    def post(self, request: Request) -> Response:
        """Saves a rubric of your own."""
        given = self.read(SavedRubricSerializer)
        shared = given.get("shared", False)
        saved = save_rubric(owner=self.teacher, rubric=_given(given), shared=shared)
        return Response(SavedRubricSerializer(_saved(saved)).data, status.HTTP_201_CREATED)


class OneRubric(Endpoint):
    @extend_schema(responses=SavedRubricSerializer)
    def get(self, request: Request, rubric_id: int) -> Response:
        """A saved rubric."""
        return Response(SavedRubricSerializer(_saved(get_rubric(self.teacher, rubric_id))).data)

    @extend_schema(request=SavedRubricSerializer, responses=SavedRubricSerializer)
    def put(self, request: Request, rubric_id: int) -> Response:
        """Changes it. Prompts that were made from it keep their own copy."""
        saved, given = self._changeable(rubric_id), self.read(SavedRubricSerializer)
        shared, version = given.get("shared", saved.shared), given.get("version")
        change_rubric(
            saved=saved, rubric=_given(given), shared=shared, by=self.teacher, version=version
        )
        return Response(SavedRubricSerializer(_saved(saved)).data)

    @extend_schema(responses={204: None}, parameters=[OpenApiParameter("version", int)])
    def delete(self, request: Request, rubric_id: int) -> Response:
        """Deletes it."""
        version = request.query_params.get("version")
        delete_rubric(saved=self._changeable(rubric_id), by=self.teacher, version=version)
        return Response(status=status.HTTP_204_NO_CONTENT)

    def _changeable(self, rubric_id: int) -> SavedRubric:
        saved = get_rubric(self.teacher, rubric_id)
        if not may_change(self.teacher, saved):
            raise exceptions.PermissionDenied("Only its author or an admin can change a rubric.")
        return saved
