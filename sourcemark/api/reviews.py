from typing import Any

import msgspec
from django.db import transaction
from drf_spectacular.utils import extend_schema
from rest_framework import exceptions, serializers, status
from rest_framework.request import Request
from rest_framework.response import Response

from assignments.access import get_assignment, get_submission
from grading.feedback.content import Edits, to_json
from grading.models import Release
from grading.review import services as reviews
from grading.review.state import Marking, marking_of, markings, released_feedback
from sourcemark.api.base import Endpoint, Fields
from sourcemark.api.spans import (
    CheckedSerializer,
    EvidenceSerializer,
    RemarkSerializer,
    VerdictSerializer,
)


class ReviewSerializer(Fields):
    version = serializers.IntegerField(
        required=False, help_text="Send the one you read, to get 409 if it has changed since."
    )
    confirmed = serializers.BooleanField(read_only=True)
    scores = serializers.DictField(
        child=serializers.FloatField(), required=False, help_text="By criterion key."
    )
    comment = serializers.CharField(required=False, allow_blank=True)
    notes = RemarkSerializer(many=True, required=False)
    verdicts = serializers.DictField(
        child=VerdictSerializer(), required=False, help_text="By requirement key."
    )
    # Not `many=True`, which would allow nulls inside the list too.
    evidence = serializers.ListField(child=EvidenceSerializer(), required=False, allow_null=True)
    strength = RemarkSerializer(required=False, allow_null=True)
    steps = serializers.ListField(child=RemarkSerializer(), required=False, allow_null=True)


class LevelSerializer(Fields):
    key = serializers.CharField()
    name = serializers.CharField()
    score = serializers.FloatField()
    minimum = serializers.FloatField()
    maximum = serializers.FloatField()
    description = serializers.CharField()


class ReleaseSerializer(Fields):
    released_at = serializers.DateTimeField()
    text = serializers.CharField()
    levels = LevelSerializer(many=True)
    evidence = EvidenceSerializer(many=True)
    requirements = CheckedSerializer(many=True)
    comment = serializers.CharField()
    notes = RemarkSerializer(many=True)
    strength = RemarkSerializer(allow_null=True)
    steps = RemarkSerializer(many=True)


class ReleasedSerializer(Fields):
    released = serializers.IntegerField()


def _review(marking: Marking) -> Any:
    state = {
        "version": marking.review.version if marking.review else 0,
        "confirmed": marking.confirmed,
        "scores": {key: score.value for key, score in marking.scores.items()},
    }
    return ReviewSerializer(to_json(marking.edits) | state).data


def _release(release: Release) -> Any:
    feedback = to_json(released_feedback(release))
    return ReleaseSerializer(feedback | {"released_at": release.released_at}).data


class OneReview(Endpoint):
    @extend_schema(responses=ReviewSerializer)
    def get(self, request: Request, submission_id: int) -> Response:
        """The teacher's scores and edits. A null leaves the machine's version in place."""
        return Response(_review(marking_of(get_submission(self.teacher, submission_id))))

    @extend_schema(request=ReviewSerializer, responses=ReviewSerializer)
    def patch(self, request: Request, submission_id: int) -> Response:
        """Confirms the scores that are sent, and replaces each other field that is sent."""
        submission = get_submission(self.teacher, submission_id)
        body, marking = self.read(ReviewSerializer), marking_of(submission)
        version = body.pop("version", marking.review.version if marking.review else 0)
        scores = body.pop("scores", {})
        edits = msgspec.convert(to_json(marking.edits) | body, Edits)
        with transaction.atomic():
            reviews.save_edits(submission=submission, by=self.teacher, edits=edits, version=version)
            reviews.confirm_scores(submission=submission, by=self.teacher, scores=scores)
        return Response(_review(marking_of(submission)))


class OneRelease(Endpoint):
    @extend_schema(responses=ReleaseSerializer)
    def get(self, request: Request, submission_id: int) -> Response:
        """What the student sees."""
        release = marking_of(get_submission(self.teacher, submission_id)).release
        if release is None:
            raise exceptions.NotFound("This submission has not been released.")
        return Response(_release(release))

    @extend_schema(request=None, responses=ReleaseSerializer)
    def post(self, request: Request, submission_id: int) -> Response:
        """Releases the confirmed review as it now stands."""
        submission = get_submission(self.teacher, submission_id)
        return Response(_release(reviews.release(submission=submission, by=self.teacher)))

    @extend_schema(responses={204: None})
    def delete(self, request: Request, submission_id: int) -> Response:
        """Takes the release back."""
        reviews.withdraw(submission=get_submission(self.teacher, submission_id), by=self.teacher)
        return Response(status=status.HTTP_204_NO_CONTENT)


class ReleaseAll(Endpoint):
    @extend_schema(request=None, responses=ReleasedSerializer)
    def post(self, request: Request, assignment_id: int) -> Response:
        """Releases each confirmed review that its student has not been given yet."""
        candidates = markings(get_assignment(self.teacher, assignment_id))
        return Response({"released": reviews.release_all(candidates=candidates, by=self.teacher)})
