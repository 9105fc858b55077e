from typing import Any

from django.db import transaction
from django.forms import model_to_dict
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers, status
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.access import get_classroom
from accounts.versions import Conflict, Gone, check_version, version_of
from assignments.access import assignments_of, get_assignment, get_prompt
from assignments.locks import lock_assignment
from assignments.models import Assignment
from grading.setup.assigning import MAX_STUDENT_DRAFTS, assign, change_settings, settings_version
from grading.setup.editors import replaces_a_colleagues
from grading.setup.language_marks import set_for_assignment
from sourcemark.api.base import Endpoint, Fields, Pages
from sourcemark.api.prompts import CriterionSerializer, RequirementSerializer, requirements_of


def _version(assignment: Assignment) -> str:
    return version_of(settings_version(assignment), assignment.language_marks)


class _Settings(Fields):
    title = serializers.CharField(required=False, max_length=200)
    due_at = serializers.DateTimeField(required=False, allow_null=True)
    student_drafts = serializers.IntegerField(
        required=False, min_value=0, max_value=MAX_STUDENT_DRAFTS
    )
    language_marks = serializers.ChoiceField(Assignment.LanguageMarks.values, required=False)


class AssignmentChangeSerializer(_Settings):
    version = serializers.CharField(required=False, help_text="The one that you read.")


class AssignmentSerializer(_Settings):
    id = serializers.IntegerField(read_only=True)
    version = serializers.SerializerMethodField(help_text="Send it back with a change.")
    classroom = serializers.IntegerField(source="classroom_id")
    prompt = serializers.IntegerField(source="version.prompt_id")
    prompt_version = serializers.IntegerField(source="version.number", read_only=True)
    requirements = serializers.SerializerMethodField()
    criteria = CriterionSerializer(source="version.criteria", many=True, read_only=True)

    def get_version(self, assignment: Assignment) -> str:
        return _version(assignment)

    @extend_schema_field(RequirementSerializer(many=True))
    def get_requirements(self, assignment: Assignment) -> list[dict[str, Any]]:
        return requirements_of(assignment.version)


class AssignmentFilter(serializers.Serializer[None]):
    classroom = serializers.IntegerField(required=False)


class Assignments(Endpoint):
    pagination_class = Pages

    @extend_schema(responses=AssignmentSerializer(many=True), parameters=[AssignmentFilter])
    def get(self, request: Request) -> Response:
        """The assignments of your classes, newest first."""
        wanted = AssignmentFilter(data=request.query_params)
        wanted.is_valid(raise_exception=True)
        found = assignments_of(self.teacher)
        if "classroom" in wanted.validated_data:
            classroom = get_classroom(self.teacher, wanted.validated_data["classroom"])
            found = found.filter(classroom=classroom)
        found = found.prefetch_related("version__requirements", "version__criteria")
        return self.page(found, AssignmentSerializer)

    @extend_schema(request=AssignmentSerializer, responses={201: AssignmentSerializer})
    def post(self, request: Request) -> Response:
        """Sets a prompt's newest version for a class."""
        body = self.read(AssignmentSerializer)
        classroom = get_classroom(self.teacher, body.pop("classroom_id"))
        prompt = get_prompt(self.teacher, body.pop("version")["prompt_id"])
        assignment = assign(classroom=classroom, prompt=prompt, by=self.teacher, **body)
        return Response(AssignmentSerializer(assignment).data, status.HTTP_201_CREATED)


class OneAssignment(Endpoint):
    @extend_schema(responses=AssignmentSerializer)
    def get(self, request: Request, assignment_id: int) -> Response:
        """An assignment, with the keys of its requirements and criteria."""
        return Response(AssignmentSerializer(get_assignment(self.teacher, assignment_id)).data)

    @extend_schema(request=AssignmentChangeSerializer, responses=AssignmentSerializer)
    def patch(self, request: Request, assignment_id: int) -> Response:
        """Changes the title, the due date, the number of drafts or the language marks."""
        found = get_assignment(self.teacher, assignment_id)
        changes = self.read(AssignmentChangeSerializer)
        seen = changes.pop("version", None)
        with transaction.atomic():
            if not (assignment := lock_assignment(found.pk)):
                raise Gone("This assignment has been deleted.")
            message = "The settings have changed since you read them."
            check_version(seen, _version(assignment), message)
            if seen is None and replaces_a_colleagues(assignment, self.teacher, changes):
                message = "This would replace a colleague’s change. Read it, and send its version."
                raise Conflict(message, _version(assignment))
            showing = changes.pop("language_marks", None)
            present = model_to_dict(assignment, ["title", "due_at", "student_drafts"])
            change_settings(assignment=assignment, by=self.teacher, **present | changes)
            if showing:
                set_for_assignment(assignment=assignment, showing=showing, by=self.teacher)
        return Response(AssignmentSerializer(assignment).data)
