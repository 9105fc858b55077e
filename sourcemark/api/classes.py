from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.access import classrooms_of, get_classroom, get_student
from accounts.classes import add_students, create_class
from accounts.models import Classroom
from documents.tables.rosters import RosterEntry
from grading.setup.language_marks import set_for_student
from grading.setup.wording import set_level
from sourcemark.api.base import Endpoint, Fields, Pages


class StudentSerializer(Fields):
    id = serializers.IntegerField(read_only=True)
    name = serializers.CharField()
    email = serializers.CharField(required=False, allow_blank=True)
    username = serializers.CharField(required=False, allow_blank=True)
    canvas_id = serializers.CharField(required=False, allow_blank=True)
    sis_id = serializers.CharField(required=False, allow_blank=True)
    section = serializers.CharField(required=False, allow_blank=True)
    language_marks = serializers.BooleanField(read_only=True)


class StudentChangeSerializer(Fields):
    language_marks = serializers.BooleanField()


class RosterSerializer(Fields):
    students = StudentSerializer(many=True)


class ClassSerializer(Fields):
    id = serializers.IntegerField(read_only=True)
    name = serializers.CharField(max_length=200)
    archived = serializers.BooleanField(read_only=True)
    level = serializers.CharField(read_only=True)
    students = StudentSerializer(many=True, required=False)


class ClassChangeSerializer(Fields):
    name = serializers.CharField(max_length=200)
    archived = serializers.BooleanField()
    level = serializers.ChoiceField(
        Classroom.Level.values, help_text="Whom feedback is worded for."
    )


def _roster(body: dict[str, Any]) -> list[RosterEntry]:
    return [RosterEntry(**student) for student in body.get("students", ())]


class Classes(Endpoint):
    pagination_class = Pages

    @extend_schema(responses=ClassSerializer(many=True))
    def get(self, request: Request) -> Response:
        """The classes that you teach."""
        return self.page(classrooms_of(self.teacher).prefetch_related("students"), ClassSerializer)

    @extend_schema(request=ClassSerializer, responses={201: ClassSerializer})
    def post(self, request: Request) -> Response:
        """Creates a class, with its students."""
        body = self.read(ClassSerializer)
        classroom = create_class(teacher=self.teacher, name=body["name"], roster=_roster(body))
        return Response(ClassSerializer(classroom).data, status.HTTP_201_CREATED)


class OneClass(Endpoint):
    @extend_schema(responses=ClassSerializer)
    def get(self, request: Request, classroom_id: int) -> Response:
        """A class and its students."""
        return Response(ClassSerializer(get_classroom(self.teacher, classroom_id)).data)

    @extend_schema(request=ClassChangeSerializer, responses=ClassSerializer)
    def patch(self, request: Request, classroom_id: int) -> Response:
        """Renames or archives the class, or sets the level of its feedback's wording."""
        classroom = get_classroom(self.teacher, classroom_id)
        changes = self.read(ClassChangeSerializer, partial=True)
        if level := changes.pop("level", None):
            set_level(classroom=classroom, level=level)
        classrooms_of(self.teacher).filter(pk=classroom_id).update(**changes)
        return self.get(request, classroom_id)


class Students(Endpoint):
    @extend_schema(request=RosterSerializer, responses=ClassSerializer)
    def post(self, request: Request, classroom_id: int) -> Response:
        """Adds the students who are not in the class yet."""
        classroom = get_classroom(self.teacher, classroom_id)
        add_students(classroom=classroom, roster=_roster(self.read(RosterSerializer)))
        return Response(ClassSerializer(classroom).data)


class OneStudent(Endpoint):
    @extend_schema(request=StudentChangeSerializer, responses=StudentSerializer)
    def patch(self, request: Request, student_id: int) -> Response:
        """Turns the student's language marks on or off."""
        student = get_student(self.teacher, student_id)
        set_for_student(student=student, on=self.read(StudentChangeSerializer)["language_marks"])
        return Response(StudentSerializer(student).data)
