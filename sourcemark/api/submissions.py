from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import exceptions, serializers, status
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.versions import Conflict
from assignments.access import get_assignment, get_submission
from assignments.models import Submission
from grading.feedback.annotations import LANGUAGE
from grading.feedback.kinds import Audience
from grading.models import Suggestion
from grading.review.state import Marking, marking_of, markings
from grading.review.status import Status
from grading.submissions.services import (
    Work,
    checked_text,
    correct_text,
    delete_submission,
    hand_in,
)
from sourcemark.api.base import Endpoint, Fields, Pages
from sourcemark.api.spans import (
    AnnotationSerializer,
    CheckedSerializer,
    EvidenceSerializer,
    LanguageMarkSerializer,
    TotalSerializer,
    checklist_fields,
    evidence_fields,
)


class ReasonSerializer(Fields):
    text = serializers.CharField()
    start = serializers.IntegerField(allow_null=True)
    end = serializers.IntegerField(allow_null=True)


class SuggestionSerializer(Fields):
    score = serializers.FloatField()
    raw_score = serializers.FloatField()
    low = serializers.FloatField()
    high = serializers.FloatField()
    model = serializers.ChoiceField(list(Suggestion.MODELS))
    examples = serializers.IntegerField()
    reasons = ReasonSerializer(many=True)
    descriptor = serializers.CharField(help_text="The rubric's own words for that score.")


class TextSerializer(Fields):
    text = serializers.CharField()


class CorrectionSerializer(TextSerializer):
    version = serializers.IntegerField(
        required=False,
        help_text="The text's, as you read it. Needed to replace a colleague's correction.",
    )


class NewSubmissionSerializer(TextSerializer):
    student = serializers.IntegerField()


class SubmissionSerializer(Fields):
    id = serializers.IntegerField(source="submission.pk")
    assignment = serializers.IntegerField(source="assignment.pk")
    student = serializers.IntegerField(source="submission.student_id", allow_null=True)
    student_name = serializers.CharField(source="submission.student.name", allow_null=True)
    draft = serializers.IntegerField(source="submission.number")
    counts = serializers.BooleanField(source="submission.counts")
    late = serializers.BooleanField(source="submission.late")
    text = serializers.CharField(source="submission.text")
    version = serializers.SerializerMethodField(help_text="Of the text.")
    warnings = serializers.ListField(
        child=serializers.CharField(),
        source="submission.warnings",
        help_text="Why the text should be checked against its file.",
    )
    status = serializers.ChoiceField(Status.values)
    problem = serializers.CharField(source="job.message", default="")
    suggestions = serializers.DictField(child=SuggestionSerializer(), help_text="By criterion key.")
    total = TotalSerializer(allow_null=True, help_text="Of several criteria's confirmed scores.")

    def get_version(self, marking: Marking) -> int:
        return marking.submission.revision_id or 0


class FlagSerializer(Fields):
    code = serializers.CharField()
    reason = serializers.CharField()


class AssessmentSerializer(Fields):
    evidence = EvidenceSerializer(many=True)
    requirements = CheckedSerializer(many=True)
    annotations = AnnotationSerializer(many=True, help_text="Of every kind.")
    language = LanguageMarkSerializer(many=True)
    flags = FlagSerializer(many=True)
    suggestions = serializers.DictField(child=SuggestionSerializer(), help_text="By criterion key.")
    models = serializers.DictField(child=serializers.CharField())


def _shown(submission: Submission) -> Any:
    return SubmissionSerializer(marking_of(submission)).data


class Submissions(Endpoint):
    pagination_class = Pages

    @extend_schema(responses=SubmissionSerializer(many=True))
    def get(self, request: Request, assignment_id: int) -> Response:
        """Every draft and anchor essay of the assignment, oldest first."""
        assignment = get_assignment(self.teacher, assignment_id)

        def marked(ids: list[int]) -> list[Marking]:
            return markings(assignment, assignment.submissions.filter(pk__in=ids))

        ids = assignment.submissions.values_list("pk", flat=True)
        return self.page(ids, SubmissionSerializer, marked)

    @extend_schema(request=NewSubmissionSerializer, responses={201: SubmissionSerializer})
    def post(self, request: Request, assignment_id: int) -> Response:
        """Hands in text as a student's next draft."""
        assignment = get_assignment(self.teacher, assignment_id)
        body = self.read(NewSubmissionSerializer)
        student = get_object_or_404(assignment.classroom.students, pk=body["student"])
        work = Work(checked_text(body["text"]))
        submission = hand_in(assignment=assignment, student=student, work=work)
        return Response(_shown(submission), status.HTTP_201_CREATED)


class OneSubmission(Endpoint):
    @extend_schema(responses=SubmissionSerializer)
    def get(self, request: Request, submission_id: int) -> Response:
        """A draft, with its status and suggested scores."""
        return Response(_shown(get_submission(self.teacher, submission_id)))

    @extend_schema(request=CorrectionSerializer, responses=SubmissionSerializer)
    def put(self, request: Request, submission_id: int) -> Response:
        """Corrects the text, which grades it again."""
        submission = get_submission(self.teacher, submission_id)
        body, revision = self.read(CorrectionSerializer), submission.revision
        who = revision and revision.corrected_by
        if (
            "version" not in body
            and who
            and who != self.teacher
            and body["text"] != submission.text
        ):
            message = f"This would replace a correction by {who}. Read it, and send its version."
            raise Conflict(message, submission.revision_id or 0)
        body.setdefault("version", submission.revision_id or 0)
        correct_text(submission=submission, by=self.teacher, **body)
        return Response(_shown(submission))

    @extend_schema(responses={204: None})
    def delete(self, request: Request, submission_id: int) -> Response:
        """Deletes the draft, with its review and release."""
        delete_submission(submission=get_submission(self.teacher, submission_id))
        return Response(status=status.HTTP_204_NO_CONTENT)


class CurrentAssessment(Endpoint):
    @extend_schema(responses=AssessmentSerializer)
    def get(self, request: Request, submission_id: int) -> Response:
        """What the models found, without the teacher's corrections."""
        marking = marking_of(get_submission(self.teacher, submission_id))
        if marking.assessment is None:
            raise exceptions.NotFound("This submission has not been assessed.")
        found = marking.automatic_feedback(Audience.TEACHER)
        assessment = {
            "evidence": evidence_fields(found.evidence),
            "requirements": checklist_fields(found),
            "annotations": found.annotations,
            "language": found.of(LANGUAGE),
            "flags": marking.flags,
            "suggestions": marking.suggestions,
            "models": marking.assessment.model_names,
        }
        return Response(AssessmentSerializer(assessment).data)
